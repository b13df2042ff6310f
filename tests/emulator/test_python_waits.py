"""A Python skill's waits and retries."""

import pytest

from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import FaultKind
from tests.support.skills import intent, model, transport_for, write_skill

SKILL = """
import asyncio, concurrent.futures, threading, time, urllib.request

def ask():
    try:
        urllib.request.urlopen("https://oracle.invalid")
    except OSError:
        return False

def Retry():
    start, tries = time.monotonic(), 0
    while not ask() and time.monotonic() - start < 90:
        time.sleep(30)
        tries += 1
    return tries

def Pool():
    def work():
        return [ask() or time.sleep(60) for _ in range(3)]
    return len(concurrent.futures.ThreadPoolExecutor().submit(work).result())

def Later():
    async def work():
        return ask() or await asyncio.sleep(60, "woke")
    return asyncio.run(work())

def Endless():
    while not ask():
        time.sleep(10)

def Slow():
    time.sleep(5)

def Asleep():
    time.sleep(600)

def Poll():
    worker = threading.Thread(target=threading.Event().wait, args=[0.1])
    worker.start()
    while worker.is_alive():
        time.sleep(0.01)
    return "done"

def handler(event, context):
    return say(globals().get(name(event), str)())
"""
NAMES = ["Retry", "Pool", "Later", "Endless", "Slow", "Asleep", "Poll"]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    interaction = model(*map(intent, NAMES))
    folder = tmp_path_factory.mktemp("waits")
    skill = write_skill(folder, invents=False, python=SKILL, interaction=interaction)
    with transport_for(skill) as transport:
        yield lambda words: transport.open(Scenario()).say(f"ask paper lantern {words}")


def test_sleep_counts_against_the_skill(ask):
    assert 5 <= ask("slow").seconds < 8
    [fault] = ask("asleep").faults
    assert (fault.kind, fault.excuse) == (FaultKind.TIMEOUT, "")


def test_a_wait_for_a_thread_is_real(ask):
    assert ask("poll").speech == "done"


@pytest.mark.parametrize(("words", "speech"), [("retry", "3"), ("pool", "3"), ("later", "woke")])
def test_a_wait_after_a_blocked_call_is_free(ask, words, speech):
    turn = ask(words)
    assert turn.speech == speech and {fault.kind for fault in turn.faults} == {FaultKind.BLOCKED}


def test_endless_retries_are_cut_short_and_excused(ask):
    turn = ask("endless")
    assert len(turn.calls) < 20 and all(fault.excuse for fault in turn.faults)
