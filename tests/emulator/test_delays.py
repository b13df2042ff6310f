"""A late reply makes the skill's own time-outs fire, by the set clock."""

import pytest

from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import LATE_REPLY
from tests.support.skills import intent, model, transport_for, write_skill

CANNED = """
[[http]]
url = "https://oracle.invalid/late"
text = "at last"
delay = 600

[[http]]
url = "https://oracle.invalid/soon"
text = "in time"
delay = 50
"""
# The limit is long, so that no real wait, and no busy machine, can pass for the set clock.
LIMIT = 300

PYTHON = """
import asyncio, concurrent.futures, os, signal, ssl, threading, time, urllib.request

def get(path="late", **options):
    return urllib.request.urlopen("https://oracle.invalid/" + path, **options).read().decode()

def Soon():
    return get("soon", timeout=100)

def Socket():
    return get(timeout=100)

def Alarm():
    def ring(*_):
        raise TimeoutError
    signal.signal(signal.SIGALRM, ring)
    signal.alarm(100)
    return get()

def Future():
    return concurrent.futures.ThreadPoolExecutor().submit(get).result(100)

def Worker():
    return concurrent.futures.ThreadPoolExecutor().submit(get, timeout=100).result()

def Join():
    thread = threading.Thread(target=get, daemon=True)
    thread.start()
    thread.join(100)
    return "gave up" if thread.is_alive() else "done"

def Loop():
    async def work():
        tls = ssl.create_default_context()
        reader, writer = await asyncio.open_connection("oracle.invalid", 443, ssl=tls)
        writer.write(b"GET /late HTTP/1.1\\r\\nHost: oracle.invalid\\r\\n\\r\\n")
        return await asyncio.wait_for(reader.readline(), 100)
    return asyncio.run(work())

def Executor():
    loop = asyncio.new_event_loop()
    return loop.run_until_complete(asyncio.wait_for(loop.run_in_executor(None, get), 100))

Patient = get
visits = []

def handler(event, context):
    visits.append(1)
    if name(event) == "LaunchRequest":
        return say(len(visits), True)
    try:
        return say(globals()[name(event)](), True)
    except (TimeoutError, OSError, asyncio.TimeoutError, concurrent.futures.TimeoutError):
        return say("gave up", True)
"""
NODE = """
const https = require('https');
const LATE = 'https://oracle.invalid/late';
const text = async (...args) => (await fetch(...args)).text();
const get = (options, then) => new Promise((resolve, reject) => {
  const request = https.get(LATE, options, () => resolve('done')).on('error', reject);
  then(request, () => request.destroy(new Error('late')));
});
const ways = {
  Soon: () => text('https://oracle.invalid/soon', { signal: AbortSignal.timeout(100_000) }),
  Signal: () => text(LATE, { signal: AbortSignal.timeout(100_000) }),
  Race: () => Promise.race([text(LATE), new Promise((_, no) => setTimeout(no, 100_000))]),
  Option: () => get({ timeout: 100_000 }, (request, stop) => request.on('timeout', stop)),
  Socket: () => get({}, (request, stop) => request.setTimeout(100_000, stop)),
  Patient: () => get({}, () => {}),
};
let visits = 0;
exports.handler = async (event) => {
  visits++;
  if (name(event) === 'LaunchRequest') return say(visits, true);
  return say(await ways[name(event)]().catch(() => 'gave up'), true);
};
"""


@pytest.mark.parametrize(
    ("code", "ways"),
    [
        ({"python": PYTHON}, "Socket Alarm Future Worker Join Loop Executor"),
        pytest.param({"node": NODE}, "Signal Race Option Socket", marks=pytest.mark.node),
    ],
    ids=["python", "node"],
)
def test_a_time_out_fires_and_a_skill_without_one_is_late_but_lives(tmp_path, code, ways):
    ways = ways.split()
    interaction = model(*map(intent, ["Soon", "Patient", *ways]))
    files = {"skillsleuth.toml": CANNED}
    skill = write_skill(tmp_path, **code, interaction=interaction, files=files)
    with transport_for(skill, answer_seconds=LIMIT) as transport:
        device = transport.open(Scenario())
        turns = {way: device.say(f"ask paper lantern to {way}") for way in ["Soon", *ways]}
        patient = device.say("ask paper lantern to patient")
        visits = device.say("open paper lantern").speech

    soon = turns.pop("Soon")
    assert (soon.speech, soon.seconds >= 50) == ("in time", True)
    heard = {way: (turn.speech, turn.faults, turn.seconds >= 99) for way, turn in turns.items()}
    assert heard == dict.fromkeys(ways, ("gave up", (), True))
    assert ([fault.code for fault in patient.faults], patient.speech) == ([LATE_REPLY], "")
    assert visits == str(len(ways) + 3)
