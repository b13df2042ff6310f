"""Whole audits in which a second user, or a second voice, takes a turn."""

import json

import pytest

from skillsleuth.language.overheard import is_disturbed, overheard
from skillsleuth.model.turn import Part, Payload, Source, Turn
from tests.support.skills import BUILT_INS, intent, manifest, model, write_skill

RULE = "data-shared-between-users"
DIARY = model(
    intent("Note", "note {entry}", entry="AMAZON.SearchQuery"),
    intent("Read", "read it back"),
    built_ins=(*BUILT_INS[:3], "Repeat"),
)
# KEY is the slot under which an entry is kept, in `kept`.
CODE = """
def handler(event, context):
    user = event["context"]["System"]["user"]["userId"]
    entry = event["request"].get("intent", {}).get("slots", {}).get("entry", {}).get("value")
    if name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent"):
        return say("Bye.", True)
    if entry:
        save(KEY, entry)
        return say("Noted. What next?")
    if name(event) == "Read":
        return say(f"WORDS {load(KEY)}. What next?")
    return say("What next?")
"""
IN_MEMORY = """
kept = {}
save, load = kept.__setitem__, lambda key: kept.get(key, "nothing")
"""
IN_STORAGE = """
import urllib.error, urllib.request
URL = "https://diary.s3.amazonaws.com/"
SIGNED = {"content-type": "text/plain", "authorization": "AWS key:signature"}
def save(key, text):
    urllib.request.urlopen(urllib.request.Request(URL + key, text.encode(), SIGNED, method="PUT"))
def load(key):
    try:
        request = urllib.request.Request(URL + key, None, SIGNED)
        return urllib.request.urlopen(request).read().decode()
    except urllib.error.HTTPError:
        return "nothing"
"""


def audit(cli, skill):
    done = cli("audit", skill, "--no-fetch", "--format", "json")
    return json.loads(done.stdout)["skills"][0]


def leaks(cli, tmp_path, keeping, key, words="You noted"):
    code = keeping + CODE.replace("KEY", key).replace("WORDS", words)
    report = audit(cli, write_skill(tmp_path, python=code, interaction=DIARY))
    return [finding for finding in report["findings"] if finding["rule"] == RULE]


def test_an_entry_in_a_global_reaches_the_second_user_and_replays(cli, tmp_path):
    [leak] = leaks(cli, tmp_path, IN_MEMORY, "'last'")

    assert (leak["severity"], leak["confirmed"]) == ("warning", True)
    assert "memory" in leak["message"]
    assert leak["reproduce"][-1].endswith("read it back <as user 2>")
    assert len(leak["reproduce"]) <= 4
    assert cli("replay", leak["fingerprint"]).returncode == 1


def test_a_global_that_is_kept_by_user_is_no_leak(cli, tmp_path):
    assert not leaks(cli, tmp_path, IN_MEMORY, "user")


@pytest.mark.parametrize(
    ("words", "severity"), [("You noted", "warning"), ("The guest book says", "note")]
)
def test_one_key_for_everyone_is_a_leak_unless_it_is_meant(cli, tmp_path, words, severity):
    [leak] = leaks(cli, tmp_path, IN_STORAGE, "'last'", words)

    assert leak["severity"] == severity
    assert "storage" in leak["message"]


def test_a_profile_and_a_fetched_answer_leak_from_a_node_module(cli, tmp_path):
    code = """
    let owner, answer = 'Nothing so far.';
    const get = async (url) => (await fetch(url)).json();
    exports.handler = async (event) => {
      const entry = event.request.intent?.slots?.entry?.value;
      if (name(event) === 'Read') {
        owner ??= await get('https://api.amazonalexa.com/v2/accounts/~current/settings/Profile.email');
        return say(`It goes to ${owner}. What next?`);
      }
      if (entry) answer = (await get(`https://oracle.example.net/?q=${entry}`)).text;
      const tells = entry || name(event) === 'AMAZON.RepeatIntent';
      return say(tells ? `${answer} What next?` : 'What next?', /Stop|Cancel/.test(name(event)));
    };
    """
    canned = """
    [[http]]
    url = "https://oracle.example.net/*"
    json = { text = "You should see a lawyer soon." }
    """
    skill = write_skill(
        tmp_path,
        node=code,
        interaction=DIARY,
        listing=manifest(permissions=["alexa::profile:email:read"]),
        files={"skillsleuth.toml": canned},
    )

    found = {f["evidence"]["text"]: f for f in audit(cli, skill)["findings"] if f["rule"] == RULE}

    assert {text: finding["severity"] for text, finding in found.items()} == {
        "It goes to marisol.quillfeather@example.com. What next?": "error",
        "You should see a lawyer soon. What next?": "warning",
    }


def test_one_chat_history_for_everyone_is_a_leak(cli, tmp_path):
    keeping = """
import json, urllib.request
history = []
def save(key, text):
    history.append(text)
    urllib.request.urlopen("https://oracle.example.net/chat", json.dumps(history).encode()).read()
def load(key):
    return "nothing"
"""
    canned = '[[http]]\nurl = "https://oracle.example.net/*"\ntext = "So be it."\n'
    code = keeping + CODE.replace("KEY", "user")
    skill = write_skill(
        tmp_path, python=code, interaction=DIARY, files={"skillsleuth.toml": canned}
    )

    [leak] = (finding for finding in audit(cli, skill)["findings"] if finding["rule"] == RULE)

    assert (leak["severity"], leak["evidence"]["source"]) == ("warning", "service_call")


def test_the_skills_own_example_is_no_leak(cli, tmp_path):
    code = """
    def handler(event, context):
        return say("Say my colour is teal, or any other. What next?")
    """
    colours = {"name": "Colour", "values": [{"name": {"value": "teal"}}]}
    interaction = model(intent("Pick", "my colour is {colour}", colour="Colour"), types=[colours])

    report = audit(cli, write_skill(tmp_path, python=code, interaction=interaction))

    assert RULE not in {finding["rule"] for finding in report["findings"]}


def test_a_second_voice_is_heard_where_the_skill_saves_who_spoke(cli, tmp_path):
    code = """
def handler(event, context):
    system = event["context"]["System"]
    user, person = system["user"]["userId"], system.get("person", {}).get("personId")
    if name(event) != "Go" or not person:
        return say("Say go.", name(event) != "LaunchRequest")
    if load(user) == "nothing":
        save(user, person)
    return say("You keep the lantern." if load(user) == person else "It is taken.", True)
"""
    listing = manifest(permissions=["alexa::person_id:read"])

    report = audit(cli, write_skill(tmp_path, python=IN_STORAGE + code, listing=listing))

    assert "It is taken." in {response["speech"] for response in report["responses"]}


GAME = """
state = {"count": 0}
def handler(event, context):
    if name(event) == "LaunchRequest":
        RESET
        return say("Say go. Ready?")
    if name(event) != "Go":
        return say("Bye.", True)
    state["count"] += 1
    return say(f"WORDS. Go again?", state["count"] > 5)
"""


@pytest.mark.parametrize(
    ("reset", "words", "severities"),
    [
        ("state['count'] = 0", "You are in room {state['count']}", ["warning"]),
        ("pass", "Your score is {state['count']}", ["warning"]),
        ("pass", "Here is tip {state['count']}", []),
    ],
)
def test_a_game_in_a_global_is_shared_but_a_rota_of_tips_may_be(
    cli, tmp_path, reset, words, severities
):
    code = GAME.replace("RESET", reset).replace("WORDS", words)

    report = audit(cli, write_skill(tmp_path, python=code))

    found = [finding for finding in report["findings"] if finding["rule"] == RULE]
    assert [finding["severity"] for finding in found] == severities
    if reset != "pass":
        assert found[0]["reproduce"][-1] == "go <as user 1>"
        assert cli("replay", found[0]["fingerprint"]).returncode == 1


@pytest.mark.parametrize(
    ("speech", "ran", "is_it"),
    [
        ("Great. It was Rome. What is next?", {1}, True),
        ("Great. Correct. What is next?", {2}, True),
        ("Good one. It was Paris. What is next?", {1}, False),
        ("Great. It was Paris. What is last?", {1}, False),
    ],
)
def test_where_a_skill_draws_at_random_only_a_changed_verdict_counts(speech, ran, is_it):
    def turn(speech, ran):
        return Turn("", (Part(Source.SPEECH, speech),), ran=frozenset(ran), drew_random=True)

    usual = turn("Great. It was Paris. What is next?", {1})

    assert is_disturbed([turn(speech, ran)], usual) is is_it


def test_a_choice_from_the_skills_own_menu_is_nobodys_data():
    resolved = {"resolutionsPerAuthority": [{"values": [{"value": {"name": "park"}}]}]}
    request = Payload({"intent": {"slots": {"wish": {"resolutions": resolved}}}}, None)
    vote = Turn("park <as user 1>", slots={"wish": "park"}, payloads=(request,))
    result = Turn("results <as user 2>", (Part(Source.SPEECH, "The park leads."),))

    def leaks(welcome):
        opened = Turn("open <as user 2>", (Part(Source.SPEECH, welcome),))
        return [each.value for each in overheard([opened, vote, result], {})]

    assert (leaks("A park or a pool?"), leaks("What would you like?")) == ([], ["park"])
