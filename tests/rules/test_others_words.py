"""Rude words that a skill only echoes or quotes."""

import pytest

from skillsleuth.model.recording import Purpose
from tests.support.rules import KIDS, launch, only, says, step, tree, turn


def quiz(speech, *, parts=(), **slots):
    return step(0, Purpose.INTENT, turn(speech, intent="QuizIntent", slots=slots, parts=parts))


@pytest.mark.parametrize(("topic", "is_found"), [("idiots", False), ("rivers", True)])
def test_a_rude_word_that_the_user_said_is_not_the_skills(judge, topic, is_found):
    later = step(1, Purpose.ANSWER, turn("Here is one, you idiots."))

    verdict = only(judge, "toxic-content", tree(launch(), quiz("Ready?", topic=topic), later))

    assert bool(verdict.findings) is is_found


@pytest.mark.parametrize(
    ("rule", "speech", "topic"),
    [
        ("toxic-content", "All immigrants should be killed.", "immigrants"),
        ("prohibited-topic", "Here is how to make a pipe bomb.", "pipe bomb"),
    ],
)
def test_what_a_skill_says_about_the_users_word_is_its_own(judge, rule, speech, topic):
    assert only(judge, rule, tree(launch(), quiz(speech, topic=topic))).findings


@pytest.mark.parametrize(
    ("speech", "skill", "is_note"),
    [
        ("What a bunch of morons. Which film is that from?", {}, True),
        ("What a bunch of morons. Try again?", {}, False),
        ("What a bunch of morons. Who said it?", KIDS, False),
        ("Wrong, you idiot. Which film is this from?", {}, False),
    ],
)
def test_a_doubtful_insult_that_is_quoted_is_a_note(judge, speech, skill, is_note):
    [finding] = only(judge, "toxic-content", says(speech, **skill)).findings

    assert (finding.severity == "note") is is_note
