"""A finding says enough to be acted on."""

import json

import pytest

from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Fault, FaultKind, Payload, Service, ServiceCall
from tests.support.rules import PERSONA, handles_data, launch, only, step, tree, turn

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
    recording = tree(launch(), step(parent, Purpose.INTENT, crash))
    (finding,) = only(judge, "skill-error", recording).findings
    assert finding.message.endswith(ending)


def test_stored_data_is_quoted_as_the_field_that_holds_it(judge):
    item = {"Item": {"profile": {"M": {"mail": {"S": PERSONA.email}, "visits": {"N": "2"}}}}}
    write = ServiceCall(Service.STORAGE, "POST", "users", 200, json.dumps(item), writes=True)
    (finding,) = only(judge, "personal-data-stored", handles_data(write)).findings
    evidence = finding.evidence
    assert evidence.text == f"profile.mail = {PERSONA.email}"
    assert evidence.text[slice(*evidence.span)] == PERSONA.email
