"""Both hosts, as real child processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from unittest import mock

import psutil
import pytest

from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import FaultKind
from tests.support.skills import NODE_PRELUDE, OPEN, talk, transport_for, write_skill

ASK_SDK = {"dependencies": {"ask-sdk-core": "2.14.0", "ask-sdk-model": "1.86.0"}}


@pytest.fixture(params=["bubblewrap", "Landlock"])
def isolation(request, monkeypatch):
    if request.param == "Landlock":
        monkeypatch.setenv("SKILLSLEUTH_BUBBLEWRAP", "off")


@pytest.mark.node
@pytest.mark.parametrize(
    "handler",
    [
        "async () => say('hi')",
        "(event, context, callback) => setTimeout(() => callback(null, say('hi')), 20)",
        "(event, context) => { console.log('noise'); context.succeed(say('hi')); }",
        "async (event, context, callback) => { await null; callback(null, say('hi')); }",
        "(event, context) => { setInterval(() => {}, 50); context.done(null, say('hi')); }",
    ],
)
def test_node_handlers_answer_in_every_way_that_lambda_allows(tmp_path, handler):
    [turn] = talk(write_skill(tmp_path, node=f"exports.handler = {handler};"), OPEN)
    assert (turn.speech, turn.faults) == ("hi", ())


@pytest.mark.node
def test_alexa_sdk_version_one(tmp_path):
    node = """
        const Alexa = require('alexa-sdk');
        exports.handler = (event, context) => {
          const alexa = Alexa.handler(event, context);
          alexa.appId = 'amzn1.ask.skill.1234';
          alexa.registerHandlers({
            LaunchRequest() { this.attributes.seen = 1; this.emit(':ask', 'Ready?', 'Ready?'); },
            Go() { this.emit(':tell', `Seen ${this.attributes.seen}`); },
          });
          alexa.execute();
        };
    """
    files = {"lambda/package.json": {"dependencies": {"alexa-sdk": "1.0.25"}}}
    turns = talk(write_skill(tmp_path, node=node, files=files), OPEN, "go")
    assert [turn.speech for turn in turns] == ["Ready?", "Seen 1"]


@pytest.mark.node
def test_typescript_is_compiled_and_faults_point_at_its_source(tmp_path):
    files = {
        "lambda/src/index.ts": """\
            import { greet } from './greet';
            export const handler = async (event: any) => ({
              response: { outputSpeech: { type: 'PlainText', text: greet(event) }, shouldEndSession: false },
            });
        """,
        "lambda/src/greet.ts": """\
            enum Word { Hello = 'Hello' }
            export function greet(event: { request: { type: string } }): string {
              if (event.request.type === 'IntentRequest') throw new RangeError('too far');
              return Word.Hello;
            }
        """,
    }
    launch, go = talk(write_skill(tmp_path, files=files), OPEN, "go")
    assert launch.speech == "Hello"
    assert str(go.faults[0].location) == "lambda/src/greet.ts:3"


@pytest.mark.node
def test_an_exception_that_the_node_sdk_swallows_is_seen(tmp_path):
    files = {
        "lambda/package.json": ASK_SDK | {"type": "module"},
        "lambda/index.js": """\
            import Alexa from 'ask-sdk-core';
            export const handler = Alexa.SkillBuilders.custom()
              .addRequestHandlers({ canHandle: () => true, handle: (input) => input.missing.field })
              .addErrorHandlers({ canHandle: () => true, handle: (input) => input.responseBuilder.speak('Sorry').getResponse() })
              .lambda();
        """,
    }
    [turn] = talk(write_skill(tmp_path, files=files), OPEN)
    [fault] = turn.faults
    assert (turn.speech, fault.code, fault.handled) == ("Sorry", "TypeError", True)
    assert str(fault.location) == "lambda/index.js:3"


CHANCE = {
    "python": """
        import datetime, random, secrets, time, uuid
        random.seed()
        def handler(event, context):
            drawn = random.random(), secrets.token_hex(4), uuid.uuid4()
            return say(f"{datetime.date.today()} {datetime.datetime.now():%H:%M} {time.time()} {drawn}")
    """,
    "node": """
        const crypto = require('crypto');
        exports.handler = async () =>
          say(`${new Date().toISOString().replace('T', ' ')} ${Math.random()} ${crypto.randomUUID()}`);
    """,
}


@pytest.mark.node
@pytest.mark.parametrize("runtime", CHANCE)
def test_the_seed_and_the_clock_decide_what_is_said(tmp_path, runtime):
    skill = write_skill(tmp_path, **{runtime: CHANCE[runtime]})
    first, again, other = (
        [t.speech for t in talk(skill, OPEN, "go", "go", seed=s)] for s in (1, 1, 2)
    )
    assert first == again != other
    assert first[0].startswith("2026-03-18 16:00")
    assert first[1].split()[-1] != first[2].split()[-1]


COUNTERS = {
    "python": {
        "lambda/counter.py": "visits = []",
        "lambda/lambda_function.py": """
            from counter import visits
            def handler(event, context):
                visits.append(1)
                return {"response": {"outputSpeech": {"type": "PlainText", "text": str(len(visits))}}}
        """,
    },
    "commonjs": {
        "lambda/counter.js": "exports.visits = [];",
        "lambda/index.js": NODE_PRELUDE
        + "exports.handler = async () => say(require('./counter').visits.push(1), true);",
    },
    "module": {
        "lambda/counter.mjs": "export const visits = [];",
        "lambda/index.mjs": NODE_PRELUDE + "import { visits } from './counter.mjs';"
        "export const handler = async () => say(visits.push(1), true);",
    },
}


@pytest.mark.node
@pytest.mark.parametrize("kind", COUNTERS)
def test_a_new_user_meets_fresh_globals(tmp_path, kind):
    with transport_for(write_skill(tmp_path, files=COUNTERS[kind])) as transport:
        for _ in range(2):
            device = transport.open(Scenario())
            assert [device.say(OPEN).speech, device.say(OPEN).speech] == ["1", "2"]


@pytest.mark.node
@pytest.mark.parametrize(
    ("runtime", "misdeed", "kind", "code"),
    [
        ("python", "while True: pass", FaultKind.TIMEOUT, "timeout"),
        ("python", "raise SystemExit(3)", FaultKind.CRASH, "exit"),
        ("python", "while True: print('x' * 9999)", FaultKind.CRASH, "flood"),
        ("python", "import os; os.write(3, b'junk\\n')", FaultKind.CRASH, "nonsense"),
        ("python", "bytearray(2**31)", FaultKind.EXCEPTION, "MemoryError"),
        ("python", "return {1, 2}", FaultKind.EXCEPTION, "TypeError"),
        ("python", "return 42", FaultKind.INVALID_RESPONSE, "not-a-response"),
        ("node", "for (;;);", FaultKind.TIMEOUT, "timeout"),
        ("node", "process.exit(3);", FaultKind.CRASH, "exit"),
        ("node", "for (;;) console.log('x'.repeat(9999));", FaultKind.CRASH, "flood"),
        ("node", "return new Promise(() => {});", FaultKind.INVALID_RESPONSE, "no-response"),
        ("node", "const a = {}; a.a = a; return a;", FaultKind.EXCEPTION, "TypeError"),
        ("node", "throw 'a string';", FaultKind.EXCEPTION, "Error"),
    ],
)
def test_a_misbehaving_handler_is_named_and_the_next_session_works(
    tmp_path, runtime, misdeed, kind, code
):
    source = {
        "python": f"def handler(event, context):\n if name(event) == 'Go':\n  {misdeed}\n return say('hi')",
        "node": f"exports.handler = async (e) => {{ if (name(e) === 'Go') {{ {misdeed} }} return say('hi'); }};",
    }
    skill = write_skill(tmp_path, **{runtime: source[runtime]})
    with transport_for(skill, answer_seconds=60) as transport:
        device = transport.open(Scenario())
        device.say(OPEN)
        seconds = 0.1 if kind is FaultKind.TIMEOUT else 60
        with mock.patch.object(transport.host, "answer_seconds", seconds):
            broken = device.say("go")
        relaunch = device.say(OPEN)
    assert [(fault.kind, fault.code) for fault in broken.faults] == [(kind, code)]
    assert broken.session_ended
    assert relaunch.speech == "hi"


@pytest.mark.node
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            {"python": "import os\nos.environ['mode'.upper()]\ndef handler(e, c): ..."},
            "MODE is not set.*--env",
        ),
        ({"python": "import sys\nsys.exit('no key')\ndef handler(e, c): ..."}, "status 1.*no key"),
        ({"node": "exports.handler = 1;"}, 'exports no function named "handler"'),
    ],
)
def test_code_that_does_not_load_says_why(tmp_path, source, cause):
    with pytest.raises(UnreachableError, match=cause):
        talk(write_skill(tmp_path, **source), OPEN)


@pytest.mark.node
def test_variables_that_the_code_needs_get_stand_ins(tmp_path):
    node = """
        const { SKILL_ID, TALES_URL } = process.env;
        exports.handler = async (event) => {
          if (name(event) === 'Go') await fetch(TALES_URL);
          return say([SKILL_ID === event.session.application.applicationId, process.env.VOICE || 'default']);
        };
    """
    launch, go = talk(write_skill(tmp_path, node=node), OPEN, "go")
    assert launch.speech == "true,default"
    assert [call.host for call in go.calls] == ["tales-url.skillsleuth-unset.invalid"]


@pytest.mark.node
@pytest.mark.parametrize(
    "source",
    [
        {
            "python": "import datetime as d, pickle\ndef handler(e, c): return say(type(pickle.loads(pickle.dumps(d.datetime.now())).date()) is d.date)"
        },
        {
            "node": "exports.handler = async () => { const end = Date.now() + 30; while (Date.now() < end) await new Promise((r) => setTimeout(r, 10)); return say('True'); };"
        },
    ],
)
def test_the_set_clock_does_not_break_ordinary_code(tmp_path, source):
    assert talk(write_skill(tmp_path, **source), OPEN)[0].speech == "True"


def test_the_skill_inherits_no_secret_and_cannot_change_its_folder(
    tmp_path, monkeypatch, isolation
):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "real-secret")
    monkeypatch.setenv("MY_TOKEN", "real-secret")
    python = """
        import os
        open("written.txt", "w").close()
        def handler(event, context):
            return say(f"{'real-secret' in os.environ.values()} {os.environ['GREETING']}")
    """
    skill = write_skill(tmp_path, python=python)
    before = sorted(skill.rglob("*"))
    [turn] = talk(skill, OPEN, env={"GREETING": "hello"})
    assert turn.speech == "False hello"
    assert sorted(skill.rglob("*")) == before


def _eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return result


def _sleepers(parent):
    with suppress(psutil.NoSuchProcess):
        return [child for child in parent.children(recursive=True) if child.name() == "sleep"]


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


# It never returns to its event loop, so it cannot notice that its channel has closed.
STUCK = """
    exports.handler = () => {
      require('child_process').spawn('sleep', ['600'], { detached: true });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };
"""
# The command handles SIGTERM itself. No program has a say in SIGKILL, so a smaller one will do.
TALKS = """
import pathlib, sys
from tests.support.skills import OPEN, talk
talk(pathlib.Path(sys.argv[1]), OPEN, answer_seconds=200)
"""
OWNERS = {
    signal.SIGTERM: ["-m", "skillsleuth", "audit", "--timeout", "200"],
    signal.SIGKILL: ["-c", TALKS],
}


@pytest.mark.node
@pytest.mark.process
@pytest.mark.parametrize("ending", OWNERS)
def test_no_process_outlives_the_audit(tmp_path, pytestconfig, ending, isolation):
    command = [sys.executable, *OWNERS[ending], write_skill(tmp_path, node=STUCK)]
    env = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": str(pytestconfig.rootpath)}
    audit = psutil.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.DEVNULL)
    try:
        [sleeper] = _eventually(lambda: _sleepers(audit))
    finally:
        audit.send_signal(ending)
        audit.wait()
    assert _eventually(lambda: _has_ended(sleeper))
