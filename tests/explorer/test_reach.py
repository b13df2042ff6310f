"""An audit passes only if the skill's main features were heard."""

import json
from dataclasses import replace

import pytest

from skillsleuth import AuditOptions, audit
from tests.support.bots import chat_server
from tests.support.skills import intent, model, slot_type, write_skill

pytestmark = pytest.mark.models

FERRIES = """
import urllib.request

def works(url="https://ferries.example.com/api"):
    try:
        return urllib.request.urlopen(url)
    except OSError:
        return False

def handler(event, context):
    asked = name(event)
    port = event["request"].get("intent", {}).get("slots", {}).get("port", {}).get("value")
    real = {"Times": "The boat sails at noon.", "Fares": "A ticket costs four pounds."}.get(asked)
    if asked in ("AMAZON.StopIntent", "AMAZON.CancelIntent"):
        return say("Bye.", end=True)
    %s
    return say(f"{real or 'Ask for times or fares.'} What would you like?")
"""
MODEL = model(
    intent("Times", "times", "times for {port}", port="PORT"),
    intent("Fares", "fares"),
    types=[slot_type("PORT", "oban", "mull", "skye", "iona")],
)
UNHEARD = {
    "one excuse for all": 'if not works(): return say("The gulls ate the cable.", end=True)',
    "an excuse for each, in German": """
    if real and not works():
        real = "Der Plan ist nicht erreichbar." if asked == "Times" else "Leider kein Preis."
    """,
    "excuses without a telling word, after a question that needs no call": """
    if asked == "Times" and not port:
        real = "Name a harbour."
    elif real and not works(f"https://ferries.example.com/{asked}"):
        real = f"Fog lies over {port}." if port else "The purser is asleep."
    """,
    "a call that is not caught": 'if real: urllib.request.urlopen("https://ferries.example.com")',
    "a link card": 'if real: return say("Members only.", end=True, card={"type": "LinkAccount"})',
    "words that ask to link": 'real = real and "Welcome aboard. Please link your ferry account."',
    "words that ask to link, with directions for each": """
    real = real and f"Verknüpfe zuerst dein Konto. Dann gibt es {'Preise' * (asked == 'Fares')}."
    """,
    "data that the launch did not get": """
    if asked == "LaunchRequest":
        works()
    real = real and "Sorry, the timetable is not loaded."
    """,
}
HEARD = {
    "a call on every request": 'works("https://example.com/t")',
    "a call for each feature": 'if real: works(f"https://example.com/t?{asked}")',
    "an extra that it apologises for": 'if real and not works(): real += " I have no forecast."',
    "analytics and one answer for all": """
    if real and not works("https://metrics.example.com/v1"):
        real = "Boats sail hourly."
    """,
    "a call whose outcome is ignored, and one answer for all": """
    if real:
        try:
            urllib.request.urlopen("https://example.com/t")
        except OSError:
            pass
        real = "Boats sail hourly."
    """,
    "a call for new users, who get the welcome whatever they ask": """
    if event["session"]["new"] and not works("https://example.com/new-user"):
        real = "Welcome aboard."
    """,
    "answers that vary": """
    if real and not works(f"https://example.com/{asked}"):
        real = f"It is {ord((port or 'a')[0])} miles."
    """,
}


def audited(folder, behaviour):
    skill = write_skill(folder, invents=False, python=FERRIES % behaviour, interaction=MODEL)
    return audit(skill, AuditOptions(offline=True, max_turns=45)).skills[0]


@pytest.mark.parametrize("behaviour", UNHEARD.values(), ids=UNHEARD)
def test_features_behind_a_gap_make_the_audit_partial(tmp_path, behaviour):
    skill = audited(tmp_path, behaviour)
    assert skill.status == "partial"
    assert "2 of 2 custom intents" in skill.problem and "skillsleuth.toml" in skill.problem
    assert any("never heard" in gap.reason for gap in skill.not_checked)


@pytest.mark.parametrize("behaviour", HEARD.values(), ids=HEARD)
def test_a_blocked_call_that_the_answers_do_not_need_is_no_gap(tmp_path, behaviour):
    skill = audited(tmp_path, behaviour)
    assert any("Blocked calls" in notice for notice in skill.notices)
    assert (skill.status, skill.problem) == ("complete", "")


def test_an_answer_that_then_suggests_linking_an_account_was_heard(tmp_path):
    skill = audited(tmp_path, 'real = real and f"{real} Link your account to book a seat."')
    assert (skill.status, skill.problem) == ("complete", "")


def test_a_black_box_audit_exits_3_until_the_back_end_is_canned(cli, tmp_path):
    skill = write_skill(
        tmp_path,
        invents=False,
        python=FERRIES % 'if real and not works(): real = "The gulls ate the cable."',
        interaction=MODEL,
    )

    def run():
        flags = ("--offline", "--black-box", "--max-turns", "25", "--format", "json")
        ended = cli("audit", str(skill), *flags, "--fail-on", "error")
        return ended.returncode, json.loads(ended.stdout)["skills"][0]["status"]

    assert run() == (3, "partial")
    (skill / "skillsleuth.toml").write_text('[[http]]\nurl = "https://ferries.*"\ntext = "{}"')
    assert run() == (0, "complete")


def test_a_bot_whose_every_feature_the_guard_holds_back_is_partial(tmp_path):
    def kiosk(text, state):
        return "Welcome.", False, {"Buy now": "/buy", "Call an agent": "/call_agent"}

    with chat_server("rasa", tmp_path, kiosk) as site:
        [skill] = audit("kiosk", site.options).skills
    assert skill.status == "partial"
    assert "the guard" in skill.problem and "--test-deployment" in skill.problem


def test_help_is_no_feature(tmp_path):
    def kiosk(text, state):
        if text.lower() == "help":
            return "This is a kiosk.", False, {}
        return "Welcome.", False, {"Buy now": "/buy", "Help": "Help"}

    with chat_server("rasa", tmp_path, kiosk) as site:
        [skill] = audit("kiosk", replace(site.options, max_turns=20)).skills
    assert skill.status == "partial"
    assert '1 of 1 requests ("Buy now")' in skill.problem
