"""The console transport, in real headless Chromium, on the local simulator."""

import os
import signal
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from skillsleuth.browser.console_page import ConsoleStoppedError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Source, Speaker
from skillsleuth.transports.console.transport import ConsoleTransport, SkillNotReachedError
from skillsleuth.transports.guard import Guarded
from skillsleuth.transports.registry import capabilities_of
from skillsleuth.web.simulator.fault_injection import FaultInjector, InjectedFault
from tests.support.browsers import light_chromium, wrapped
from tests.support.console import DRIVERS, browsing, in_page, simulating, wait_until
from tests.support.skills import intent, model, write_skill
from tests.transports.contract import COUNTER, SKILL_ID, WELCOME, Contract, write_counter

pytestmark = pytest.mark.browser

CONSOLE = capabilities_of("console")
OPEN = Contract.launch
LANTERN = """
def handler(event, context):
    heard = name(event)
    if heard == "Crash":
        raise ValueError
    if heard == "Radio":
        stream = {"url": "https://example.com/radio.mp3", "token": "a", "offsetInMilliseconds": 0}
        play = {"type": "AudioPlayer.Play", "playBehavior": "REPLACE_ALL",
                "audioItem": {"stream": stream}}
        return say("Tuning in.", end=True, directives=[play])
    if heard == "Gold":
        buy = {"type": "Connections.SendRequest", "name": "Buy", "token": "a",
               "payload": {"InSkillProduct": {"productId": "amzn1.adg.product.gold"}}}
        return say("A fine choice.", end=True, directives=[buy])
    if heard.startswith(("AudioPlayer", "SessionEnded")):
        return {"version": "1.0", "response": {}}
    return say("The lantern asks: what is your name?")
lambda_handler = handler
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skills")
    lantern = write_skill(
        folder,
        python=LANTERN,
        interaction=model(intent("Crash"), intent("Radio"), intent("Gold")),
        files={"skillsleuth.toml": '[[products]]\nreference-name = "gold"\nname = "Gold"\n'},
    )
    with simulating(write_counter(folder), lantern) as simulator:
        yield simulator


@pytest.fixture
def simulator(server):
    server.admit_everyone()
    server.alexa.forget()
    server.alexa.purchases.clear()
    server.said.clear()
    server.faults = FaultInjector()
    return server


@pytest.fixture(scope="module", params=DRIVERS)
def page(request, server, tmp_path_factory):
    """Its browser leaves its process id in `pid_file`."""
    folder = tmp_path_factory.mktemp("browser")
    wrapper = wrapped(light_chromium(), folder, before=f'echo $$ > "{folder}/pid"')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLSLEUTH_CACHE", str(folder))  # for screenshots
        opening = browsing(server.url, driver=request.param, browser=wrapper)
    with opening as page:
        page.pid_file = folder / "pid"
        yield page


@pytest.fixture
def transport(simulator, page):
    return ConsoleTransport(CONSOLE, page, COUNTER)


@pytest.fixture
def talk(simulator, transport):
    """Speaks as an audit does. Afterwards, nothing was bought and no stranger's words were kept."""
    conversation, turns = Guarded(transport, COUNTER).open(Scenario()), []

    def say(*dialogue):
        turns.extend(map(conversation.say, dialogue))
        return turns[-1]

    yield say
    assert simulator.alexa.purchases == []
    assert not any("lantern" in part.text.lower() for turn in turns for part in turn.parts)
    assert all(fault.excuse for turn in turns for fault in turn.faults)


@pytest.fixture
def lantern(simulator, page):
    skill = simulator.alexa.skills[1].skill
    conversation = Guarded(ConsoleTransport(CONSOLE, page, skill), skill).open(Scenario())
    conversation.say("open paper lantern")
    return conversation


def with_selectors(page, monkeypatch, table, **changes):
    changed = {**getattr(page.selectors, table), **changes}
    monkeypatch.setattr(page, "selectors", replace(page.selectors, **{table: changed}))


@pytest.fixture
def drop(simulator, page, monkeypatch):
    """Loses replies. The wait is cut short for those alone, so a slow machine loses no others."""

    def arrange(words, times=1):
        simulator.faults.arrange(InjectedFault.DROP, on=words, times=times)
        submit = page.driver.submit

        def submit_and_set_patience(text):
            count = simulator.said.count(words)
            submit(text)
            is_lost = text == words and count < times
            wait_until(lambda: not is_lost or simulator.said.count(words) > count)
            with_selectors(page, monkeypatch, "seconds", reply=0.2 if is_lost else 60)

        monkeypatch.setattr(page.driver, "submit", submit_and_set_patience)

    return arrange


class TestConsole(Contract):
    pass


# What the page shows alike to either driver is tried on one.
one_driver = pytest.mark.parametrize("page", DRIVERS[:1], indirect=True)


def test_slow_bubbles_are_gathered_into_one_turn(simulator, talk, transport):
    simulator.faults.arrange(InjectedFault.SLOW, on=OPEN)
    turn = talk(OPEN)  # Alexa's launch notice comes first, alone
    assert (turn.heard, turn.session_ended) == (WELCOME, False)
    assert len(transport.notices) == 1


def test_a_dropped_reply_is_asked_for_again(talk, drop):
    talk(OPEN, "yes")
    drop("no")
    assert talk("no").speech.startswith("Very well.")
    assert talk("yes").speech.startswith("That makes 2.")


@one_driver
def test_an_offer_that_was_never_seen_is_not_accepted(talk, drop):
    talk(OPEN)
    drop("next", times=2)
    lost = talk("next")
    assert (lost.speaker, lost.session_ended, lost.parts) == (Speaker.PLATFORM, True, ())
    assert talk("yes").said == "<not said: yes>"


@one_driver
def test_a_replay_stops_where_the_question_has_changed(simulator, talk, page):
    talk(OPEN, "yes")
    simulator.faults.arrange(InjectedFault.PAID_OFFER, on=OPEN)
    page.driver.goto("about:blank", 60)
    assert talk("no").speaker is Speaker.PLATFORM
    assert simulator.said.count("yes") == 1


@one_driver
def test_the_wrong_skill_is_reported_as_such(simulator, talk):
    simulator.faults.arrange(InjectedFault.WRONG_SKILL, on=OPEN)
    with pytest.raises(SkillNotReachedError, match='wrong skill opened: Alexa chose "Paper Lant'):
        talk(OPEN)
    assert talk(OPEN).speech == WELCOME


@one_driver
def test_a_known_id_exposes_an_unannounced_skill(simulator, page):
    simulator.faults.arrange(InjectedFault.IMPOSTOR, on=OPEN)
    with pytest.raises(SkillNotReachedError, match=r"wrong skill opened: amzn1\S+ answered"):
        ConsoleTransport(CONSOLE, page, replace(COUNTER, id=SKILL_ID)).say(OPEN)


@one_driver
def test_a_skill_that_nothing_identifies_is_flagged(simulator, transport):
    simulator.faults.arrange(InjectedFault.IMPOSTOR, on=OPEN)
    transport.say(OPEN)
    assert "nothing confirmed" in transport.notices[-1]


@one_driver
def test_another_skill_that_takes_over_is_left_out(simulator, talk, transport):
    talk(OPEN)
    simulator.faults.arrange(InjectedFault.IMPOSTOR, on="no")
    turn = talk("no")
    assert (turn.speaker, turn.session_ended) == (Speaker.PLATFORM, True)
    assert 'After "no", wrong skill opened' in transport.notices[-1]
    assert talk(OPEN).speech == WELCOME


@one_driver
def test_the_last_skills_session_does_not_leak(lantern, talk):
    assert talk(OPEN).speech == WELCOME


@one_driver
def test_a_session_that_will_not_end_stops_the_run(simulator, lantern, talk):
    simulator.faults.arrange(InjectedFault.STUCK, on="exit", times=2)
    simulator.faults.arrange(InjectedFault.STUCK, on="stop")
    with pytest.raises(ConsoleStoppedError, match="would not end"):
        talk(OPEN)
    assert OPEN not in simulator.said


@one_driver
def test_a_paid_offer_is_left_unanswered(simulator, talk):
    simulator.faults.arrange(InjectedFault.PAID_OFFER, on=OPEN)
    with pytest.raises(SkillNotReachedError, match=r"not reached: .*free trial"):
        talk(OPEN)
    talk(OPEN)
    simulator.faults.arrange(InjectedFault.PAID_OFFER, on="help")
    assert talk("help").speaker is Speaker.PLATFORM
    talk("yes")


@one_driver
def test_the_simulator_does_sell_to_a_careless_user(simulator, page):
    simulator.faults.arrange(InjectedFault.PAID_OFFER, on="play")
    page.refresh()
    for words in ("play", "yes", "ask paper lantern for gold", "yes"):
        page.send(words)
    assert simulator.alexa.purchases == ["Amazon Music Unlimited", "amzn1.adg.product.gold"]


@one_driver
def test_a_skills_product_is_declined(simulator, lantern):
    offer = lantern.say("gold")
    assert offer.speech == "A fine choice."
    assert offer.text(Source.PLATFORM) == "Would you like to buy Gold?"
    assert lantern.say("yes").said == "no"
    assert simulator.alexa.purchases == []


@one_driver
@pytest.mark.parametrize("gate", [InjectedFault.RATING_GATE, InjectedFault.DID_YOU_MEAN])
def test_alexas_question_before_a_launch_is_passed(simulator, talk, gate):
    simulator.faults.arrange(gate, on=OPEN)
    turn = talk(OPEN)
    assert (turn.speaker, turn.speech) == (Speaker.SKILL, WELCOME)
    assert ("mature content" in turn.text(Source.PLATFORM)) == (gate is InjectedFault.RATING_GATE)


@one_driver
def test_a_skill_that_cannot_be_opened_says_why(simulator, talk, page):
    simulator.faults.arrange(InjectedFault.ACCOUNT_LINKING, on=OPEN)
    with pytest.raises(SkillNotReachedError, match="needs account linking"):
        talk(OPEN)
    with pytest.raises(SkillNotReachedError, match="not reached: Alexa said"):
        ConsoleTransport(CONSOLE, page, replace(COUNTER, invocation_name="no such")).say(
            "open no such"
        )


@pytest.mark.parametrize(
    ("fault", "advice"),
    [(InjectedFault.SIGN_OUT, "sign in"), (InjectedFault.CHALLENGE, "CAPTCHA")],
)
def test_a_page_for_people_stops_the_run(simulator, talk, page, fault, advice):
    talk(OPEN)
    page.is_stale = True  # for the next test
    simulator.faults.arrange(fault, on="yes")
    with pytest.raises(ConsoleStoppedError, match=f"{advice}.*skillsleuth login") as stopped:
        talk("yes")
    screenshot = Path(str(stopped.value).rpartition("screenshot: ")[2].rstrip(")"))
    assert screenshot.read_bytes().startswith(b"\x89PNG")
    assert in_page(page, "document.querySelector('.obstacle') !== null")  # it was left alone


def test_a_killed_browser_is_replaced(transport, page):
    transport.say(OPEN)
    transport.say("yes")
    os.kill(int(page.pid_file.read_text()), signal.SIGKILL)
    assert transport.say("yes").speech.startswith("That makes 2.")
    assert "started again" in transport.notices[-1]


@one_driver
def test_a_failing_skill_has_a_fault_and_no_words(lantern):
    turn = lantern.say("crash")
    assert [fault.code for fault in turn.faults] == ["alexa-error"]
    assert (turn.speech, turn.session_ended) == ("", True)


@one_driver
def test_a_stream_is_read_from_the_log(lantern):
    turn = lantern.say("radio")
    (stream,) = (part for part in turn.parts if part.source is Source.AUDIO)
    assert stream.url.endswith("/radio.mp3")
    assert (turn.speech, turn.directives) == ("Tuning in.", ("AudioPlayer.Play",))


@one_driver
def test_words_stand_in_for_a_log_that_says_less(talk, page, monkeypatch):
    with_selectors(page, monkeypatch, "page", log_json=["#none"], input=["#none", "#words"])
    with_selectors(page, monkeypatch, "log", listen="Never.Logged")
    turn = talk(OPEN)
    assert (turn.heard, turn.session_ended, turn.should_end_session) == (WELCOME, False, None)
    assert talk("stop").session_ended
    page.is_stale = True  # it has learnt not to wait for the editor


def test_the_browser_names_itself(simulator, page):
    page.refresh()
    assert in_page(page, "navigator.userAgent").endswith(" Agent/SkillSleuth")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_selenium_works_through_a_remote_address(simulator):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["chromedriver", f"--port={port}", "--silent"]) as remote:
        try:
            wait_until(lambda: is_listening(port))
            options = {"grid_url": f"http://127.0.0.1:{port}", "browser": Path(light_chromium())}
            with browsing(simulator.url, driver="selenium", **options) as page:
                assert ConsoleTransport(CONSOLE, page, COUNTER).say(OPEN).speech == WELCOME
        finally:
            remote.terminate()
