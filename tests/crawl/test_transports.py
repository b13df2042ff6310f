"""Crawls of services, each on its local stand-in."""

import shutil

import pytest

from tests.support.bots import chat_server
from tests.support.crawls import FIRST_WAIT, listing
from tests.support.live import json_server
from tests.support.smapi import TOKEN, invocation, result, smapi_server
from tests.transports import contract

pytestmark = pytest.mark.process

QUICK = ("--no-fetch", "--max-turns", 2, "--fail-on", "never")
KEY = "k3y-not-for-the-database"


def endings(crawls):
    return {r.recording.skill.id: r.recording.status for r in crawls.reports()}


def test_smapi_stops_at_an_expired_token_and_goes_on_with_a_new_one(crawls):
    first, second = (f"amzn1.ask.skill.{number}" for number in (1, 2))
    rows = [listing(0, id=name, invocation_name="laterne") for name in (first, second, "no-id")]
    speech = {"type": "PlainText", "text": "Tschüss."}
    goodbye = {"version": "1.0", "response": {"outputSpeech": speech, "shouldEndSession": True}}

    def simulate(words, is_new):
        skill = amazon.requests[-1].path.split("/")[3]
        return result(invocation({"type": "LaunchRequest"}, goodbye, skill), caption="Tschüss.")

    def expire(words, is_new):
        if second in amazon.requests[-1].path:
            amazon.token, amazon.polls = f"{TOKEN}new", 0
        return simulate(words, is_new)

    with smapi_server(expire) as amazon:
        command = ("crawl", crawls.catalogue(rows), "--via", "smapi", "--url", amazon.url, *QUICK)
        crawls.env["ASK_ACCESS_TOKEN"] = TOKEN
        assert "status 401" in crawls.run(*command).stderr
        assert (crawls.status().state, endings(crawls)) == ("stopped", {first: "complete"})
        assert TOKEN not in crawls.everything_stored()

        amazon.simulate, crawls.env["ASK_ACCESS_TOKEN"] = simulate, amazon.token
        amazon.requests.clear()
        crawls.run(*command)
    assert endings(crawls) == {first: "complete", second: "complete", "no-id": "failed"}
    assert not any(first in request.path for request in amazon.requests)


def test_each_chatbot_has_its_own_address(crawls, tmp_path):
    def answer(request):
        return 200, [{"text": f"Hallo von {request.path.split('/')[1]}."}]

    with chat_server("rasa", tmp_path, answer=answer) as site:
        route = ("--via", "chat", "--api", "rasa", "--url", f"{site.url}/{{id}}/hook?key={KEY}")
        run = crawls.run("crawl", crawls.catalogue([listing(0), listing(1)]), *route, *QUICK)
    assert run.returncode == 0, run.stderr
    greetings = [report.recording.steps[0].turn.speech for report in crawls.reports()]
    assert greetings == ["Hallo von s0.", "Hallo von s1."]
    assert KEY not in crawls.everything_stored()


def test_an_endpoint_that_is_down_at_first_is_tried_again(crawls, tmp_path):
    skill = contract.write_counter(tmp_path / "skills")
    models = skill / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / "de-DE.json")  # so that no language model has to load
    shutil.copytree(skill, skill.with_name("other"), ignore=shutil.ignore_patterns("*.toml"))

    def answer(request):
        if not any(seen.path == "/other" for seen in site.requests):
            return 404, "Not deployed yet"
        return 200, contract.handler(request.json, None)

    with json_server(answer) as site:
        route = ("--via", "endpoint", "--url", f"{site.url}/{{id}}")
        run = crawls.run("crawl", "skills", *route, *QUICK)
    assert f"Trying again in {FIRST_WAIT} s" in run.stderr
    assert endings(crawls) == {contract.SKILL_ID: "complete", "other": "complete"}
    assert {r.recording.steps[0].turn.speech for r in crawls.reports()} == {contract.WELCOME}
