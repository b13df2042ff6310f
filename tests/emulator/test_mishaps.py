"""What is done to a back end's replies, and what is let out to a real one."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.emulator.backend import HttpReply
from skillsleuth.emulator.services.mishaps import befallen
from skillsleuth.model import limits
from skillsleuth.model.action import Twisted
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.twist import Mishap
from tests.support.live import json_server
from tests.support.skills import (
    intent,
    manifest,
    model,
    talk,
    transport_for,
    write_skill,
)

BOOK = {
    "id": "a7",
    "seen": "Mon, 01 Jan 2024 10:00:00 GMT",
    "link": "https://books.example/a7",
    "title": "Salt Roads",
    "blurb": "A walk along the old roads.",
}
FEED = "<rss><title>News</title><item><p>Rain is due by noon.</p></item><item/><item>2</item></rss>"


def after(mishap, body):
    text = body if isinstance(body, str) else json.dumps(body)
    return befallen(HttpReply(200, body=text.encode()), mishap, invented=False).body.decode()


@pytest.mark.parametrize(
    ("mishap", "changed"),
    [
        (Mishap.AMPERSAND, {"title", "blurb"}),
        (Mishap.MARKDOWN, {"blurb"}),
        (Mishap.LONG, {"blurb"}),
    ],
)
def test_odd_text_goes_only_where_it_might_be(mishap, changed):
    [book] = json.loads(after(mishap, [BOOK]))
    assert {name for name in BOOK if book[name] != BOOK[name]} == changed


def test_a_feed_stays_well_formed():
    assert "&" in ElementTree.fromstring(after(Mishap.AMPERSAND, FEED)).findtext("item/p")
    assert after(Mishap.EMPTY, FEED) == "<rss><title>News</title></rss>"


@pytest.mark.parametrize(
    ("reply", "emptied"),
    [
        ({"ok": 1, "d": {"total": 1, "books": [BOOK]}}, {"ok": 1, "d": {"total": 0, "books": []}}),
        ([BOOK], []),
        (BOOK, {}),
    ],
)
def test_an_empty_reply_keeps_its_frame(reply, emptied):
    assert json.loads(after(Mishap.EMPTY, reply)) == emptied


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.binary() | st.text('[]{}":, <>/\\ud8itemab.').map(str.encode), st.sampled_from(Mishap))
def test_any_body_can_befall_any_mishap(body, mishap):
    reply = befallen(HttpReply(200, body=body), mishap, invented=False)
    assert (reply is None) == (mishap is Mishap.DOWN)


CALLER = """
    import json, os, urllib.error, urllib.request
    kept = []
    def call(url, data=None):
        try:
            return json.load(urllib.request.urlopen(url, data))["text"]
        except urllib.error.URLError:
            return "no luck"
    def handler(event, context):
        if name(event) == "Zone":
            return say(call("https://api.amazonalexa.com/v9/zone"), True)
        if name(event) == "Keep":
            kept.append(kept[0] if kept else call(os.environ["URL"] + "/kept"))
            return say(kept[0], True)
        if name(event) == "Count":
            return say(" ".join(call(f"{os.environ['URL']}/{n}") for n in range(4)), True)
        return say(call(os.environ["URL"] + "/order", b"one lantern"), True)
"""
INTENTS = model(*map(intent, ["Zone", "Keep", "Count"]))


@pytest.fixture
def site():
    with json_server(lambda request: (200, {"text": "fine"})) as running:
        yield running


def test_a_mishap_spares_alexa_and_does_not_outlast_a_snapshot(tmp_path):
    files = {"skillsleuth.toml": '[[http]]\nurl = "*"\njson = { text = "fine" }'}
    skill = write_skill(tmp_path, python=CALLER, interaction=INTENTS, files=files)
    with transport_for(skill, env={"URL": "https://shop.invalid"}) as transport:
        device = transport.open(Scenario())
        start = device.snapshot()
        said = (f"ask paper lantern to {words}" for words in ("zone", "keep"))
        heard = [device.say(Twisted(words, (Mishap.DOWN,))).speech for words in said]
        device.restore(start)
        heard.append(device.say("ask paper lantern to keep").speech)
    assert heard == ["fine", "no luck", "fine"]


def test_a_mishap_lets_nothing_out(tmp_path, site):
    skill = write_skill(tmp_path, python=CALLER, interaction=INTENTS)
    keep = Twisted("ask paper lantern to keep", (Mishap.EMPTY,))
    [turn] = talk(skill, keep, env={"URL": site.url}, allow=[site.host])
    assert (turn.speech, site.requests) == ("no luck", [])


RELAY = """
    import json, os, urllib.parse, urllib.request
    def call(url, data=None):
        return json.load(urllib.request.urlopen(url, data))["title"]
    def handler(event, context):
        site = os.environ["URL"]
        if name(event) == "Count":
            asks = [None, None, b"{}", None]
            return say(" ".join(call(site + "/state", data) for data in asks), True)
        title = call("https://books.invalid/first")
        call(site + "/find?q=" + urllib.parse.quote_plus(title))
        call(site + "/order", b"{}")
        return say(call(site + "/hours"), True)
"""


def test_only_a_read_without_our_text_goes_out_after_an_invented_reply(tmp_path):
    skill = write_skill(tmp_path, python=RELAY, interaction=INTENTS)
    with json_server(lambda request: (200, {"title": "real"})) as site:
        [turn] = talk(skill, "ask paper lantern to keep", env={"URL": site.url}, allow=[site.host])
    assert (turn.speech, [request.path for request in site.requests]) == ("real", ["/hours"])


def test_a_poll_and_a_read_after_a_write_get_new_replies_and_a_replay_the_same(tmp_path):
    skill, numbers = write_skill(tmp_path, python=RELAY, interaction=INTENTS), iter("12345678")
    with json_server(lambda request: (200, {"title": next(numbers)})) as site:
        said = ["ask paper lantern to count"] * 2
        turns = talk(skill, *said, env={"URL": site.url}, allow=[site.host])
    assert [turn.speech for turn in turns] == ["1 2 3 4"] * 2


def test_a_request_goes_out_once_in_all_locales_and_none_past_the_limit(
    cli, tmp_path, site, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_REAL_CALLS", 4)
    files = {"skill-package/interactionModels/custom/en-GB.json": INTENTS}
    listing = manifest(locales=("en-US", "en-GB"))
    source = CALLER.replace('b"one lantern"', "b'{}'")
    skill = write_skill(tmp_path, python=source, interaction=INTENTS, listing=listing, files=files)
    flags = "--env", f"URL={site.url}", "--allow-host", site.host, "--max-turns", "60"
    result = cli("audit", skill, *flags, "--no-fetch", "--format", "json")

    reports = json.loads(result.stdout)["skills"]
    paths = [request.path for request in site.requests]
    assert len(paths) == len(set(paths)) == 4 and "/order" in paths
    assert [{"fine"} <= {r["speech"] for r in each["responses"]} for each in reports] == [True] * 2
    notices = " ".join(reports[0]["notices"])
    assert "limit of 4 real calls" in notices and f"Blocked calls to {site.url}" not in notices
