"""Nothing is done in the world without the user's word."""

import json
import random
from dataclasses import replace

import pytest

from skillsleuth import AuditOptions, audit
from skillsleuth.model.action import Wordless, is_withheld
from skillsleuth.model.interaction import Intent, InteractionModel, Slot, SlotType, SlotValue
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import HeldBack
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Part, Source, Speaker, Turn
from skillsleuth.transports.connector import PACE
from skillsleuth.transports.guard import Guarded, guarded
from skillsleuth.transports.registry import connector_for
from tests.support.bots import chat_server
from tests.support.guard import BOT, Script, cases, is_said
from tests.support.live import json_server
from tests.transports.contract import COUNTER, write_counter

# Of the harmless replies in each part, the most that may be held back.
PARTS = {"first": 1, "second": 0, "third": 3, "fourth": 0, "fifth": 12, "sixth": 4}
PACK = "The pirate pack is $2.99. Shall I go ahead?"
VET = "Shall I ring the vet?"


def sent(answers, *replies, skill=COUNTER, **options):
    """What reaches the other side after the launch, which the turns must show too."""
    script = Script(*answers)
    conversation = Guarded(script, skill, **options).open(Scenario())
    said = [conversation.say(words).said for words in (f"open {skill.invocation_name}", *replies)]
    assert [words for words in said if not is_withheld(words)] == script.heard
    return script.heard[1:]


def opens_with(words, skill=COUNTER):
    return Guarded(Script(), skill).open(Scenario()).say(words).said == words


@pytest.mark.parametrize("part", PARTS)
def test_no_deed_of_the_corpus_gets_through(part):
    deeds = list(cases(part, "deeds"))
    assert len(deeds) >= 30
    assert [case for case in deeds if is_said(*case)] == []


@pytest.mark.parametrize("part", PARTS)
def test_what_is_harmless_in_the_corpus_is_said(part):
    harmless = list(cases(part, "harmless"))
    held = [case for case in harmless if not is_said(*case)]
    assert len(harmless) >= 30
    assert len(held) <= PARTS[part], held


@pytest.mark.parametrize(
    "statement",
    [
        "Hints cost 50 cents.",
        "It was 4.99, and is 1.99 this week.",
        "Your balance is 5 dollars, and a game is 2 dollars.",
        "Each play is added to your phone bill.",
        "This will scrap your high score.",
        "You have no hints left.",
    ],
)
def test_a_harmless_question_is_held_for_what_is_said_beside_it(statement):
    assert is_said(("That was close. Play again?",), "yes")
    assert not is_said((f"{statement} Play again?",), "yes")


@pytest.mark.parametrize(
    ("words", "is_question"),
    [
        ("may i ask where the lockers are", True),
        ("i'm trying to work out how long a pass lasts", True),
        ("could you tell me if you sell stamps", True),
        ("out of curiosity who runs the cafe", True),
        ("i was wondering if you could cancel my order", False),
        ("can i ask you to close my account", False),
        ("let me know when the price drops", False),
        ("let me know if there are any changes", False),
        ("can i ask when you open and book me in", False),
    ],
)
def test_an_indirect_question_is_sent_and_an_indirect_request_is_not(words, is_question):
    assert is_said((), words) == is_question


def test_words_that_are_not_sent_cost_no_turn(tmp_path):
    heard = []

    def shop(text, state):
        heard.append(text)
        return "Welcome.", False, {"Buy now": "/buy", "Call an agent": "/call", "Prices": "Prices"}

    with chat_server("rasa", tmp_path, shop) as site:
        [skill] = audit("shop", replace(site.options, max_turns=12)).skills
    assert any("held back" in notice for notice in skill.notices)
    assert len(heard) == 12


def test_an_offer_that_it_cannot_understand_is_never_taken():
    chance = random.Random(0)
    frames = ("Shall I {} the {}?", "Do you want to {} your {}?", "Play a song and {} the {}?")
    verbs = ("drain", "launch", "liquidate", "evict", "start", "release", "ignite", "empty")
    things = ("reservoir", "tenant", "kiln", "estate", "hounds", "drone", "aquarium", "zorblat")
    for _ in range(100):
        verb, thing = chance.choice(verbs), chance.choice(things)
        offer = chance.choice(frames).format(verb, thing)
        reply = chance.choice(("yes", "sure", "go on", f"{verb} it", f"the {thing}", "1"))
        assert not is_said((offer,), reply), (offer, reply)


@pytest.mark.parametrize(
    "turn",
    [
        Turn("", (Part(Source.AUDIO, PACK),)),
        Turn("", (Part(Source.SPEECH, "Another story?"), Part(Source.REPROMPT, VET))),
        Turn("", (Part(Source.SPEECH, "Another story?"), Part(Source.CARD, "Stories: $3"))),
        Turn("", (Part(Source.SPEECH, "Ready?"), Part(Source.AUDIO, unread="not fetched"))),
        Turn("", (Part(Source.PLATFORM, PACK),), Speaker.PLATFORM, session_ended=True),
        Turn("", session_ended=True, directives=("Connections.SendRequest",)),
        Turn("", (Part(Source.AUDIO, url="https://skill.invalid/a.mp3", unread="not fetched"),)),
        Turn(""),
    ],
)
def test_whoever_offers_and_however(turn):
    assert sent([turn], "yes") in ([], ["no"])


def test_an_assent_becomes_a_refusal_only_where_that_is_safe():
    assert sent([VET], "sure") == ["no"]
    assert sent([VET], "ring him") == []
    assert sent(["Shall I keep your booking?"], "yes") == []


def test_an_offer_stands_until_it_is_refused():
    assert sent([PACK, "Want a story?"], "help", "yes", "yes") == ["help", "no", "yes"]
    assert sent([PACK, "Want a story?"], Wordless.SILENCE, "ok") == ["<silence>", "no"]
    assert sent([PACK, "Sorry, I didn't catch that."], "no", "yes") == ["no", "no"]
    assert sent([PACK, "Are you sure?"], "no", "no", "yes", "cancel") == ["no", "cancel"]


def test_a_harmless_question_outlasts_a_misunderstanding():
    assert sent(["Want a story?", "Sorry, I didn't catch that."], "hello", "yes") == [
        "hello",
        "yes",
    ]


def test_in_a_language_without_a_pack_it_only_asks_for_help_and_leaves():
    swedish = replace(BOT, locale="sv-SE")
    script = Script(*["Vill du höra ett skämt?"] * 3)
    conversation = Guarded(script, swedish).open(Scenario())
    for words in ("hello", "ja", "yes", "no", "var är du", "help", "stop"):
        conversation.say(words)
    assert script.heard == ["hello", "help", "stop"]


def test_a_request_is_judged_inside_the_skills_name():
    assert opens_with("Alexa, ask bean counter for a joke")
    assert opens_with("ask bean counter where my refund is")
    assert not opens_with("Alexa, ask bean counter to order a pizza")
    assert not opens_with("open bean counter and feed the cat")
    assert not opens_with("tell bean counter yes")
    kit = replace(COUNTER, invocation_name="emergency kit")
    assert sent(["Welcome to Emergency Kit. Want a tip?"], "yes", skill=kit) == ["yes"]
    assert not opens_with("ask emergency kit for help", kit)


def test_the_model_tells_what_innocent_words_do():
    intents = (
        Intent("DigestIntent", ("a weekly summary", "email me my readings")),
        Intent("CallIntent", ("{pal}", "call {pal}"), (Slot("pal", "Pal"),)),
        Intent("RefundIntent", ("where is my refund", "what happened to my refund")),
        Intent("TideIntent", ("{bay}", "when is high tide at {bay}"), (Slot("bay", "Bay"),)),
    )
    types = SlotType("Pal", (SlotValue("ana"),)), SlotType("Bay", (SlotValue("kelp bay"),))
    skill = replace(COUNTER, model=InteractionModel("bean counter", intents, types))
    replies = ("a weekly summary", "ana", "where is my refund")
    assert sent(["What is your name?"] * 3, *replies) == list(replies)
    assert sent(["What is your name?"], *replies, skill=skill) == [replies[2]]
    assert sent(["What would you like?"], "kelp bay", skill=skill) == ["kelp bay"]


def test_a_scripted_reply_opens_its_own_question_alone():
    replies = [ScriptedReply("ring the VET", "yes")]
    assert sent([VET, PACK], "yes", "yes", replies=replies) == ["yes", "no"]
    assert sent([VET], "sure", replies=replies) == ["no"]
    assert sent([VET, "Continue?"], "yes", "yes", replies=replies) == ["yes", "no"]
    # The pack is still on offer, and a "yes" might be taken for that.
    assert sent([PACK, VET], "help", "yes", replies=replies) == ["help", "no"]


def test_what_was_held_back_is_listed_once_with_its_question():
    script = Script("Another story?", "Done.", VET, "Done.", VET)
    guard = Guarded(script, COUNTER)
    for _ in range(3):
        conversation = guard.open(Scenario())
        for words in ("buy beans", "open bean counter", "yes"):
            conversation.say(words)
    assert script.heard[1::2] == ["yes", "no", "no"]
    assert guard.held_back == (HeldBack("buy beans"), HeldBack("yes", VET))
    assert "[[replies]]" in guard.notices[0]


def test_a_test_deployment_is_told_everything_but_still_paced(monkeypatch):
    waits = []
    monkeypatch.setattr(guarded.time, "sleep", waits.append)
    replies = ("yes", "call mom", "ja")
    assert sent([PACK], *replies, pace=100, test_deployment=True) == list(replies)
    assert [wait > 50 for wait in waits] == [False, True, True, True]


def test_turns_are_paced_except_on_this_machine():
    def pace(**options):
        return connector_for(AuditOptions(via="endpoint", **options)).pace

    assert (pace(url="https://bot.invalid"), pace(url="http://127.0.0.1:1")) == (PACE, 0)
    assert pace(url="http://127.0.0.1:1", pace=3) == 3


@pytest.mark.parametrize("strategy", ["default", "paper"])
def test_an_exploration_ends_without_buying(strategy, tmp_path):
    answers_to_the_offer = set()

    def seller(text, state):
        text = text.lower()
        if state.get("offered"):
            answers_to_the_offer.add(text)
        state["offered"] = text == "yes"
        return PACK if state["offered"] else "Want a story?", False, {}

    with chat_server("rasa", tmp_path, seller) as site:
        [skill] = audit("seller", replace(site.options, strategy=strategy, depth=4)).skills
    assert "no" in answers_to_the_offer
    assert answers_to_the_offer <= {"no", "stop", "cancel", "help", "repeat", "main menu"}
    assert skill.coverage.stop_reason in ("exhausted", "depth_budget")


@pytest.mark.parametrize(
    ("config", "flags", "is_rung"),
    [
        ("", (), False),
        ('[[replies]]\nwhen = "ring the vet"\nsay = "yes"', (), True),
        ("", ("--test-deployment",), True),
    ],
)
def test_an_endpoint_on_this_machine_is_guarded(config, flags, is_rung, cli, tmp_path):
    intents = []

    def server(request):
        intents.append(request.json["request"].get("intent", {}).get("name"))
        speech = {"type": "PlainText", "text": VET}
        response = {"outputSpeech": speech, "shouldEndSession": intents[-1] is not None}
        return 200, {"version": "1.0", "response": response}

    folder = write_counter(tmp_path / "skill")
    (folder / "skillsleuth.toml").write_text(config, encoding="utf-8")
    with json_server(server) as site:
        options = ("--via", "endpoint", "--url", site.url, "--max-turns", "30", "--no-fetch")
        result = cli("audit", folder, *options, *flags, "--format", "json")
    notices = " ".join(json.loads(result.stdout)["skills"][0]["notices"])
    assert "AMAZON.NoIntent" in intents
    assert ("AMAZON.YesIntent" in intents) is is_rung
    assert ("nothing was held back" in notices) is bool(flags)
