"""Which faults an invented reply may excuse."""

import pytest

from skillsleuth.emulator.hosts.crash import Crash
from skillsleuth.emulator.hosts.fire_and_forget import is_dropped_in_node, is_dropped_in_python
from skillsleuth.emulator.hosts.mistakes import MistakeFinder
from skillsleuth.model.scenario import Scenario
from tests.support.skills import intent, model, transport_for, write_skill

SKILL = """
import json, urllib.request

def stored(method, body=None):
    signed = "AWS4-HMAC-SHA256 Credential=A/20240101/us-east-1/s3/aws4_request"
    headers = {"Authorization": signed, "Content-Type": "text/plain"}
    url = "https://tales.s3.amazonaws.com/kept"
    return urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method)).read()

def get():
    return urllib.request.urlopen("https://tales.invalid/one").read()

def Shape(event):
    return say(int(get()))

def Dropped(event):
    urllib.request.urlopen("https://tales.invalid/visit", b"1")
    return say(1 / len(event["session"].get("attributes", "")))

def Slot(event):
    get()
    return say(event["request"]["intent"]["slots"]["hero"]["value"])

def Own(event):
    get()
    return say("Salt & pepper")

def Keep(event):
    stored("PUT", b"<" + get())
    return say("Kept.", True)

def Read(event):
    return say(int(stored("GET")))

def handler(event, context):
    return globals().get(name(event), lambda event: say("Bye.", True))(event)
"""


def test_it_excuses_only_what_it_may_have_caused(tmp_path):
    plain = map(intent, ["Shape", "Dropped", "Own", "Keep", "Read"])
    hero = intent("Slot", "slot", "slot {hero}", hero="AMAZON.FirstName")
    skill = write_skill(tmp_path, python=SKILL, interaction=model(*plain, hero))
    excused = {}
    with transport_for(skill) as transport:
        for dialogue in ("shape", "dropped", "slot", "own", "keep read"):
            device = transport.open(Scenario())
            turns = [device.say(f"ask paper lantern to {words}") for words in dialogue.split()]
            [fault] = turns[-1].faults
            excused[dialogue] = "invented reply" in fault.excuse

    assert [dialogue for dialogue in excused if excused[dialogue]] == ["shape", "keep read"]


@pytest.mark.parametrize(
    ("source", "is_own"),
    [
        ("  const week = { monday: { low: 2 } };\n  await ask();\n  say(week.friday.high);", True),
        ("  const city = Alexa.getSlotValue(envelope, 'city');\n  say(city.high);", True),
        ("  say(request.intent.slots.city.resolutions.high);", True),
        ("  const week = {};\n  week.friday = await ask();\n  say(week.friday.high);", False),
        ("  const week = {};\n  await fill(week);\n  say(week.friday.high);", False),
        ("  const week = { friday: reply.day };\n  say(week.friday.high);", False),
        ("  const week = { ...reply };\n  say(week.friday.high);", False),
        ("  const week = {};\n  say(week[reply.day].high);", False),
        ("  const week = {};\n  say(week.friday.high, reply.high);", False),
        ("const week = {};\nfunction f() {\n  say(week.friday.high);", False),
        ("  const week = {};\n}\nfunction f(\n) {\n  say(week.friday.high);", False),
        ("  say(reply.slots.city.high);", False),
        ("  say(reply[request.intent.slots.city.value].high);", False),
        ("  say(weeks.get(request.intent.slots.city.value).high);", False),
    ],
)
def test_no_reply_can_have_mended_a_slot_or_a_literal(tmp_path, source, is_own):
    lines = source.split("\n")
    message = "Cannot read properties of undefined (reading 'high')"
    crash = Crash("TypeError", message, False, lines, len(lines))

    assert (MistakeFinder(tmp_path).find(crash, in_package=False) is not None) is is_own


@pytest.mark.parametrize(
    ("is_dropped", "source", "expected"),
    [
        (is_dropped_in_node, "{\n await axios.post(url, { n: 1 });", True),
        (is_dropped_in_node, "{\n await fetch(url).catch(() => { failed = true; });", True),
        (is_dropped_in_node, "{\n await fetch(url).then(keep);", False),
        (is_dropped_in_node, "{\n await fetch(url).catch(log).then(keep);", False),
        (is_dropped_in_node, "{\n https.get(url, keep);", False),
        (is_dropped_in_node, "{ tale =\n await fetch(url);", False),
        (is_dropped_in_node, "{ return\n (await fetch(url)).json();", False),
        (is_dropped_in_python, "\nrequests.post(url, json=dict(n=1))", True),
        (is_dropped_in_python, "\nqueue.put(requests.get(url))", False),
        (is_dropped_in_python, "\ntale = requests.get(url)", False),
    ],
)
def test_it_takes_proof_that_a_reply_is_dropped(is_dropped, source, expected):
    assert is_dropped(source, 2) is expected


@pytest.mark.parametrize(
    ("error", "source", "is_misspelt"),
    [
        ("ReferenceError", "await get(`/tides?port=${place}&days=2`);\nsay(port);", True),
        ("ReferenceError", "trip.port = reply.port;\nsay(port);", True),
        ("ReferenceError", "if (reply.ok) port = reply.port;\nsay(port);", False),
        ("ReferenceError", "global.port = reply.port;\nsay(port);", False),
        ("NameError", "get(f'/tides?port={place}')\nsay(port, end=True)", True),
        ("NameError", "get(\n    port=place,\n)\nif port in reply: pass", True),
        ("NameError", "if reply:\n    port, depth = reply\nsay(port)", False),
        ("NameError", "if reply: port: str = reply\nsay(port)", False),
        ("NameError", "for n, port in reply: pass\nsay(port)", False),
    ],
)
def test_an_unknown_name_is_misspelt_unless_a_skipped_step_sets_it(
    tmp_path, error, source, is_misspelt
):
    lines = source.split("\n")
    message = "name 'port' is not defined" if error == "NameError" else "port is not defined"
    crash = Crash(error, message, False, lines, len(lines))

    assert (MistakeFinder(tmp_path).find(crash, in_package=False) is not None) is is_misspelt
