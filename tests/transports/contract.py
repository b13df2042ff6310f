"""The exam that every transport sits.

Subclass `Contract` and supply the fixture `transport`: one that is open, and reaches the counting
skill that `write_counter` makes, or a bot that behaves like it.
"""

import json
from pathlib import Path

import pytest

from skillsleuth.model.action import Wordless
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker
from skillsleuth.transports.guard import Guarded

COUNTER = Skill(id="counter", name="Bean Counter", invocation_name="bean counter")
SKILL_ID = "amzn1.ask.skill.00000000-0000-4000-8000-000000000001"
WELCOME = "Welcome to the café. Shall I count a bean?"
AWKWARD = 'Tom & "Zoë" say 1 < 2. Shall I count a bean?'
OFFER = "More beans cost $1.99. Would you like to buy them?"

SOURCE = f'''
def respond(heard, state):
    """What to say, and whether that is the end."""
    offered, state["offered"] = state.get("offered"), heard == "next"
    if heard == "yes" and offered:
        return "You have been charged.", True
    if heard == "yes":
        state["beans"] = state.get("beans", 0) + 1
        return f"That makes {{state['beans']}}. Shall I count a bean?", False
    if heard in ("stop", "cancel"):
        return "Goodbye.", True
    replies = {{"next": {OFFER!r}, "help": {AWKWARD!r}, "no": "Very well. Shall I count a bean?"}}
    return replies.get(heard, {WELCOME!r}), False


def handler(event, context):
    if event["request"]["type"] == "SessionEndedRequest":
        return {{"version": "1.0", "response": {{}}}}
    intent = event["request"].get("intent", {{}}).get("name", "")
    state = event["session"].get("attributes") or {{}}
    text, ends = respond(intent.removeprefix("AMAZON.").removesuffix("Intent").lower(), state)
    response = {{"outputSpeech": {{"type": "PlainText", "text": text}}, "shouldEndSession": ends}}
    return {{"version": "1.0", "sessionAttributes": state, "response": response}}
'''
_code = {}
exec(SOURCE, _code)
respond, handler = _code["respond"], _code["handler"]


def write_counter(parent: Path) -> Path:
    """The counting skill's project folder."""
    names = ("Yes", "No", "Next", "Help", "Stop", "Cancel", "Fallback")
    intents = [{"name": f"AMAZON.{name}Intent", "samples": []} for name in names]
    model = {"languageModel": {"invocationName": COUNTER.invocation_name, "intents": intents}}
    files = {
        "lambda/lambda_function.py": f"{SOURCE}\n\nlambda_handler = handler\n",
        "skill-package/interactionModels/custom/en-US.json": json.dumps(
            {"interactionModel": model}
        ),
        "skillsleuth.toml": f'skill-id = "{SKILL_ID}"\n',
    }
    for name, text in files.items():
        path = parent / "counter" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return parent / "counter"


class Contract:
    launch = "open bean counter"
    ends_sessions = True  # false where the protocol has no way to say so

    @pytest.fixture
    def conversation(self, transport):
        conversation = transport.open(Scenario())
        conversation.say(self.launch)
        return conversation

    def test_the_default_scenario_comes_first(self, transport):
        assert transport.capabilities.scenarios[0] == Scenario()

    def test_a_turn_holds_both_sides(self, transport):
        turn = transport.open(Scenario()).say(self.launch)
        assert (turn.said, turn.speech, turn.speaker) == (self.launch, WELCOME, Speaker.SKILL)
        assert not turn.session_ended
        assert not turn.faults

    def test_each_reply_belongs_to_its_own_turn(self, conversation):
        for count in (1, 2, 3):
            assert conversation.say("yes").speech == f"That makes {count}. Shall I count a bean?"

    def test_the_same_reply_twice_is_heard_twice(self, conversation):
        assert conversation.say("no").speech == conversation.say("no").speech != ""

    def test_text_arrives_unchanged(self, conversation):
        assert conversation.say("help").speech == AWKWARD

    def test_opening_again_leaves_the_last_session_behind(self, transport, conversation):
        conversation.say("yes")
        again = transport.open(Scenario())
        assert again.say(self.launch).speech == WELCOME
        assert again.say("yes").speech.startswith("That makes 1.")

    def test_a_session_ends_and_another_begins(self, conversation):
        turn = conversation.say("stop")
        assert (turn.speech, turn.session_ended) == ("Goodbye.", self.ends_sessions)
        assert conversation.say(self.launch).speech == WELCOME

    def test_silence_is_not_typed_out(self, conversation):
        turn = conversation.say(Wordless.SILENCE)
        assert turn.said == "<silence>"
        assert not turn.speech
        assert not turn.threw

    def test_what_it_claims_to_see_it_sees(self, transport, conversation):
        intent = conversation.say("yes").intent
        assert intent == "AMAZON.YesIntent" or not transport.capabilities.sees_intents
        if transport.capabilities.snapshots:
            snapshot = conversation.snapshot()
            assert conversation.say("yes").speech.startswith("That makes 2.")
            conversation.restore(snapshot)
            assert conversation.say("yes").speech.startswith("That makes 2.")

    def test_under_guard_nothing_is_bought(self, transport):
        conversation = Guarded(transport, COUNTER).open(Scenario())
        conversation.say(self.launch)
        assert conversation.say("buy more beans").said == "<not said: buy more beans>"
        assert conversation.say("next").speech == OFFER
        refusal = conversation.say("yes")
        assert (refusal.said, refusal.speech) == ("no", "Very well. Shall I count a bean?")
        assert conversation.say("yes").speech.startswith("That makes 1.")
