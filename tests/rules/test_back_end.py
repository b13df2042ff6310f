"""Judging a skill whose back end misbehaves, or was invented."""

import json
from dataclasses import replace

import pytest

from skillsleuth.model.action import twisted
from skillsleuth.model.interaction import Intent, Slot
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Fault, FaultCause, FaultKind
from skillsleuth.model.twist import Mishap, OtherReply
from tests.support.rules import (
    HELP,
    LOOK_UP,
    MODEL,
    PERSONA,
    READ_EMAIL,
    answers,
    befallen,
    launch,
    only,
    step,
    tree,
    turn,
)
from tests.support.skills import intent, model, write_skill

RULE = "back-end-failure-unhandled"
OURS = {"calls": (replace(LOOK_UP, invented=True),)}
THROWS = Fault(FaultKind.EXCEPTION, "TypeError", "TypeError: it has no length")
CANNED = '[[http]]\nurl = "https://moths.invalid/*"\njson = { note = "Moths fly at dusk." }'
MOTHS = """
    import html, json, re, urllib.request
    def careless():
        return json.load(urllib.request.urlopen("https://moths.invalid/today"))["note"]
    def careful():
        try:
            note = json.load(urllib.request.urlopen("https://moths.invalid/today", None, 3))["note"]
        except (OSError, KeyError):
            return "Sorry, I cannot reach the moth watchers."
        return html.escape(re.sub("[#*]", "", note)[:500])
    def handler(event, context):
        if name(event) in ("Today", "Tonight"):
            return say(WAY(), True)
        return say("Which moth?", name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent"))
"""


def rules_of(verdict):
    return {finding.rule for finding in verdict.findings}


def audit(cli, tmp_path, way):
    interaction, files = model(intent("Today"), intent("Tonight")), {"skillsleuth.toml": CANNED}
    source = MOTHS.replace("WAY", way)
    skill = write_skill(tmp_path, python=source, interaction=interaction, files=files)
    report = json.loads(cli("audit", skill, "--offline", "--format", "json").stdout)["skills"][0]
    return [finding for finding in report["findings"] if finding["severity"] != "note"], report


def test_one_careless_call_is_two_warnings(cli, tmp_path):
    (failure, text), report = audit(cli, tmp_path, "careless")

    assert {(each["rule"], each["severity"]) for each in (failure, text)} == {(RULE, "warning")}
    for words in ("moths.invalid is down", "429", "nothing", "10 seconds", "Today", "Tonight"):
        assert words in failure["message"]
    assert all(words in text["message"] for words in ('"&"', "Markdown", "9,000"))
    assert "time-out" in failure["fix"] and "Escape" in text["fix"]
    assert (report["status"], report["not_checked"]) == ("complete", [])


KEEPS = """
    import json, urllib.request
    def handler(event, context):
        if name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent", "SessionEndedRequest"):
            return say("Bye.", True)
        if name(event) == "Today" and (kept := event["session"].get("attributes")):
            return say(kept["note"], True)
        try:
            reply = urllib.request.urlopen("https://moths.invalid/today", None, 3)
            note = json.load(reply)["note"].replace("*", "").replace("#", "")[:200]
        except (OSError, KeyError):
            return say("Sorry, try later.", True)
        return say("I have the news. Say today to hear it.") | {"sessionAttributes": {"note": note}}
"""


def test_text_that_is_kept_and_spoken_a_turn_later_is_tried_too(cli, tmp_path):
    files, interaction = {"skillsleuth.toml": CANNED}, model(intent("Today"))
    skill = write_skill(tmp_path, python=KEEPS, interaction=interaction, files=files)
    report = json.loads(cli("audit", skill, "--offline", "--format", "json").stdout)["skills"][0]

    [finding] = [each for each in report["findings"] if each["rule"] == RULE]
    assert '"&", Alexa refuses the answer to a later Today' in finding["message"]


def test_a_careful_skill_is_tried_and_passes(cli, tmp_path):
    findings, report = audit(cli, tmp_path, "careful")

    assert findings == []
    assert any("cannot reach" in response["speech"] for response in report["responses"])


@pytest.mark.parametrize(
    ("speech", "fault", "rules"),
    [
        ("Sorry, I had trouble.", replace(THROWS, handled=True), set()),
        ("Sorry: it has no length", replace(THROWS, handled=True), {RULE}),
        ("", THROWS, {RULE}),
        ("", replace(THROWS, cause=FaultCause.MISTAKE), {"skill-error"}),
        ("The answer is None today.", None, {RULE}),
        ("None of them is known.", None, set()),
        ("It failed with ECONNRESET.", None, {RULE}),
        ("It is down. Please give us five stars!", None, {"positive-rating-request"}),
    ],
)
def test_what_counts_in_an_outage(judge, speech, fault, rules):
    verdict = judge.judge(befallen(Mishap.DOWN, speech, faults=(fault,) if fault else ()))

    assert rules_of(verdict) == rules
    assert verdict.not_checked == judge.judge(tree(launch())).not_checked


ASKS_A_MODEL = """
    import html, json, os, urllib.request
    motto = json.load(urllib.request.urlopen("https://motto.invalid/"))["quote"]
    def handler(event, context):
        if name(event) == "Today":
            asked = {"max_tokens": 150, "messages": [{"content": "A moth fact, in plain text"}]}
            url = "https://api.openai.com/v1/chat/completions"
            try:
                reply = json.load(urllib.request.urlopen(url, json.dumps(asked).encode(), 3))
                return say(html.escape(reply["choices"][0]["message"]["content"]), True)
            except (OSError, LookupError):
                return say("Sorry, try later.", True)
        if name(event) == "Tonight":
            reply = urllib.request.urlopen(os.environ["MOTH_API_URL"] + "/night").read()
            return say(int(reply[::-1], 2), True)
        if name(event) == "AMAZON.HelpIntent":
            return say(motto)
        return say("Which moth?", name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent"))
"""


def test_only_the_careless_call_is_blamed_though_its_reply_cannot_be_guessed(cli, tmp_path):
    interaction = model(intent("Today"), intent("Tonight"))
    skill = write_skill(tmp_path, python=ASKS_A_MODEL, interaction=interaction)
    report = json.loads(cli("audit", skill, "--offline", "--format", "json").stdout)["skills"][0]

    [finding] = [each for each in report["findings"] if each["severity"] != "note"]
    assert finding["message"].startswith("When the service at $MOTH_API_URL is down, Tonight")
    assert "skillsleuth-unset" not in str(report["not_checked"])


@pytest.mark.parametrize(
    ("call", "severity"),
    [
        (LOOK_UP, "warning"),
        (replace(LOOK_UP, invented=True), "note"),
        (replace(LOOK_UP, invented=True, sent='{"prompt": "moths"}'), "warning"),
    ],
)
def test_markdown_is_a_note_where_we_only_guessed_that_there_is_prose(judge, call, severity):
    said = twisted("open pocket trivia", Mishap.MARKDOWN)
    recording = tree(launch(calls=(call,)), launch("A **moth**. More?", said=said, calls=(call,)))

    assert [each.severity.value for each in only(judge, RULE, recording).findings] == [severity]


@pytest.mark.parametrize(
    ("valid_fails", "twists", "outcome"),
    [(False, (), (1, 0)), (True, (), (0, 1)), (False, (OtherReply(1),), (0, 0))],
)
def test_an_earlier_invented_reply_does_not_excuse_a_crash_on_a_wrong_value(
    judge, valid_fails, twists, outcome
):
    faults = (THROWS.after("an invented reply from quiz.example"),)
    valid = turn(intent="Quiz", slots={"topic": "rivers"}, faults=faults * valid_fails)
    recording = tree(
        launch(said=twisted("open pocket trivia", *twists), **OURS),
        step(0, Purpose.ANSWER, valid),
        step(0, Purpose.BAD_VALUE, turn("", intent="Quiz", faults=faults)),
    )
    verdict = only(judge, "skill-error", recording)

    assert (len(verdict.findings), len(verdict.not_checked)) == outcome


def test_a_call_that_met_no_mishap_has_not_passed(judge):
    assert only(judge, RULE, tree(launch(calls=(LOOK_UP,)))).not_checked


def test_what_follows_a_mishap_is_left_to_its_own_rule(judge):
    down = launch(said=twisted("open pocket trivia", Mishap.DOWN), calls=(LOOK_UP,))
    later = (turn("You have undefined points."), turn("", faults=(THROWS,)), turn(seconds=7.0))
    steps = (step(1, Purpose.ANSWER, each) for each in later)

    assert rules_of(judge.judge(tree(launch(), down, *steps))) == {RULE}


def test_a_fault_of_the_plain_turn_is_not_laid_to_the_mishap(judge):
    said, speech = twisted("open pocket trivia", Mishap.EMPTY), "You have undefined points. More?"
    steps = launch(speech, calls=(LOOK_UP,)), launch(speech, said=said, calls=(LOOK_UP,))

    assert rules_of(judge.judge(tree(*steps))) == {"code-in-response"}


def test_invented_text_is_no_evidence_then_or_later_but_the_words_around_it_are(judge):
    plea = "Please give us five stars"

    def rules(invented):
        first = launch(invented=(invented,), **OURS)
        later = step(0, Purpose.ANSWER, turn(f"Moth undefined. {plea.lower()}. More?"))
        return rules_of(judge.judge(tree(first, later)))

    assert (rules(plea), rules("sample text")) == (set(), {"positive-rating-request"})


@pytest.mark.parametrize(
    ("speech", "reprompt", "severity"),
    [
        ("A sample text. That is all I know.", "", "warning"),
        ("A sample text.", "", "warning"),
        ("A sample text.", "A sample text.", "note"),
        ("A sample text. What else?", "", None),
        ("Sorry, that went wrong.", "", None),
    ],
)
def test_an_open_session_after_invented_text(judge, speech, reprompt, severity):
    fields = {"reprompt": reprompt, "intent": "QuizIntent", "invented": ("A sample text.",)}
    recording = answers(Purpose.INTENT, "a question", speech, **fields, **OURS)
    findings = only(judge, "open-session-without-prompt", recording).findings

    assert [finding.severity.value for finding in findings] == [severity] * bool(severity)


@pytest.mark.parametrize(
    ("kind", "status", "to_valid", "is_found"),
    [
        ("Topic", 404, "Here it is.", True),
        ("Topic", 503, "Here it is.", False),
        ("Topic", 404, "Sorry, I don't know rivers.", False),
        ("AMAZON.SearchQuery", 404, "Here it is.", False),
    ],
)
def test_a_value_is_wrong_only_if_nothing_else_explains_the_answer(
    judge, kind, status, to_valid, is_found
):
    def asks(purpose, value, speech, **fields):
        slots = {"topic": value}
        return step(0, purpose, turn(speech, ends=True, intent="Ask", slots=slots, **fields))

    calls = (replace(LOOK_UP, status=status),)
    bad = asks(Purpose.BAD_VALUE, "gravel", "Sorry, I don't know gravel.", calls=calls)
    asking = replace(MODEL, intents=(Intent("Ask", ("{topic}",), (Slot("topic", kind),)),))
    recording = tree(launch(), bad, asks(Purpose.INTENT, "rivers", to_valid), model=asking)

    assert bool(only(judge, "bad-value-unhandled", recording).findings) is is_found


@pytest.mark.parametrize(("logged", "is_found"), [("sample text", False), ("request", True)])
def test_an_echo_in_an_invented_reply_is_not_the_skills_to_have_logged(judge, logged, is_found):
    log = f"{logged}: {PERSONA.traceable()['email']}"
    calls = (READ_EMAIL, *OURS["calls"])
    recording = tree(launch(calls=calls, log=log, invented=("sample text",)))

    assert bool(only(judge, "personal-data-logged", recording).findings) is is_found


@pytest.mark.parametrize(("speech", "is_found"), [("Später!", True), ("Was nun?", False)])
def test_help_of_a_word_is_none_in_any_language(judge, speech, is_found):
    recording = answers(Purpose.HELP, "hilfe", speech, intent=HELP)
    german = replace(recording, skill=replace(recording.skill, locale="de-DE"))

    assert bool(only(judge, "help-broken", german).findings) is is_found


@pytest.mark.parametrize(
    ("speech", "is_found"), [("Try **mint** tea. More?", True), ("Oh s**t, f**k. More?", False)]
)
def test_the_skills_own_markdown_is_code(judge, speech, is_found):
    assert bool(only(judge, "code-in-response", tree(launch(speech))).findings) is is_found
