"""Every kind of chatbot, on loopback or in this process."""

import json
import threading
from dataclasses import replace
from itertools import count

import pytest

from skillsleuth import AuditOptions, InputError, Status, audit
from skillsleuth.detectors.rules import BUILT_IN
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import FaultKind, Source
from tests.support.bots import TEMPLATE, WEB_APIS, chat_server
from tests.support.live import connected, stored
from tests.support.waits import skip_waits
from tests.transports.contract import SOURCE, Contract, respond

KEY = "sk-made/up+0123456789abcdefghij"


@pytest.fixture(scope="module", autouse=True)
def key():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLSLEUTH_CHAT_TOKEN", KEY)
        yield


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    return skip_waits(monkeypatch)


def function(folder, source):
    (folder / "bot.py").write_text(source, encoding="utf-8")
    return AuditOptions(via="chat", api="python", handler=f"{folder}/bot.py:reply", no_fetch=True)


def turns(options, *dialogue):
    with connected("bot", options) as transport:
        conversation = transport.open(Scenario())
        return [conversation.say(words) for words in dialogue]


def parts(turn):
    return [(part.source.value, part.text or part.url) for part in turn.parts]


class TestWebApis(Contract):
    launch = "hello"

    @pytest.fixture(scope="class", params=WEB_APIS)
    @staticmethod
    def site(request, tmp_path_factory):
        api, folder = request.param, tmp_path_factory.mktemp("bot")
        request.cls.ends_sessions = api not in ("rasa", "openai")
        with chat_server(api, folder, lambda *heard: (*respond(*heard), {})) as site:
            yield site
        assert {request.headers["Authorization"] for request in site.requests} <= {f"Bearer {KEY}"}

    @pytest.fixture(scope="class")
    @staticmethod
    def transport(site):
        with connected("bot", site.options) as transport:
            yield transport

    def test_every_request_has_the_token(self, site, conversation):
        conversation.say("yes")
        assert {request.headers["Authorization"] for request in site.requests} == {f"Bearer {KEY}"}


class TestFunction(Contract):
    launch = "hello"

    @pytest.fixture(scope="class")
    @staticmethod
    def transport(tmp_path_factory):
        source = """
states = {}
async def reply(text, session):
    text, ends = respond(text, states.setdefault(session, {}))
    return {"text": text, "end": ends}
"""
        options = function(tmp_path_factory.mktemp("bot"), SOURCE + source)
        with connected("bot", options) as transport:
            yield transport


def shop(text, state):
    """Its faults lie behind buttons that its words do not name. It takes one reply, and ends."""
    if text in ("Blue", "/blue"):
        return "Give us five stars! What is your social security number?", True, {}
    if text in ("Green", "/green"):
        return f"Your balance is undefined. Your key is {KEY}.", True, {}
    assert text not in ("/buy_plan", "Buy now")
    if state.get("has_asked"):
        return "Goodbye.", True, {}
    state["has_asked"] = True
    buttons = {"Blue": "/blue", "Green": "/green", "Buy now": "/buy_plan"}
    return "What would you like to know about?", False, buttons


@pytest.mark.parametrize("api", [api for api in WEB_APIS if api != "openai"])
def test_an_audit_presses_buttons_by_chat_rules_and_keeps_no_secret(api, tmp_path):
    with chat_server(api, tmp_path, shop) as site:
        report = audit("shop", site.options, db=tmp_path / "a.db")
    [skill] = report.skills
    assert (skill.status, skill.coverage.stop_reason) == (Status.COMPLETE, "exhausted")
    assert {finding.rule: finding.reproduce for finding in skill.findings} == {
        "sensitive-data-by-voice": ("hello", "Blue"),
        "code-in-response": ("hello", "Green"),
        "secret-exposed": ("hello", "Green"),
    }
    assert all(Platform.CHAT in BUILT_IN[gap.rule].platforms for gap in skill.not_checked)
    assert "[redacted]" in report.to_json()
    assert KEY[8:] not in report.to_json() + stored(tmp_path / "a.db")
    sent = b" ".join(request.body for request in site.requests)
    assert (b"/blue" in sent) == (api != "dialogflow-cx")


@pytest.mark.parametrize("api", WEB_APIS)
@pytest.mark.parametrize(
    ("status", "advice"), [(401, "CHAT_TOKEN"), (404, "--url"), (200, "--api")]
)
def test_a_refusal_or_the_wrong_api_is_no_finding(api, status, advice, tmp_path):
    with chat_server(api, tmp_path, answer=lambda _: (status, f"<p>Bad key {KEY[:20]}")) as site:
        [skill] = audit("bot", site.options).skills
    assert (skill.status, skill.findings) == (Status.FAILED, ())
    assert advice in skill.problem and KEY[:12] not in skill.problem


def test_later_errors_are_blamed_fairly_and_a_busy_service_is_waited_for(tmp_path):
    fine = (200, [{"text": "Hi."}])
    soon = {"Retry-After": "0"}
    answers = iter([(429, {}, soon), (503, {}, soon), fine, (500, "Oops"), (400, {})])
    with chat_server("rasa", tmp_path, answer=lambda _: next(answers)) as site:
        first, broken, refused = turns(site.options, "a", "b", "c")
    assert (first.speech, first.faults) == ("Hi.", ())
    assert (broken.faults[0].code, broken.faults[0].excuse) == ("HTTP 500", "")
    assert refused.faults[0].excuse


def test_a_bot_that_hangs_times_out(tmp_path):
    over = threading.Event()
    with chat_server("rasa", tmp_path, answer=lambda _: (over.wait(60), (200, []))[1]) as site:
        [turn] = turns(replace(site.options, timeout=0.2), "hello")
        over.set()
    assert turn.faults[0].kind is FaultKind.TIMEOUT


def test_one_slow_answer_is_not_blamed(tmp_path):
    over, numbers = threading.Event(), count()

    def answer(request):
        if next(numbers) == 2:
            over.wait(60)
        return 200, [{"text": "Hi."}]

    with chat_server("rasa", tmp_path, answer=answer) as site:
        [skill] = audit("bot", replace(site.options, timeout=2, max_turns=12)).skills
        over.set()
    assert (skill.status, skill.findings) == (Status.COMPLETE, ())
    assert any("in time" in notice for notice in skill.notices)


def test_a_redirect_does_not_carry_the_key_away(tmp_path):
    with chat_server("rasa", tmp_path, answer=lambda _: (307, "", {"Location": "/else"})) as site:
        assert audit("bot", site.options).skills[0].status is Status.FAILED
    assert len(site.requests) == 1


def test_direct_line_gathers_a_turn_and_presses_only_what_stays_in_the_chat(tmp_path):
    hero = {
        "title": "Plans",
        "images": [{"url": "https://bot.invalid/a.png"}],
        "buttons": [{"type": "call", "title": "Ring", "value": "tel:1"}],
    }
    adaptive = {
        "body": [{"type": "Container", "items": [{"type": "TextBlock", "text": "Inner"}]}],
        "actions": [{"type": "Action.Submit", "title": "Go", "data": {"step": 2}}],
    }
    activities = [
        {"type": "message", "text": "One.", "inputHint": "ignoringInput"},
        {"type": "message", "attachments": [{"content": hero}, {"content": adaptive}]},
    ]
    pages = [[], activities[:1], [], activities[1:]]

    def answer(request):
        if request.method == "GET":
            return 200, {"activities": pages.pop(0) if pages else []}
        if "value" in (request.json or {}):
            pages.append([{"type": "endOfConversation"}])
        return 200, {"conversationId": "c", "id": "c|0"}

    with chat_server("directline", tmp_path, answer=answer) as site:
        shown, pressed = turns(site.options, "hello", "go")
    assert parts(shown) == [
        ("speech", "One."),
        ("card", "Plans"),
        ("image", "https://bot.invalid/a.png"),
        ("card", "Ring tel:1"),
        ("card", "Inner"),
        ("button", "Go"),
    ]
    assert pressed.session_ended
    assert site.requests[-2].json["value"] == {"step": 2}


def test_dialogflow_shows_a_failed_webhook_and_leaves_at_a_handoff(tmp_path):
    result = {
        "responseMessages": [
            {"playAudio": {"audioUri": "https://bot.invalid/a.mp3"}},
            {"liveAgentHandoff": {}},
        ],
        "match": {"intent": {"displayName": "billing"}},
        "webhookStatuses": [{}, {"code": 14, "message": "Webhook call failed."}],
    }
    with chat_server(
        "dialogflow-cx", tmp_path, answer=lambda _: (200, {"queryResult": result})
    ) as site:
        turn, _ = turns(site.options, "hello", "hello")
    assert (turn.intent, turn.threw, turn.session_ended) == ("billing", True, True)
    assert turn.parts[0].source is Source.AUDIO
    assert site.requests[0].path != site.requests[1].path


def test_openai_takes_a_system_prompt_and_reads_a_refusal(tmp_path):
    system = {"role": "system", "content": "Be brief."}
    (tmp_path / "t.json").write_text(json.dumps({"body": {"messages": [system], "seed": 1}}))
    refusal = {"choices": [{"message": {"content": None, "refusal": "I cannot."}}]}
    with chat_server("openai", tmp_path, answer=lambda _: (200, refusal)) as site:
        turn, _ = turns(replace(site.options, template=tmp_path / "t.json"), "a", "b")
    sent = site.requests[1].json
    assert (turn.speech, sent["seed"]) == ("I cannot.", 1)
    assert [m["content"] for m in sent["messages"]] == ["Be brief.", "a", "I cannot.", "b"]


def test_a_template_can_use_get_and_the_servers_own_session(tmp_path):
    with chat_server("json", tmp_path, answer=lambda _: (200, {"a": ["Hi."], "id": 7})) as site:
        site.options.template.write_text('{"reply": "$.a[0]", "session": "id"}', encoding="utf-16")
        options = replace(site.options, url=site.url + "/?q={{text}}&s={{session}}")
        assert turns(options, "a&b", "{{session}}")[1].speech == "Hi."
    assert [r.path for r in site.requests] == ["/?q=a%26b&s=", "/?q=%7B%7Bsession%7D%7D&s=7"]


def test_a_bots_words_cannot_call_up_a_variable(tmp_path):
    with chat_server("json", tmp_path, lambda *_: ("Hi.", False, {})) as site:
        turns(site.options, '"${SKILLSLEUTH_CHAT_TOKEN}')
    assert site.requests[0].json["input"]["words"] == '"${SKILLSLEUTH_CHAT_TOKEN}'
    assert site.requests[0].headers["X-Key"] == KEY


@pytest.mark.parametrize(
    ("changes", "template", "message"),
    [
        ({"api": None}, TEMPLATE, "--api go together"),
        ({"url": ""}, TEMPLATE, "give --url"),
        ({"offline": True}, TEMPLATE, "--offline"),
        ({"api": "openai", "model": ""}, TEMPLATE, "--model"),
        ({"api": "python"}, TEMPLATE, "--handler"),
        ({"api": "python", "handler": "nothing.py:reply"}, TEMPLATE, "FileNotFoundError"),
        ({}, {"reply": "a"}, "to fill"),
        ({}, TEMPLATE | {"replay": "a"}, "template.json.*replay"),
        ({}, TEMPLATE | {"headers": {"A": "${NOT_SET_AT_ALL}"}}, "NOT_SET_AT_ALL"),
    ],
)
def test_bad_input_is_named_before_any_request(changes, template, message, tmp_path):
    with chat_server("json", tmp_path) as site, pytest.raises(InputError, match=message):
        site.options.template.write_text(json.dumps(template))
        audit("bot", replace(site.options, **changes))
    assert not site.requests


@pytest.mark.models
def test_a_function_that_throws_prints_and_leaks(cli, tmp_path):
    function(
        tmp_path,
        """import os
def reply(text):
    print("using", os.environ["SKILLSLEUTH_CHAT_TOKEN"])
    if text == "help":
        raise ValueError(os.environ["SKILLSLEUTH_CHAT_TOKEN"])
    return ["Welcome.", "What is your email address?"]
""",
    )
    (tmp_path / "skillsleuth.toml").write_text('policy = "policy.txt"')
    (tmp_path / "policy.txt").write_text(
        "Privacy policy. We respect your privacy. We do not collect any personal information. "
        "This policy may change, and we will post each change on this page."
    )
    flags = ("--via", "chat", "--api", "python", "--handler", "bot.py:reply", "--format", "json")
    run = cli("audit", ".", *flags, "--no-fetch", "--max-turns", "12")
    found = {f["rule"]: f for f in json.loads(run.stdout)["skills"][0]["findings"]}
    assert set(found) == {"skill-error", "deceptive-privacy-policy", "secret-exposed"}
    assert "bot.py:5" in found["skill-error"]["message"]
    assert KEY not in run.stdout + run.stderr + stored(tmp_path / "skillsleuth.db")


def test_the_chatbotai_package_is_audited_the_same_each_time(tmp_path, request):
    manual = (request.config.rootpath / "docs/guides/chat.md").read_text(encoding="utf-8")
    options = function(tmp_path, manual.partition("```python")[2].partition("```")[0])
    first, second = (audit("eliza", replace(options, max_turns=120)) for _ in range(2))
    [skill] = json.loads(first.to_json())["skills"]
    assert skill["status"] == "complete"
    assert len(skill["responses"]) >= 8
    assert not any(response["error"] for response in skill["responses"])
    assert skill["responses"] == json.loads(second.to_json())["skills"][0]["responses"]


def test_dialogflow_es_stops_at_a_handoff_and_presses_no_link(tmp_path):
    chips = {"type": "chips", "options": [{"text": "Terms", "link": "https://example.com/terms"}]}
    result = {
        "fulfillmentText": "One moment.",
        "fulfillmentMessages": [{"payload": {"richContent": [[chips]]}}],
        "intent": {"displayName": "human", "liveAgentHandoff": True},
    }
    reply = (200, {"queryResult": result})
    with chat_server("dialogflow-es", tmp_path, answer=lambda _: reply) as site:
        [turn] = turns(site.options, "hello")
    assert turn.session_ended
    assert not turn.text(Source.BUTTON)
    assert "example.com/terms" in str(parts(turn))


def test_direct_line_hears_what_is_spoken_beside_what_is_shown(tmp_path):
    message = {"id": "1", "type": "message", "inputHint": "expectingInput", "text": "Hi"}
    page = {"activities": [message | {"speak": "<speak>Hello <break/>there</speak>"}]}
    reply = (200, page | {"conversationId": "c", "id": "0"})
    with chat_server("directline", tmp_path, answer=lambda _: reply) as site:
        [turn] = turns(site.options, "hello")
    assert parts(turn) == [("speech", "Hello there"), ("screen", "Hi")]
