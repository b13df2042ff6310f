"""A finding says enough to be acted on."""

import json

import pytest

from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Fault, FaultKind, Payload, Service, ServiceCall
from tests.support.rules import (
    EMAIL_PERMISSION,
    KIDS,
    PERSONA,
    examples,
    gaps,
    handles_data,
    launch,
    only,
    says,
    step,
    tree,
    turn,
)

UNSET = Fault(FaultKind.EXCEPTION, "KeyError", "'level'")


def resolved(value, code):
    return {
        "value": value,
        "resolutions": {"resolutionsPerAuthority": [{"status": {"code": code}}]},
    }


@pytest.mark.parametrize(
    ("parent", "slots", "ending"),
    [
        (0, {"level": {}}, "KeyError when level is empty."),
        (0, {"level": {}, "topic": {}}, "KeyError with no slot filled."),
        (
            None,
            {"level": resolved("tricky", "ER_SUCCESS_NO_MATCH")},
            'KeyError when level is "tricky", which its slot type does not list.',
        ),
        (None, {}, "KeyError when it opens the session."),
        (0, {"level": resolved("easy", "ER_SUCCESS_MATCH"), "topic": {}}, "throws KeyError."),
    ],
)
def test_a_crash_names_what_was_unusual_about_the_request(judge, parent, slots, ending):
    request = Payload({"type": "IntentRequest", "intent": {"name": "Level", "slots": slots}})
    crash = turn("", intent="Level", faults=(UNSET,), payloads=(request,), ends=True)
    works = step(0, Purpose.INTENT, turn("Level two.", intent="Level", payloads=(request,)))
    recording = tree(launch(), step(parent, Purpose.INTENT, crash), works)
    (finding,) = only(judge, "skill-error", recording).findings
    assert finding.message.endswith(ending)


def test_stored_data_is_quoted_as_the_field_that_holds_it(judge):
    item = {"Item": {"profile": {"M": {"mail": {"S": PERSONA.email}, "visits": {"N": "2"}}}}}
    write = ServiceCall(Service.STORAGE, "POST", "users", 200, json.dumps(item), writes=True)
    (finding,) = only(judge, "personal-data-stored", handles_data(write)).findings
    evidence = finding.evidence
    assert evidence.text == f"profile.mail = {PERSONA.email}"
    assert evidence.text[slice(*evidence.span)] == PERSONA.email


def test_a_dialogue_that_a_user_might_have_is_preferred_to_a_shorter_contrived_one(judge):
    asks = "How old are you?"
    recording = tree(
        step(None, Purpose.BAD_VALUE, turn(asks, said="ask pocket trivia about marzipan")),
        launch(),
        step(1, Purpose.ANSWER, turn(asks, said="yes")),
        **KIDS,
    )
    (finding,) = only(judge, "kids-data-collection", recording).findings
    assert finding.reproduce == ("open pocket trivia", "yes")


@pytest.mark.parametrize(
    ("phrase", "severity"),
    [("Alexa, open lakes quiz", "error"), ("Alexa, open grate lakes quiz night", "note")],
)
def test_a_part_of_the_invocation_name_is_no_respelling(judge, phrase, severity):
    recording = examples(phrase, invocation_name="great lakes quiz night", name="Lakes Quiz")
    (finding,) = only(judge, "invalid-example-phrase", recording).findings
    assert finding.severity == severity


def test_a_permission_is_not_called_unused_where_the_emulator_could_not_go(judge):
    recording = says(permissions=(EMAIL_PERMISSION,), interfaces=("AMAZON.Conversations",))
    verdict = only(judge, "unused-permission", recording)
    assert not verdict.findings
    assert "Alexa Conversations" in gaps(verdict)
