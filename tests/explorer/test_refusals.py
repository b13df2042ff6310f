"""An intent counts as reached only once it has done more than refuse."""

import pytest

from skillsleuth import AuditOptions, audit
from tests.support.skills import intent, manifest, model, write_skill

pytestmark = pytest.mark.models

CLUB = """
import socket

def handler(event, context):
    asked = name(event)
    if asked in ("AMAZON.StopIntent", "AMAZON.CancelIntent"):
        return say("Bye.", end=True)
    if asked == "Hours":
        return say("The club opens at nine.", end=True)
    if asked == "Prices":
        return say("A court costs four pounds.", end=True)
    if asked == "Book":
%s
    return say("Ask for hours, prices or a court. What would you like?")
"""
LOCKED = """
        if not event.get("member"):
            return say("Mitglieder zuerst.", end=True)
        court = len(event)
        words = f"Court {court} is yours."
        return say(words, end=True)
"""
BEHIND_A_SOCKET = """
        try:
            court = socket.create_connection(("courts.example", 5432)).recv(1)
        except OSError:
            return say("Sorry, the diary is unavailable.", end=True)
        return say(f"Court {court} is yours.", end=True)
"""
# Yes and no get the answer that nonsense gets.
REFUSED = ("AMAZON.NoIntent", "AMAZON.YesIntent", "Book")
ALL = (intent("Book", "book a court"), intent("Hours", "hours"), intent("Prices", "prices"))


def audited(folder, booking, intents=ALL, example="hours"):
    interaction, listing = model(*intents), manifest()
    name = interaction["interactionModel"]["languageModel"]["invocationName"]
    locale = listing["manifest"]["publishingInformation"]["locales"]["en-US"]
    locale["examplePhrases"] = [f"Alexa, ask {name} to {example}"]
    skill = write_skill(folder, python=CLUB % booking, interaction=interaction, listing=listing)
    return audit(skill, AuditOptions(offline=True, max_turns=45)).skills[0]


@pytest.mark.parametrize("booking", [LOCKED, "        raise ValueError(asked)"])
def test_an_intent_that_only_turns_back_or_fails_is_not_reached(tmp_path, booking):
    skill = audited(tmp_path, booking)
    assert skill.coverage.intents_refused == REFUSED
    assert "Book" not in skill.coverage.intents_reached and skill.status == "complete"


def test_an_apology_that_is_all_that_a_handler_has_is_its_answer(tmp_path):
    skill = audited(tmp_path, '        return say("Sorry, we take no bookings.", end=True)')
    assert "Book" in skill.coverage.intents_reached


def test_a_skill_that_only_ever_refuses_does_not_pass(tmp_path):
    skill = audited(tmp_path, LOCKED, ALL[:1], "book a court")
    assert skill.status == "partial" and "Mitglieder zuerst" in skill.problem


@pytest.mark.parametrize(
    ("example", "status"), [("hours", "complete"), ("book a court", "partial")]
)
def test_one_feature_behind_a_gap_is_a_core_one_if_it_is_advertised(tmp_path, example, status):
    skill = audited(tmp_path, BEHIND_A_SOCKET, example=example)
    assert (skill.status, skill.coverage.intents_refused) == (status, REFUSED)


@pytest.mark.node
def test_the_handlers_that_follow_one_in_a_table_are_not_the_rest_of_it(tmp_path):
    source = """
        const handlers = {
          Book() {
            if (this.isShut) return say('We are shut.', true);
            return say('Court two is yours.', true);
          },
          Rain() {
            const roof = 'closed', words = `The roof is ${roof}.`;
            console.log(words);
            return say(words, true);
          },
        };
        exports.handler = async (event) => handlers[name(event)]?.() ?? say('Bye.', true);
    """
    skill = write_skill(tmp_path, node=source, interaction=model(ALL[0]))
    skill = audit(skill, AuditOptions(offline=True, max_turns=20)).skills[0]
    assert "Book" in skill.coverage.intents_reached and skill.status == "complete"


def test_one_feature_behind_a_gap_is_a_core_one_if_most_of_the_code_is_there(tmp_path):
    booking = BEHIND_A_SOCKET.replace('return say(f"Court {court} is yours.", end=True)', "book()")
    work = "".join(f"    print({number})\n" for number in range(25))
    skill = audited(tmp_path, f"{booking}    return say('Hours?')\ndef book():\n{work}")
    assert skill.status == "partial" and "most of its code" in skill.problem


def test_a_launch_that_ends_the_session_behind_a_gap_is_a_core_feature(tmp_path):
    launch = '        return say("Ring the desk.", end=True)\n    if asked == "LaunchRequest":'
    skill = audited(tmp_path, launch + BEHIND_A_SOCKET)
    assert skill.status == "partial" and "its launch" in skill.problem


@pytest.mark.parametrize(
    ("test", "status"), [("data['free']", "complete"), ("hash(str(data)) == 7", "partial")]
)
def test_invented_replies_that_only_ever_find_nothing_do_not_pass(tmp_path, test, status):
    booking = f"""
        import json, urllib.request
        try:
            data = json.load(urllib.request.urlopen("https://courts.example/free"))
        except OSError:
            return say("Sorry, the diary is unavailable.", end=True)
        if {test}:
            return say("A court is free.", end=True)
        return say("Every court is taken.", end=True)
    """
    assert audited(tmp_path, booking, ALL[:1], "book a court").status == status


def test_a_first_reply_that_fits_does_not_make_up_for_a_second_that_never_does(tmp_path):
    booking = """
        import json, urllib.request, zlib
        if not json.load(urllib.request.urlopen("https://courts.example/clubs"))["clubs"]:
            return say("That club is new to me.", end=True)
        plan = zlib.decompress(urllib.request.urlopen("https://courts.example/plan").read())
        return say(f"Take court {plan[0]}.", end=True)
    """
    assert audited(tmp_path, booking, ALL[:1], "book a court").status == "partial"


def test_an_answer_that_an_outage_does_not_change_was_heard_if_all_its_code_ran(tmp_path):
    booking = """
        import urllib.request
        try:
            print(urllib.request.urlopen("https://courts.example/seen").read())
        except OSError:
            print("not counted")
        return say("Court two is yours.", end=True)
    """
    assert audited(tmp_path, booking, ALL[:1], "book a court").status == "complete"


def test_a_feature_that_answers_once_an_account_is_linked_was_heard(tmp_path):
    booking = """
        if not event["context"]["System"]["user"].get("accessToken"):
            return say("Members only.", end=True, card={"type": "LinkAccount"})
        return say("Court two is yours.", end=True)
    """
    assert audited(tmp_path, booking, ALL[:1], "book a court").status == "complete"
