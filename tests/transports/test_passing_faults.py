"""A server's passing fault is retried, and one that recurs for a request is a finding."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth import AuditOptions, audit
from skillsleuth.explorer.retries import Retrying
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities
from skillsleuth.model.turn import Fault, FaultKind, Part, Source, Turn
from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import ConnectionLostError
from skillsleuth.net.retries import RetryPolicy
from tests.support.bots import WEB_APIS, Wire, chat_server
from tests.support.live import connected, json_server
from tests.support.skills import write_skill
from tests.support.waits import skip_waits


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    return skip_waits(monkeypatch)


def drop(request):
    raise ConnectionResetError  # the test server then hangs up without a word


def lantern(request):
    intent = request.json["request"].get("intent", {}).get("name", "")
    ends = intent in ("AMAZON.StopIntent", "AMAZON.CancelIntent")
    speech = {"type": "PlainText", "text": "Bye." if ends else "It glows. What would you like?"}
    return 200, {"version": "1.0", "response": {"outputSpeech": speech, "shouldEndSession": ends}}


def guide(text, state):
    return "Owls hunt at dusk." if text == "Owls" else "Pick a bird.", False, {"Owls": "Owls"}


@contextmanager
def service(via, folder, fault):
    """Gives a function that audits it. `fault(number, request)` may answer in its place."""
    numbers, usual = count(1), lantern if via == "endpoint" else Wire(guide).rasa
    with json_server(lambda r: fault(next(numbers), r) or usual(r)) as site:
        api = "rasa" if via == "chat" else None
        options = AuditOptions(
            via=via, api=api, url=site.url, no_fetch=True, max_turns=24, test_deployment=True
        )
        subject = "guide" if api else write_skill(folder)
        yield lambda **more: audit(subject, replace(options, **more)).skills[0]


def errors(skill):
    return [f for f in skill.findings if f.rule in ("skill-error", "invalid-response")]


VIAS = pytest.mark.parametrize("via", ["endpoint", "chat"])


@VIAS
def test_faults_that_pass_blame_nobody(via, tmp_path, waits):
    def fault(number, request):
        if number == 16:
            drop(request)
        if number >= 22 and sum(waits) < 12:
            return 503, "Deploying"
        return {
            1: (502, ""),
            4: (429, "", {"Retry-After": "7"}),
            7: (504, ""),
            12: (200, "<h1>Back soon</h1>"),
        }.get(number)

    with service(via, tmp_path, fault) as audited:
        skill = audited(max_turns=40)
    assert (skill.status, errors(skill)) == ("complete", [])
    assert 7 in waits and sum(waits) >= 12
    assert any("worked when tried again" in notice for notice in skill.notices)


@VIAS
@pytest.mark.parametrize("status", [500, 503, None])
def test_a_fault_that_recurs_for_one_request_is_a_finding(via, status, tmp_path, waits):
    def fault(number, request):
        is_broken = b'"Go"' in request.body or b"Owls" in request.body
        return is_broken and ((status, "") if status else drop(request))

    with service(via, tmp_path, fault) as audited:
        [finding] = errors(audited())
    assert (finding.severity, finding.confirmed) == ("error", True)
    assert finding.reproduce[-1].endswith(("go", "Owls"))
    assert max(waits, default=0) < 1


@VIAS
@pytest.mark.parametrize(
    ("status", "first", "ending"),
    [(404, 2, "partial"), (503, 5, "partial"), (429, 5, "partial"), (500, 1, "failed")],
)
def test_a_service_that_stays_down_is_not_blamed_and_not_passed(
    via, status, first, ending, tmp_path
):
    with service(via, tmp_path, lambda n, _: n >= first and (status, "")) as audited:
        skill = audited()
    assert (skill.status, errors(skill)) == (ending, [])
    assert str(status) in skill.problem


def test_a_bot_that_only_greets_is_partial(tmp_path):
    with service("chat", tmp_path, lambda _, r: b"hello" not in r.body and (200, [])) as audited:
        skill = audited()
    assert skill.status == "partial"
    assert "after the greeting" in skill.problem


def test_a_launch_that_alone_fails_is_a_finding(tmp_path):
    def fault(number, request):
        return b"LaunchRequest" in request.body and (502, "")

    with service("endpoint", tmp_path, fault) as audited:
        [finding] = errors(audited())
    assert "LaunchRequest" in finding.message


@pytest.mark.parametrize(("api", "status"), [*((api, 504) for api in WEB_APIS), ("rasa", 503)])
def test_words_that_may_have_been_heard_are_not_said_twice_to_one_user(
    api, status, tmp_path, monkeypatch
):
    monkeypatch.setenv("SKILLSLEUTH_CHAT_TOKEN", "made-up-0123456789")

    def tally(text, state):
        state[text] = state.get(text, 0) + 1
        return f"That makes {sum(state.values())}.", False, {}

    wire, lost = getattr(Wire(tally), api.replace("-", "_")), []

    def answer(request):
        answered = wire(request)
        if b"two" in request.body and not lost:
            lost.append(request)
            return status, ""
        return answered

    with (
        chat_server(api, tmp_path, answer=answer) as site,
        connected("bot", site.options) as transport,
    ):
        conversation = Retrying(transport).open(Scenario())
        heard = [conversation.say(words).speech for words in ("one", "two", "three")]
    assert lost
    assert heard == ["That makes 1.", "That makes 2.", "That makes 3."]


def test_a_server_that_restarts_is_waited_for_and_a_wrong_address_is_not(waits):
    with HttpClient() as client:
        with json_server(lambda _: (200, {})) as site:
            fine = client.request("POST", site.url, trusted=True)

        def request():
            return fine if len(waits) in up else client.request("POST", site.url, trusted=True)

        patience, up = RetryPolicy(), ()
        with pytest.raises(ConnectionLostError):
            patience.send(request, is_near=True)
        assert not waits
        up = (0,)
        patience.send(request, is_near=True)
        up = (3,)
        assert patience.send(request, is_near=True) is fine


class Unsteady:
    """Fails at the requests with these numbers, and always at "bad"."""

    capabilities = Capabilities(resets_user=True)

    def __init__(self, failing, kind):
        self.failing, self.kind, self.numbers = failing, kind, count()

    def open(self, scenario):
        self.heard = Counter()
        return self

    def say(self, words):
        self.heard[words] += 1
        assert self.heard[words] == 1
        if next(self.numbers) in self.failing or words == "bad":
            return Turn(words, faults=(Fault(self.kind, "fault", "fault", may_pass=True),))
        return Turn(words, (Part(Source.SPEECH, str(len(self.heard))),))


@given(
    st.integers(0, 12), st.integers(1, 4), st.sampled_from([FaultKind.EXCEPTION, FaultKind.TIMEOUT])
)
def test_wherever_an_outage_falls_only_the_bad_request_is_blamed(start, length, kind):
    retrying = Retrying(Unsteady(range(start + 1, start + 1 + length), kind))
    conversation = retrying.open(Scenario())
    *good, bad = [conversation.say(words) for words in ("a", "b", "c", "d", "bad")]
    assert [turn.speech for turn in good] == ["1", "2", "3", "4"]
    assert (bad.said, [fault.excuse for fault in bad.faults]) == ("bad", [""])
