"""Lambda's context, variables and layers, and its rules for how a handler answers."""

from dataclasses import replace
from unittest import mock

import pytest

from skillsleuth.listings.folder import SkillFolder
from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, talk, transport_for, write_skill
from tests.support.versions import audited, declaring, isolation  # noqa: F401


def outcomes(folder, handlers, files=None, **options):
    """The turn that each handler gives. One skill holds them all, and the nth launch calls the nth."""
    node = f"const all = [{', '.join(handlers)}]; exports.handler = (...args) => (args[0].request.type === 'LaunchRequest' ? all.shift() : async () => ({{}}))(...args);"
    with transport_for(
        write_skill(folder, invents=False, node=node, files=files), **options
    ) as transport:
        device, turns = transport.open(Scenario()), []
        for _ in handlers:
            turns.append(device.say(OPEN))
        return turns, transport.host.defects


@pytest.mark.node
def test_the_first_outcome_of_a_node_handler_is_the_one_that_counts(tmp_path):
    expected = {
        "async (e, c, cb) => { cb(null, say('first', true)); return say('second'); }": "first",
        "(e, c, cb) => { c.succeed(say('first', true)); c.fail(new Error('late')); }": "first",
        "(e, c, cb) => { cb(undefined, say('first', true)); throw new Error('late'); }": "first",
        "(e, c, cb) => { const a = say('early', true); cb(null, a); setImmediate(() => { a.response.outputSpeech.text = 'read late'; }); }": "read late",
        "(e, c, cb) => { const a = say('read at once', true); c.callbackWaitsForEmptyEventLoop = false; cb(null, a); a.response = null; }": "read at once",
        "() => new Promise((done) => { const t = setInterval(() => { clearInterval(t); done(say('polled', true)); }, 1); })": "polled",
    }
    turns, defects = outcomes(tmp_path, expected)
    assert [(turn.speech, turn.faults) for turn in turns] == [(s, ()) for s in expected.values()]
    assert not defects


@pytest.mark.node
def test_a_node_handler_that_gives_alexa_nothing_is_told_why(tmp_path):
    expected = {
        "async (e, c, cb) => { setTimeout(() => cb(null, say('hi')), 1); }": "ended before it called back",
        "async (e, c) => { setImmediate(() => c.succeed(say('hi'))); }": "ended before it called back",
        "() => say('hi')": "make the handler async",
        "async () => {}": "finished without a response",
        "(e, c) => c.fail()": "context.fail() was called with no reason",
        "(e, c, cb) => cb(false, say('hi'))": "Error: false",
    }
    turns, _ = outcomes(tmp_path, expected)
    for turn, reason in zip(turns, expected.values(), strict=True):
        [fault] = turn.faults
        assert (turn.speech, fault.excuse) == ("", "")
        assert reason in fault.message


@pytest.mark.node
@pytest.mark.parametrize(
    ("setting", "subjects"),
    [("", ["endless-timer"]), ("c.callbackWaitsForEmptyEventLoop = false;", [])],
)
def test_a_timer_that_holds_up_a_callback_is_a_defect(tmp_path, setting, subjects):
    handler = f"(e, c, cb) => {{ {setting} setTimeout(() => 0, 60000); cb(null, say('hi')); }}"
    [turn], defects = outcomes(tmp_path, [handler])
    assert turn.speech == "hi"
    assert [(d.subject, d.location.file) for d in defects] == [
        (subject, "lambda/index.js") for subject in subjects
    ]


@pytest.mark.node
@pytest.mark.parametrize(
    ("runtime", "handler", "subjects"),
    [
        ("nodejs24.x", "(e, c, cb) => cb(null, say('hi'))", ["callback-parameter"]),
        ("nodejs24.x", "(e, c) => c.succeed(say('hi'))", ["context-method"]),
        ("nodejs24.x", "() => say('hi')", []),
        ("nodejs22.x", "(e, c, cb) => cb(null, say('hi'))", []),
    ],
)
def test_what_node_24_dropped_is_a_defect_and_still_heard(tmp_path, runtime, handler, subjects):
    skill = write_skill(tmp_path, node=f"exports.handler = {handler};", files=declaring(runtime))
    [turn], host = audited(skill, OPEN, offline=True)
    assert (turn.speech, turn.faults) == ("hi", ())
    assert [defect.subject for defect in host.defects] == subjects


@pytest.mark.node
@pytest.mark.parametrize("runtime", ["nodejs14.x", "nodejs20.x"])
def test_lambda_does_not_require_an_es_module(tmp_path, runtime):
    files = declaring(runtime) | {"lambda/package.json": {"dependencies": {"wick": "1"}}}
    files["lambda/node_modules/wick/package.json"] = {"type": "module", "main": "index.js"}
    files["lambda/node_modules/wick/index.js"] = "export const word = 'hi';"
    node = "const { word } = require('wick'); exports.handler = async () => say(word);"
    [turn], host = audited(write_skill(tmp_path, node=node, files=files), OPEN)
    assert turn.speech == "hi"
    assert [(d.subject, d.location.file) for d in host.defects] == [
        ("ES module wick", "lambda/index.js")
    ]


@pytest.mark.node
def test_a_write_beside_the_code_is_a_defect(tmp_path):
    write = (
        "async () => { await require('fs').promises.writeFile('%s', ''); return say('hi', true); }"
    )
    files = declaring("nodejs14.x")
    assert not outcomes(tmp_path, [write % "/tmp/state.json"], files)[1]
    [turn], [defect] = outcomes(tmp_path, [write % "state.json"], files)
    assert (turn.speech, defect.subject) == ("hi", "read-only")
    assert "writeFile" in defect.quote
    assert defect.location.file == "lambda/index.js"


RETRY = """async () => {
  const start = Date.now(), late = AbortSignal.timeout(60000);
  for (let wait = 1000; !late.aborted; wait *= 2) {
    await fetch('https://tides.example/').catch(() => 0);
    await %s;
  }
  return say(Date.now() - start, true);
}"""


@pytest.mark.node
def test_waits_cost_no_time_and_count_only_where_no_call_was_blocked(tmp_path):
    sleep = "require('util').promisify(setTimeout)"
    handlers = [
        RETRY % "new Promise((done) => require('timers').setTimeout(done, wait))",
        RETRY % "require('timers/promises').setTimeout(wait)",
        f"async () => {{ for (;;) await fetch('https://tides.example/').catch(() => {sleep}(9000)); }}",
        f"async () => say(await Promise.race([{sleep}(7000, 'late'), {sleep}(5000, 'hi')]), true)",
        f"async () => say(await {sleep}(9000, 'hi'))",
    ]
    (one, two, endless, slow, late), _ = outcomes(tmp_path, handlers)
    for turn in (one, two):
        assert (turn.speech, [fault.kind for fault in turn.faults]) == ("63000", ["blocked"])
    assert endless.faults and all(fault.excuse for fault in endless.faults)
    assert slow.speech == "hi" and slow.seconds >= 5
    assert [(fault.code, fault.excuse) for fault in late.faults] == [("timeout", "")]


@pytest.mark.node
def test_a_wait_for_a_database_that_was_blocked_as_the_skill_loaded_is_not_late(tmp_path):
    node = """
        require('net').connect(27017, 'tides.example').on('error', () => process.exit(1));
        exports.handler = () => new Promise((done) => setTimeout(done, 10000, say('no tides')));
    """
    assert talk(write_skill(tmp_path, node=node), OPEN)[0].speech == "no tides"


CONTEXTS = {
    "node": """
        exports.handler = async (event, context) => {
          const { env } = process, start = Date.now(), before = context.getRemainingTimeInMillis();
          await new Promise((done) => setTimeout(done, 20));
          while (context.getRemainingTimeInMillis() > 7900);
          const data = require('fs').readFileSync(`${env.LAMBDA_TASK_ROOT}/data.txt`, 'utf8');
          return say([before, Date.now() - start, context.memoryLimitInMB === env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE, context.logGroupName, env._HANDLER.split('.')[1], data].join(' '));
        };
    """,
    "python": """
        import os, time
        def handler(event, context):
            env, start, before = os.environ, time.time(), context.get_remaining_time_in_millis()
            time.sleep(0.02)
            while context.get_remaining_time_in_millis() > 7900:
                context.log("")
            assert context.identity.cognito_identity_id is context.tenant_id is None
            data = open(env["LAMBDA_TASK_ROOT"] + "/data.txt").read()
            same = str(context.memory_limit_in_mb == env["AWS_LAMBDA_FUNCTION_MEMORY_SIZE"] == "512").lower()
            return say(f"{before} {round((time.time() - start) * 1000)} {same} {context.log_group_name} {env['_HANDLER'].split('.')[1]} {data}")
    """,
}


@pytest.mark.node
@pytest.mark.parametrize("runtime", CONTEXTS)
def test_the_context_and_variables_are_lambdas_and_time_counts_down(tmp_path, runtime):
    files = {"lambda/data.txt": "tides"}
    [turn] = talk(write_skill(tmp_path, files=files, **{runtime: CONTEXTS[runtime]}), OPEN)
    assert turn.speech == "7999 100 true /aws/lambda/skill handler tides"


def test_python_answers_are_encoded_as_lambda_encodes_them(tmp_path):
    python = """
        import collections, datetime, decimal, json
        Point = collections.namedtuple("Point", "x y")
        def handler(event, context):
            if name(event) == "LaunchRequest":
                return json.dumps(say("bytes")).encode()
            if not event["session"].get("attributes"):
                return say("kept", attributes={"n": decimal.Decimal("2.5"), "at": Point(1, b"two")})
            return say("never", attributes={"day": datetime.date.today()})
    """
    launch, kept, refused = talk(write_skill(tmp_path, python=python), OPEN, "go", "go")
    assert launch.speech == "bytes"
    assert kept.attributes == {"n": 2.5, "at": {"x": 1, "y": "two"}}
    assert "Unable to marshal response: Object of type date" in refused.faults[0].message


def test_lambda_does_not_await_a_python_handler(tmp_path):
    python = "async def handler(event, context):\n    return say('hi')"
    [turn] = talk(write_skill(tmp_path, python=python), OPEN)
    [fault] = turn.faults
    assert "does not await" in fault.message
    assert (fault.location.file, fault.excuse) == ("lambda/lambda_function.py", "")


HEADS = {
    "node": """
        exports.handler = () => new Promise((done) => require('https').request('https://tides.example/chart', { method: 'HEAD' },
          (reply) => done(say(reply.resume().headers['content-length']))).end());
    """,
    "python": """
        import asyncio
        async def head():
            reader, writer = await asyncio.open_connection("tides.example", 443, ssl=True)
            writer.write(b"HEAD /chart HTTP/1.1\\r\\nHost: tides.example\\r\\nConnection: close\\r\\n\\r\\n")
            return (await reader.read()).split(b"content-length: ")[1].split()[0].decode()
        def handler(event, context):
            return say(asyncio.run(head()))
    """,
}


@pytest.mark.node
@pytest.mark.parametrize("runtime", HEADS)
def test_the_answer_to_head_keeps_its_length(tmp_path, runtime):
    reply = '[[http]]\nurl = "https://tides.example/*"\nheaders = { Content-Length = "1234" }\n'
    skill = write_skill(tmp_path, files={"skillsleuth.toml": reply}, **{runtime: HEADS[runtime]})
    assert talk(skill, OPEN)[0].speech == "1234"


LAYERS = {
    "node": (
        "exports.handler = async (e) => say(require('/opt/nodejs/a').word(name(e)) + require('/opt/nodejs/b') + require('fs').readFileSync('/opt/c.txt'));",
        {
            "one/nodejs/a.js": "exports.word = (n) => (n === 'Go' ? n.no.such : 'a');",
            "one/nodejs/b.js": "module.exports = 'hidden';",
            "two/nodejs/b.js": "module.exports = 'b';",
        },
    ),
    "python": (
        "import a, b\ndef handler(e, c): return say(a.word(name(e)) + b.b + open('/opt/c.txt').read())",
        {
            "one/python/a.py": "def word(n): return n.no if n == 'Go' else 'a'",
            "one/python/b.py": "b = 'hidden'",
            "two/b.py": "b = 'b'",
        },
    ),
}


@pytest.mark.node
@pytest.mark.usefixtures("isolation")
@pytest.mark.parametrize("runtime", LAYERS)
def test_layers_lie_over_one_another_under_opt(tmp_path, runtime):
    source, files = LAYERS[runtime]
    skill = write_skill(tmp_path, files=files | {"two/c.txt": "c"}, **{runtime: source})
    code = SkillFolder(skill).code("")
    deployment = replace(code.deployment, layers=(code.project / "one", code.project / "two"))
    code = replace(code, deployment=deployment, imports={})
    with mock.patch.object(SkillFolder, "code", return_value=code):
        launch, go = talk(skill, OPEN, "go")
    assert launch.speech == "abc"
    assert str(go.faults[0].location) == f"{next(iter(files))}:1"
