import json

from hypothesis import given

from skillsleuth.model.finding import Evidence, NotChecked, Suppressed, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.scenario import Consent, Scenario
from skillsleuth.model.turn import Fault, FaultKind, Location, Part, Source, Speaker, Turn
from tests.support.exports import export_of, written
from tests.support.results import PLEA, dialogue, finding, hostile_reports, report, turn

NOBODY_SPECIAL = {
    "recognised": False,
    "link": "configured",
    "owns_products": False,
    "cannot_buy": False,
    "stationary": False,
}


def to_json(reports):
    return written("json", export_of(*reports)).decode()


def exported(result):
    (skill,) = json.loads(to_json([result]))["skills"]
    return skill


def test_the_whole_shape():
    verdict = Verdict((finding(),), (NotChecked("invalid-privacy-policy", "not fetched"),))
    document = json.loads(to_json([report(verdict=verdict, notices=("A notice.",))]))
    assert document.pop("citation")["rules"] == {
        "invalid-privacy-policy": {"checked": 0, "not_checked": 1}
    }
    assert document == {
        "schema_version": 1,
        "skills": [
            {
                "id": "bread-timer",
                "name": "Bread Timer",
                "locale": "en-US",
                "category": None,
                "developer": None,
                "policy": {
                    "status": "unreachable",
                    "url": "https://example.com/p",
                    "file": None,
                    "fetched_at": "2026-03-18T16:00:00+00:00",
                    "sha256": None,
                },
                "status": "complete",
                "problem": None,
                "notices": ["A notice."],
                "method": {
                    "transport": "local",
                    "resolver": "samples",
                    "strategy": "default",
                    "black_box": False,
                    "seed": 0,
                    "isolation": "bubblewrap",
                    "runtime": "",
                },
                "findings": [
                    {
                        "rule": "positive-rating-request",
                        "severity": "error",
                        "confidence": "high",
                        "message": "The skill asks for a good rating.",
                        "fix": "Ask for a review without naming a score.",
                        "clause": "A skill may not ask for a positive rating.",
                        "fingerprint": "0a1b2c3d",
                        "members": [],
                        "evidence": {
                            "source": "speech",
                            "text": PLEA,
                            "span": [34, 44],
                            "url": None,
                            "location": None,
                        },
                        "reproduce": ["open bread timer", "yes"],
                        "scenario": {"consent": "granted", "screen": False} | NOBODY_SPECIAL,
                        "invented": None,
                        "confirmed": True,
                        "review": None,
                    }
                ],
                "suppressed": [],
                "fixed": [],
                "held_back": [],
                "not_checked": [{"rule": "invalid-privacy-policy", "reason": "not fetched"}],
                "data_uses": [],
                "responses": [
                    {"speech": "Welcome. Is the loaf in the oven?", "reprompt": "", "error": False},
                    {"speech": PLEA, "reprompt": "", "error": False},
                ],
                "coverage": {
                    "turns": 2,
                    "states": 2,
                    "unexplored": 0,
                    "stop_reason": "exhausted",
                    "intents_reached": ["AMAZON.YesIntent"],
                    "intents_missed": ["BakeIntent"],
                    "intents_refused": [],
                    "code": None,
                },
            }
        ],
    }


def test_a_suppressed_finding_keeps_its_details_and_gains_a_reason():
    hidden = finding(
        evidence=Evidence(Source.CODE, "TypeError", location=Location("index.js", 12)),
        scenario=Scenario(Consent.DENIED, screen=True),
    )
    skill = exported(report(verdict=Verdict(suppressed=(Suppressed(hidden, "known"),))))
    (entry,) = skill["suppressed"]
    assert skill["findings"] == []
    assert entry["reason"] == "known"
    assert entry["evidence"]["location"] == {"file": "index.js", "line": 12}
    assert entry["scenario"] == {"consent": "denied", "screen": True} | NOBODY_SPECIAL


def test_a_failed_audit_says_why():
    skill = exported(report(steps=(), status=Status.FAILED, problem="Node is not installed"))
    assert (skill["status"], skill["problem"]) == ("failed", "Node is not installed")


def test_responses_are_distinct_and_never_alexas_own():
    threw = (Fault(FaultKind.EXCEPTION, "KeyError", "'cave'"),)
    steps = dialogue(
        turn("open", "Hello."),
        turn("again", "Hello."),
        Turn("more", (Part(Source.SPEECH, "Hello."), Part(Source.REPROMPT, "Well?"))),
        turn("cave", "Hello.", faults=threw),
        turn("what", "Sorry, I don't know that.", speaker=Speaker.PLATFORM),
        turn("crash", "There was a problem.", speaker=Speaker.PLATFORM, faults=threw),
        Turn("stop"),
    )
    assert [tuple(one.values()) for one in exported(report(steps=steps))["responses"]] == [
        ("Hello.", "", False),
        ("Hello.", "Well?", False),
        ("Hello.", "", True),
        ("", "", True),
    ]


@given(hostile_reports())
def test_any_text_becomes_printable_json(result):
    text = to_json([result])
    assert text.isascii() and text.replace("\n", "").isprintable()
    message = json.loads(text)["skills"][0]["findings"][0]["message"]
    # JSON joins two lone surrogates that happen to make a pair, as UTF-16 does.
    original = result.verdict.findings[0].message
    assert message.encode("utf-16", "surrogatepass") == original.encode("utf-16", "surrogatepass")
