import socket

import httpx
import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.web.simulator.app import Simulator
from tests.support.console import STORY_TIME, browsing, in_page, simulating
from tests.support.skills import OPEN, write_skill

HOSTILE = '</pre><img src=x onerror="window.hacked = 1"><script>window.hacked = 1</script>'
CODE = f"""
def lambda_handler(event, context):
    print({HOSTILE!r})
    speech = {{"type": "PlainText", "text": {HOSTILE!r}}}
    card = {{"type": "Standard", "title": "Tale", "text": {HOSTILE!r},
            "image": {{"largeImageUrl": "https://example.com/a/page.html"}}}}
    response = {{"outputSpeech": speech, "reprompt": {{"outputSpeech": speech}}, "card": card}}
    return {{"version": "1.0", "response": response | {{"shouldEndSession": False}}}}
"""


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    files = {"skillsleuth.toml": 'assets = "assets"', "assets/page.html": HOSTILE}
    with simulating(write_skill(tmp_path_factory.mktemp("s"), python=CODE, files=files)) as served:
        yield served


@pytest.fixture
def client(simulator):
    with httpx.Client(base_url=simulator.url.removesuffix("/console"), trust_env=False) as client:
        client.post("/new-user")
        yield client


@pytest.mark.browser
def test_a_skills_text_stays_text(simulator):
    with browsing(simulator.url, driver="selenium") as page:
        page.load()
        reply = page.send(OPEN)
        assert (reply.speeches[-1].text, reply.cards) == (HOSTILE, ("Tale", HOSTILE))
        assert in_page(page, "[document.images.length, document.scripts.length]") == [1, 1]
        assert in_page(page, "window.hacked") is None
        assert in_page(page, "document.getElementById('session').textContent") == "session open"
        assert "outputSpeech" in in_page(page, "document.getElementById('responses').textContent")


def test_a_skills_file_is_never_served_as_a_page(client):
    events = client.post("/say", json={"words": OPEN}).json()["events"]
    (url,) = next(event["card"]["images"] for event in events if "card" in event)
    file = client.get(url)
    assert (file.text, file.headers["content-type"]) == (HOSTILE, "application/octet-stream")
    assert file.headers["x-content-type-options"] == "nosniff"
    assert client.get("/media/0123456789abcdef/page.html").status_code == 404


def test_other_sites_are_refused(client):
    assert client.get("/console", headers={"Host": "example.com"}).status_code == 400
    elsewhere = {"Origin": "https://example.com"}
    assert client.post("/say", json={"words": OPEN}, headers=elsewhere).status_code == 403


@pytest.mark.parametrize("body", [[], {}, {"words": 1}, {"words": " "}, {"words": "a" * 1001}])
def test_bad_words_are_refused(client, body):
    assert client.post("/say", json=body).status_code == 400


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = Simulator([]).server(taken.getsockname()[1])
        with pytest.raises(InputError, match=r"--port \d+: address already in use"), server:
            pass


def test_two_skills_cannot_share_a_name():
    with pytest.raises(InputError, match="also invoked as"), simulating(STORY_TIME, STORY_TIME):
        pass
