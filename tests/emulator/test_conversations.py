"""Alexa Conversations, from a project's own ACDL or export."""

import random

import pytest

from skillsleuth.listings.folder import SkillFolder
from skillsleuth.listings.skill_package.conversations.acdl import read_acdl
from skillsleuth.model.interaction import InteractionModel
from tests.support.skills import OPEN, intent, manifest, model, slot_type, talk, write_skill

ACDL = """
namespace org.lantern
import com.amazon.alexa.ask.conversations.*
import prompts.*

type Wish { optional Colour shade  optional NUMBER howMany }
type Order { Colour colour }
type Told { Order order }
// action Order forgotten(Colour colour)
action Order orderLanterns(NUMBER count, Colour colour, optional List<Colour> spares)
action Nothing payFor(Order order)

wish = utterances<Wish>(["order lanterns", "order {howMany} {shade} lanterns"])
answer = utterances<Wish>(samples = ["make them {shade}"])
thanks = apla("../response/prompts/ordered")

dialog Nothing Ordering {
  sample {
    asked = expect(Invoke, wish)
    ensure(RequestArguments {arguments = [orderLanterns.arguments.count], response = how_many})
    response(which_colour, Request {arguments = [orderLanterns.arguments.colour]})
    told = expect(Inform, answer)
    result = orderLanterns(asked.howMany, colour = told.shade)
    response(response = thanks, act = Notify {actionName = orderLanterns}, payload = Told {order = result})
    expect(Invoke, utterances<Nothing>(["pay now"]))
    payFor(result)
  }
}
"""
SETS = {
    "wish": ("invoke", ["order lanterns", "order ${count} ${colour} lanterns"]),
    "answer": ("inform", ["make them ${colour}"]),
}
TYPES = {"count": "AMAZON.NUMBER", "colour": "Colour"}
EXPORT = {
    "acolade.json": {
        "ActionAndEntity": {
            "APIs": {"orderLanterns": {"args": {name: {"type": TYPES[name]} for name in TYPES}}}
        },
        "UserUtteranceGroup": {
            name: {"args": TYPES, "formatters": samples, "dialogAct": act}
            for name, (act, samples) in SETS.items()
        },
        "GoldenConversations": """{start}
U: { userNlg: wish() }
A: { nlg: request(api=orderLanterns, [{response=how_many(),arguments=[count]}]) }
A: { nlg: request(api=orderLanterns, [{response=which_colour(),arguments=[colour]}]) }
U: { userNlg: answer(colour=$colour0) }
A: { call: orderLanterns(count=$number0, colour=$colour0) -> order0 }
A: { nlg: notifySuccess(api=orderLanterns, response=ordered(order=$order0)) }
{end}""",
    },
    **{
        f"responseTemplates/{name}.json": {"templates": {"prompt": {"name": name}}}
        for name in ("how_many", "which_colour", "ordered")
    },
}
PROMPTS = {
    "AlexaConversationsWelcome": "What shall I order?",
    "AlexaConversationsBye": "Good night.",
    "how_many": "How many?",
    "which_colour": "Which colour?",
    "ordered": "Ordered in ${payload.order.colour}.",
}
CODE = """
    def hand_over(target, request):
        directive = {"type": "Dialog.DelegateRequest", "target": target, "updatedRequest": request}
        return {"version": "1.0", "response": {"directives": [directive]}}

    def handler(event, context):
        if call := event["request"].get("apiRequest"):
            if call["arguments"]["count"] > 9:
                return hand_over("skill", {"type": "IntentRequest", "intent": {"name": "Bulk"}})
            return {"version": "1.0", "response": {"apiResponse": call["arguments"]}}
        if name(event) == "Again":
            passed = {"name": "org.lantern.wish", "slots": {"count": {"name": "count", "value": "1"}}}
            return hand_over("AMAZON.Conversations", {"type": "Dialog.InputRequest", "input": passed})
        return say({"Bulk": "That is a lot. What now?"}[name(event)])
"""
FORMS = {
    "org.lantern.orderLanterns": {"conversations/order.acdl": ACDL},
    "orderLanterns": {f"dialogManagement/alexaConversations/en-US/{n}": EXPORT[n] for n in EXPORT},
}


def project(folder, form="org.lantern.orderLanterns"):
    listing = manifest()
    listing["manifest"]["apis"]["custom"]["dialogManagement"] = {
        "dialogManagers": [{"type": "AMAZON.Conversations"}],
        "sessionStartDelegationStrategy": {"target": "AMAZON.Conversations"},
    }
    files = FORMS[form] | {
        f"response/prompts/{name}/document.json": {
            "mainTemplate": {"parameters": ["payload"], "item": {"type": "Speech", "content": text}}
        }
        for name, text in PROMPTS.items()
    }
    intents = intent("Bulk"), intent("Again"), intent("Broken")
    interaction = model(*intents, types=[slot_type("Colour", "red", "Gold")])
    files = {f"skill-package/{name}": content for name, content in files.items()}
    return write_skill(folder, python=CODE, interaction=interaction, listing=listing, files=files)


@pytest.mark.parametrize("api", FORMS)
def test_an_api_is_called_once_its_arguments_are_gathered(tmp_path, api):
    turns = talk(project(tmp_path, api), OPEN, "order lanterns", "three", "make them gold", "stop")
    said = ["What shall I order?", "How many?", "Which colour?", "Ordered in gold.", "Good night."]
    assert [turn.speech for turn in turns] == said
    assert [turn.session_ended for turn in turns] == [False] * 4 + [True]
    (payload,) = (payload for turn in turns for payload in turn.payloads)
    call = payload.request["apiRequest"]
    assert (call["name"], call["arguments"]) == (api, {"count": 3, "colour": "gold"})
    assert "ER_SUCCESS_MATCH" in str(call["slots"]["colour"]["resolutions"])
    assert not any(turn.faults for turn in turns)


def test_the_dialogue_is_handed_to_the_skill_and_back(tmp_path):
    dialogue = "order twelve red lanterns", "again", "gold", "order twelve red lanterns", "broken"
    _, to_skill, back, ordered, _, broken = talk(project(tmp_path), OPEN, *dialogue)
    assert (to_skill.speech, back.speech) == ("That is a lot. What now?", "Which colour?")
    assert ordered.payloads[0].request["apiRequest"]["arguments"] == {"count": 1, "colour": "gold"}
    assert broken.threw
    assert not broken.is_spoiled


def test_a_crash_is_excused_if_conversations_would_not_have_passed_the_request_on(tmp_path):
    _, broken = talk(project(tmp_path), OPEN, "broken")
    assert broken.threw
    assert all(fault.excuse for fault in broken.faults)


def test_an_api_that_needs_the_result_of_another_is_not_called(tmp_path):
    intents = SkillFolder(project(tmp_path)).skill("en-US").model.intents
    assert [each.name for each in intents if each.api] == ["org.lantern.orderLanterns"]


def test_damaged_acdl_is_read_as_far_as_it_goes():
    chance, blank, found = random.Random(3), InteractionModel("paper lantern", ()), 0
    for _ in range(200):
        cut = chance.randrange(len(ACDL))
        text = ACDL[:cut] + chance.choice('(){}"<>,= ') + ACDL[cut + chance.randrange(30) :]
        found += sum(bool(each.intent(blank)) for each in read_acdl([text], blank, PROMPTS))
    assert found
