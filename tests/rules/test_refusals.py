"""The rules and the explorer know a refusal by one list. The rules are stricter, as they accuse."""

import pytest

from skillsleuth.language.prompts import gives_up
from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.recording import Purpose
from tests.support.rules import HELP, answers, only


@pytest.mark.parametrize(
    "text",
    [
        "I'm not sure what you mean.",
        "I am not sure what you're asking. Try a city.",
        "I don’t understand the question you asked.",
        "I didn't quite catch that. Which city?",
        "I couldn't help with that.",
        "I don't know that one.",
        "I don't know how to do that.",
        "Oh dear. I missed that.",
        "I'm having trouble understanding.",
        "I was unable to understand you.",
        "I didn't get that number.",
        "I didn't hear that.",
        "I'm not sure I understood.",
    ],
)
def test_a_refusal_is_one_to_both(text):
    assert is_rejection(text) and gives_up(text)


@pytest.mark.parametrize(
    "text",
    [
        "If I don't understand you, I will ask again.",
        "I can tell you the tides. Would you like me to repeat that?",
        "Owls can't recognize their own reflection.",
        "Fahrenheit is not supported, so ask in Celsius.",
        "I'm not sure what you like, so here is a random song.",
        "I can't get you out of my head is a song from 2001.",
        "I don't know how to do magic, but here is a card trick.",
        "I missed that train once.",
        "I couldn't catch any fish today. Cast again?",
        "Are you ready, crew? I can't hear you!",
        "I can't make out the sign in the dark. Go north or south?",
        "I can't follow that path, so choose another.",
        "I'm not sure about that date, but historians say 1066.",
        "I don't know how to answer riddles, but I can ask them.",
        "I'm not sure how to help until you name a city. Which one?",
        "I had trouble hearing as a child.",
        "I'm not supported on this device yet, but here is the news.",
        "I'm not sure what your home port is. Say, for example, Dover.",
        "I didn't catch the city. Which one?",
        "I didn't know that! Thanks for telling me.",
        "Here is a story. A fox met a crow. I don't understand, said the crow.",
    ],
)
def test_a_near_miss_accuses_no_skill(text):
    assert not gives_up(text)


def test_a_failure_is_no_refusal_but_the_skill_has_given_up():
    assert gives_up("Something went wrong.") and not is_rejection("Something went wrong.")


def test_a_refusal_is_no_help(judge):
    puzzled = answers(Purpose.HELP, "help", "I'm not sure what you mean. Ready?", intent=HELP)
    (finding,) = only(judge, "help-broken", puzzled).findings
    assert finding.subject == "apology"
