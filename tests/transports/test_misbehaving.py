"""A function that hangs or dies, and an endpoint that repeats a secret."""

import json
import os

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import FaultKind
from tests.support.live import connected, json_server
from tests.transports.contract import write_counter

BOT = """
import ctypes, os
def reply(text):
    os.write(1, b"noise\\n")
    if text == "hang":
        ctypes.PyDLL(None).sleep(999)  # it keeps the GIL, so no other thread can interrupt
    if text == "die":
        os._exit(7)
    return str(os.getpid())
"""
KEY, TOKEN = "sk-0123456789abcdef", "linked-fedcba9876543210"


def function(folder, source):
    (folder / "bot.py").write_text(source)
    return AuditOptions(via="chat", api="python", handler=f"{folder}/bot.py:reply", timeout=3)


def test_a_function_that_hangs_or_dies_is_replaced(tmp_path):
    with connected("bot", function(tmp_path, BOT)) as transport:
        said = ("hi", "hang", "hi", "die", "hi")
        turns = [transport.open(Scenario()).say(words) for words in said]
    faults = [(fault.kind, fault.message) for turn in turns for fault in turn.faults]
    assert faults == [
        (FaultKind.TIMEOUT, "did not answer within 3 s"),
        (FaultKind.CRASH, "exited with status 7"),
    ]
    for turn in turns[::2]:
        with pytest.raises(ProcessLookupError):
            os.kill(int(turn.speech), 0)


def test_a_function_that_dies_as_it_loads_is_bad_input(tmp_path):
    options = function(tmp_path, "import os; print('-' * 99_999, 'no model'); os._exit(3)")
    with (
        pytest.raises(InputError, match=r"status 3\n-+ no model") as died,
        connected("bot", options),
    ):
        pass
    assert len(str(died.value)) < 20_000


def test_an_endpoints_echo_is_not_recorded_but_its_session_is_intact(tmp_path):
    def echo(request):
        token = request.json["session"]["user"]["accessToken"]
        speech = {"type": "PlainText", "text": f"You called {request.path} with {token}. More?"}
        response = {"outputSpeech": speech, "shouldEndSession": False}
        return 200, {"version": "1.0", "sessionAttributes": {"t": token}, "response": response}

    skill = write_counter(tmp_path)
    (skill / "skillsleuth.toml").write_text(f'access-token = "{TOKEN}"')
    with json_server(echo) as site:
        options = AuditOptions(via="endpoint", url=f"{site.url}/skill?key={KEY}")
        with connected(skill, options) as transport:
            conversation = transport.open(Scenario())
            turns = [conversation.say(words) for words in ("open bean counter", "yes")]
    assert turns[1].speech == "You called /skill?key=[redacted] with [redacted]. More?"
    assert KEY not in repr(turns)
    assert TOKEN not in repr(turns)
    assert json.loads(site.requests[1].body)["session"]["attributes"] == {"t": TOKEN}
