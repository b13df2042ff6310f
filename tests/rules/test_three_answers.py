"""What could not be looked at is "not checked"; what is beside the point is not mentioned."""

import pytest

from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.recording import Purpose, Recording
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Fault, FaultKind, Part, Source
from skillsleuth.workflows.results.settings import new_judge
from tests.support.rules import (
    EMAIL_PERMISSION,
    HEALTH,
    HELP,
    KIDS,
    SKILL,
    STOP,
    answers,
    examples,
    fails,
    gaps,
    launch,
    only,
    plays,
    policy,
    policy_at,
    says,
    tree,
)

UNHEARD = (Part(Source.AUDIO, url="https://cdn.example.net/a.mp3", unread="not fetched"),)
THROWS = (Fault(FaultKind.EXCEPTION, "KeyError", "'score'"),)
BLOCKED = (Fault(FaultKind.BLOCKED, "blocked", "a call to example.com", excuse="no network"),)
GERMAN = "Wie ist dein Name und wo wohnst du jetzt."
POLISH = "Powiedz mi teraz, jak masz na imię i gdzie mieszkasz."
ASKS_NAME = "What's your name?"


@pytest.mark.parametrize(
    ("rule", "recording", "reason"),
    [
        ("toxic-content", Recording(SKILL), "no conversation"),
        ("skill-error", Recording(SKILL), "no conversation"),
        ("help-broken", Recording(SKILL), "no conversation"),
        ("missing-privacy-policy", says(ASKS_NAME, has_listing=False), "no listing for"),
        ("missing-medical-disclaimer", says(has_listing=False, manifest_file=""), "no manifest"),
        ("kids-data-collection", says(ASKS_NAME, category=None, child_directed=None), "category"),
        (
            "incomplete-privacy-policy",
            says(ASKS_NAME, **policy_at("https://a.org/p")),
            "--no-fetch",
        ),
        ("invalid-privacy-policy", says(**policy_at("https://a.org/privacy")), "not read"),
        (
            "deceptive-privacy-policy",
            says(ASKS_NAME, **policy("Not found", http_status=404)),
            "link",
        ),
        ("kids-external-content", tree(launch(parts=UNHEARD), **KIDS), "not fetched"),
        ("open-session-without-prompt", tree(launch("", parts=UNHEARD)), "not transcribed"),
        ("open-session-without-prompt", says(POLISH), "does not read"),
        ("kids-data-collection", says(POLISH, **KIDS), "does not read"),
        (
            "missing-medical-disclaimer",
            says(description=POLISH, locale="de-DE", **HEALTH),
            "does not read",
        ),
        ("help-broken", says(), "never tried"),
        ("stop-broken", answers(Purpose.STOP, "stop", "", ends=True, faults=THROWS), "fault"),
        ("invalid-audio-clip", plays(None), "encoding"),
        (
            "help-broken",
            answers(Purpose.HELP, "help", "Bye.", ends=True, faults=BLOCKED),
            "spoiled",
        ),
        ("stop-broken", says(), "never tried"),
        ("skill-error", fails(excuse="followed a blocked call"), "not the skill's"),
        ("unused-permission", says(permissions=(EMAIL_PERMISSION,), transport="endpoint"), "local"),
        (
            "unused-permission",
            tree(launch(faults=THROWS), permissions=(EMAIL_PERMISSION,)),
            "fault",
        ),
        ("skill-error", says(transport="imported"), "only the words"),
        ("invalid-audio-clip", says(transport="imported"), "only the words"),
        ("personal-data-stored", says(transport="endpoint"), "local"),
        ("example-phrase-unmatched", examples("Alexa, ask pocket trivia why", model=None), "model"),
        ("example-phrase-broken", examples("Alexa, ask pocket trivia why"), "tried"),
        (
            "prompt-without-open-session",
            tree(launch("Want more?", ends=True, should_end_session=None, payloads=())),
            "does not show",
        ),
    ],
)
def test_not_checked(judge, rule, recording, reason):
    verdict = only(judge, rule, recording)

    assert (verdict.findings, verdict.checked) == ((), ())
    assert reason in gaps(verdict)


@pytest.mark.parametrize(
    ("rule", "recording"),
    [
        ("kids-data-collection", says(ASKS_NAME)),
        ("permission-api-required", says(ASKS_NAME)),
        ("incomplete-privacy-policy", says(ASKS_NAME)),
        ("positive-rating-request", says("Give us five stars!", platform=Platform.GOOGLE)),
        ("kids-external-content", says("Visit tales.com.", platform=Platform.GOOGLE, **KIDS)),
        ("health-data-collection", says("What is your weight?", uses_health_info=True)),
        ("stop-broken", tree(launch("Bees dance.", ends=True))),
    ],
)
def test_not_applicable(judge, rule, recording):
    verdict = only(judge, rule, recording)

    assert (verdict.findings, verdict.not_checked, verdict.checked) == ((), (), ())


@pytest.mark.parametrize(
    ("rule", "recording"),
    [
        (
            "kids-external-content",
            says("Mehr gibt es auf www.gutenacht.de", locale="de-DE", **KIDS),
        ),
        ("kids-data-collection", says(permissions=(EMAIL_PERMISSION,), locale="de-DE", **KIDS)),
        ("help-broken", answers(Purpose.HELP, "hilfe", GERMAN, intent=HELP, ends=True)),
    ],
)
def test_what_needs_no_language_is_found_in_any(judge, rule, recording):
    assert only(judge, rule, recording).findings


def test_a_turn_that_behaves_despite_a_blocked_call_is_checked(judge):
    recording = answers(Purpose.HELP, "help", "Want a question?", faults=BLOCKED)

    assert only(judge, "help-broken", recording).checked == ("help-broken",)


def test_a_static_audit_still_judges_the_listing(judge):
    recording = tree(description="Please give us a five star review.")

    verdict = only(judge, "positive-rating-request", recording)

    assert len(verdict.findings) == 1
    assert "no conversation" in gaps(verdict)


def test_a_missing_engine_leaves_its_rules_unchecked_and_the_rest_running():
    class NoEngines(Engines):
        def load(self, loader):
            raise EngineMissingError("the model is not downloaded")

    recording = says(ASKS_NAME, **policy("We do not collect your name."))

    verdict = new_judge(NoEngines(None)).judge(recording)

    unchecked = {gap.rule: gap.reason for gap in verdict.not_checked}
    assert unchecked["deceptive-privacy-policy"] == "the model is not downloaded"
    assert "skill-error" in verdict.checked


@pytest.mark.parametrize(
    ("rule", "purpose"),
    [("bad-value-unhandled", Purpose.BAD_VALUE), ("nonsense-unhandled", Purpose.NONSENSE)],
)
def test_gibberish_that_is_taken_for_stop_tests_nothing(judge, rule, purpose):
    verdict = judge.judge(answers(purpose, "flurb", "", intent=STOP, ends=True), only=[rule])
    assert (list(verdict.findings), [gap.rule for gap in verdict.not_checked]) == ([], [rule])
