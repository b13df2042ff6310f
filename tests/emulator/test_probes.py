"""Which of a skill's lines ran, through both hosts."""

import base64
import json
import textwrap

import pytest

from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, transport_for, write_skill
from tests.support.versions import declaring

NODE = """\
    const words = require('./words.js');
    exports.handler = async (event) => {
      if (event.request.type === 'LaunchRequest')
        return words.say('Hello'); // opened
      return words.say(event.never ? 'No' : 'Off we go'); // went
    };
    function idle() {
      return 1; // never
    }
"""
NODE_WORDS = """\
    exports.say = (text) => ({
      response: { outputSpeech: { type: 'PlainText', text }, shouldEndSession: false },
    });
"""
PYTHON = """\
    import words
    def handler(event, context):
        if event["request"]["type"] == "LaunchRequest":
            return words.say("Hello")  # opened
        return words.say("No" if "never" in event else "Off we go")  # went
    def idle():
        return 1  # never
"""
PYTHON_WORDS = """\
    def say(text):
        speech = {"type": "PlainText", "text": text}
        return {"response": {"outputSpeech": speech, "shouldEndSession": False}}
"""
COMMON_JS = {"lambda/index.js": NODE, "lambda/words.js": NODE_WORDS}
MODULES = {
    "lambda/package.json": {"type": "module"},
    "lambda/index.js": NODE.replace(
        "const words = require('./words.js')", "import * as words from './words.js'"
    ).replace("exports.", "export const "),
    "lambda/words.js": NODE_WORDS.replace("exports.", "export const "),
}
PYTHONS = {"lambda/lambda_function.py": PYTHON, "lambda/words.py": PYTHON_WORDS}


def labels(skill, trace, places):
    """The comments on the lines of these statements."""
    marks = (trace.marks[place] for place in places)
    lines = ((skill / m.file).read_text().split("\n")[m.line - 1] for m in marks if m.is_statement)
    return {line.split()[-1] for line in lines if "// " in line or "# " in line}


def traced(skill, *dialogue):
    with transport_for(skill) as transport:
        conversation = transport.open(Scenario())
        return [conversation.say(words) for words in dialogue], transport.code


@pytest.mark.node
@pytest.mark.parametrize("files", [COMMON_JS, MODULES, PYTHONS], ids=["cjs", "esm", "python"])
def test_each_turn_tells_what_it_ran(tmp_path, files):
    skill = write_skill(tmp_path, files=files)
    turns, trace = traced(skill, OPEN, "go", "go")
    assert [turn.speech for turn in turns] == ["Hello", "Off we go", "Off we go"]
    assert [labels(skill, trace, turn.ran) for turn in turns] == [{"opened"}, {"went"}, {"went"}]
    assert turns[1].ran is turns[2].ran
    missed = set(range(len(trace.marks))) - trace.reached
    assert labels(skill, trace, missed) == {"never"}
    assert [trace.marks[place].is_statement for place in missed].count(False) == 1
    assert trace.reached - turns[0].ran - turns[1].ran, "what ran as it loaded"


@pytest.mark.node
@pytest.mark.parametrize("runtime", ["nodejs14.x", "nodejs22.x", "nodejs24.x"])
def test_each_node_has_its_own_way_to_load_modules(tmp_path, runtime):
    files = MODULES | declaring(runtime)
    files["lambda/index.js"] = "import { word } from './old.cjs';\n" + textwrap.dedent(
        files["lambda/index.js"]
    ).replace("'Hello'", "word()")
    files["lambda/old.cjs"] = "exports.word = () =>\n  typeof require.cache; // old"
    skill = write_skill(tmp_path, files=files)
    [turn], trace = traced(skill, OPEN)
    assert (turn.speech, labels(skill, trace, turn.ran)) == ("object", {"opened", "old"})


def test_lines_that_were_taken_out_count_when_they_run_again(tmp_path):
    skill = write_skill(tmp_path, files=PYTHONS)
    with transport_for(skill) as transport:
        transport.open(Scenario()).say(OPEN)
        transport.code.reached.clear()
        transport.open(Scenario()).say(OPEN)
        assert labels(skill, transport.code, transport.code.reached) == {"opened"}


@pytest.mark.node
def test_a_server_that_is_a_module_leaves_require_whole(tmp_path):
    server = """\
        import http from 'node:http';
        import { fileURLToPath } from 'node:url';
        import { word } from './old.cjs';
        import { say } from './words.js';
        const answer = (request, reply) => reply.end(JSON.stringify(say(word()))); // LaunchRequest
        if (process.argv[1] === fileURLToPath(import.meta.url))
          http.createServer(answer).listen(3000);
    """
    package = {
        "type": "module",
        "scripts": {"start": "node server.js"},
        "engines": {"node": "22.x"},
    }
    files = {
        "lambda/package.json": package,
        "lambda/server.js": server,
        "lambda/words.js": MODULES["lambda/words.js"],
        "lambda/old.cjs": "exports.word = () =>\n  typeof require.cache; // old",
    }
    skill = write_skill(tmp_path, files=files)
    [turn], trace = traced(skill, OPEN)
    assert (turn.speech, labels(skill, trace, turn.ran)) == ("object", {"LaunchRequest", "old"})


def lines_of(trace):
    """By file: whether each line with a statement was reached."""
    found = {}
    for place, mark in enumerate(trace.marks):
        if mark.is_statement:
            lines = found.setdefault(mark.file.removeprefix("lambda/"), {})
            lines[mark.line] = lines.get(mark.line, False) or place in trace.reached
    return found


@pytest.mark.node
@pytest.mark.parametrize(
    "code",
    [
        {"node": "exports.handler = async () => {\n0; // before\nnull.x;\n0; // after\n};"},
        {"node": "exports.handler = () => {\n0; // before\nprocess.exit(1);\n0; // after\n};"},
        {"python": "def handler(e, c):\n    e  # before\n    1 / 0\n    e  # after"},
        {"python": "def handler(e, c):\n    e  # before\n    raise SystemExit\n    e  # after"},
        {"python": "import time\ndef handler(e, c):\n    time.sleep(60)  # before"},
    ],
)
def test_a_turn_that_fails_keeps_what_it_ran(tmp_path, code):
    skill = write_skill(tmp_path, **code)
    [turn], trace = traced(skill, OPEN)
    assert turn.faults
    assert labels(skill, trace, turn.ran) == {"before"}


@pytest.mark.node
def test_node_code_cannot_tell_that_it_has_probes(tmp_path):
    source = """\
        #!/usr/bin/env node
        /* é */ 'use strict'
        const vm = require('vm'), fs = require('fs')
        const half = (n) => n > 1 ? n / 2 : 0, named = null || function () {}
        const seen = [half.name, named.name, (function () { return typeof this })()]
        ;[1].forEach((n) => { if (n) seen.push(hoisted()) // no semicolon
          else seen.push('else') })
        function hoisted() { out: for (;;) for (;;) break out
          return 'hoisted' }
        seen.push(vm.runInNewContext(`(${half})(8)`), String(half))
        seen.push(fs.readFileSync(__filename, 'utf8').includes('ran' + '$'))
        try { (seen.none || seen.nor).call.x() } catch (error) { seen.push(error.name) }
        try { (seen.none || seen).odd() } catch (error) { seen.push(error.message) }
        try { const { a } = seen.none && seen } catch (error) { seen.push(error.message) }
        exports.handler = async () => ({ response: { card: { type: 'Simple', content: seen.join('|') } } })
    """
    text = "\ufeff" + textwrap.dedent(source).partition("\n")[2].replace("\n", "\r\n")
    for name, code in (("hashbang", source), ("marked", text)):
        [turn], trace = traced(write_skill(tmp_path / name, files={"lambda/index.js": code}), OPEN)
        assert turn.payloads[0].response["response"]["card"]["content"].split("|", 7)[:7] == [
            *("half", "", "undefined", "hoisted", "4", "(n) => n > 1 ? n / 2 : 0", "false")
        ]
        said = turn.payloads[0].response["response"]["card"]["content"]
        assert "(seen.none || seen).odd is not a function" in said
        assert "of '(seen.none && seen)'" in said
        assert list(lines_of(trace)["index.js"].values()).count(False) == 1, "the else"


def test_python_code_cannot_tell_that_it_has_probes(tmp_path):
    source = '''\
        """Module."""
        from __future__ import annotations
        import dataclasses, enum, inspect, threading

        class Colour(enum.Enum):
            """Class."""
            RED = 1 if __doc__ else 2

        @dataclasses.dataclass
        class Pot:
            size: int or None = 3

        def count():
            """Function."""
            got = (yield 1) or 2
            yield got  # threaded

        def handler(event, context):
            seen = [__doc__, Colour.__doc__, count.__doc__, list(Colour), Pot(), Pot.__annotations__]
            thread = threading.Thread(target=lambda: seen.extend(count()))
            thread.start(), thread.join()
            seen += [sorted(locals()), inspect.getsource(Pot).count("ran")]
            raise ValueError(" ".join(map(str, seen)))
    '''
    skill = write_skill(tmp_path, files={"lambda/lambda_function.py": source})
    [turn], trace = traced(skill, OPEN)
    assert turn.faults[0].message == (
        "ValueError: Module. Class. Function. [<Colour.RED: 1>] Pot(size=3) "
        "{'size': 'int or None'} 1 2 ['context', 'event', 'seen', 'thread'] 0"
    )
    assert turn.faults[0].location.line == 23
    assert labels(skill, trace, turn.ran) == {"threaded"}


@pytest.mark.node
def test_the_node_files_that_count(tmp_path):
    idle = "exports.f = () => {\n  return 1;\n};\n"
    node = """
        const tables = require('./tables'), copied = require('./lib/copied');
        module.require('./found' + '.js');
        const later = (game) => [require('./lazy'), require(`./games/${game}`), require('./broken')];
        if (process.env.DEBUGGING) require('./local-debugger');
        exports.handler = async () => say((await import('./modern.mjs')).word());
    """
    files = {f"lambda/{name}.js": idle for name in ("lazy", "found", "games/snap", "deploy")}
    files |= {
        "lambda/local-debugger.js": idle,
        "lambda/test/index.js": idle,
        "lambda/modern.mjs": "export function word() {\n  return 'hi';\n}",
        "lambda/broken.js": "exports.f = (;",
        "lambda/tables.js": "const a = [1];\nconst b = [2];\nmodule.exports = { a, b };",
        "lambda/lib/copied.js": f"if (typeof define === 'function' && define.amd) 0;\n{idle}",
    }
    with transport_for(write_skill(tmp_path, node=node, files=files)) as transport:
        assert transport.open(Scenario()).say(OPEN).speech == "hi"
        lines, notices = lines_of(transport.code), transport.notices
    assert lines.pop("index.js")
    assert lines == {
        "tables.js": {1: True},
        "found.js": {1: True, 2: False},
        "lazy.js": {1: False, 2: False},
        "games/snap.js": {1: False, 2: False},
        "modern.mjs": {2: True},
    }
    assert "Line coverage leaves out some files: lambda/broken.js could not be parsed." in notices


def test_the_python_files_that_count(tmp_path):
    idle = "def f():\n    return 1\n"
    python = """
        import importlib.util, os, sys, tables, copied
        sys.path.append(os.path.dirname(__file__) + "/../shared")
        import common
        found = importlib.import_module("".join(["fo", "und"]))
        def later():
            import lazy, broken
        def handler(event, context):
            return say("hi")
    """
    names = ("lazy", "found", "deploy", "test_it", "copied", "../shared/common")
    files = {f"lambda/{name}.py": idle for name in names} | {
        "lambda/copied-1.0.dist-info/RECORD": "copied.py,,\n",
        "lambda/broken.py": "def f(:",
        "lambda/tables.py": '"""Tables."""\nA = [1]\nB = [2]\n',
    }
    with transport_for(write_skill(tmp_path, python=python, files=files)) as transport:
        assert transport.open(Scenario()).say(OPEN).speech == "hi"
        lines, notices = lines_of(transport.code), transport.notices
    assert lines.pop("lambda_function.py")
    assert lines == {
        "tables.py": {2: True},
        "found.py": {1: True, 2: False},
        "shared/common.py": {1: True, 2: False},
        "lazy.py": {1: False, 2: False},
    }
    assert "Line coverage leaves out some files: lambda/broken.py could not be parsed." in notices


def test_the_measure_goes_on_after_a_second_try_on_another_version(tmp_path):
    python = """
        def handler(event, context):
            if (kind := name(event)) == "Never":
                return None  # never
            return say(kind)  # said
    """
    skill = write_skill(tmp_path, python=python, files=declaring("python3.7"))
    with transport_for(skill) as transport:
        turn, trace = transport.open(Scenario()).say(OPEN), transport.code
        assert labels(skill, trace, turn.ran) == {"said"}
        assert labels(skill, trace, set(range(len(trace.marks))) - trace.reached) == {"never"}
        assert not any("coverage" in notice for notice in transport.notices)


@pytest.mark.node
def test_a_file_that_the_skill_changes_as_it_loads_is_left_out(tmp_path):
    node = """
        const load = require.extensions['.js'];
        require.extensions['.js'] = (module, file) => module._compile(`exports.word = 'made'`, file);
        const { word } = require('./other');
        require.extensions['.js'] = load;
        exports.handler = async () => say(word);
    """
    skill = write_skill(tmp_path, node=node, files={"lambda/other.js": "exports.word = 'written';"})
    with transport_for(skill) as transport:
        assert transport.open(Scenario()).say(OPEN).speech == "made"
        assert list(lines_of(transport.code)) == ["index.js"]
        assert any("other.js did not load as it is written" in n for n in transport.notices)


@pytest.mark.node
def test_typescript_is_measured_in_its_source_without_the_compilers_helpers(tmp_path):
    source = """\
        interface Reply { text: string }
        const refuse = (why: string): never => { throw new Error(why); };
        export async function handler(event: any) {
          const reply: Reply = await Promise.resolve({ text: 'hi' });
          if (event.never) {
            return refuse('never');
          }
          if (event.request.intent) return [event.a ? 1 : 2, event.b ? 3 : 4].concat(event.c.d,
            5,
            6);
          return { response: { outputSpeech: { type: 'PlainText', text: reply.text }, shouldEndSession: false } };
        }
    """
    settings = {"compilerOptions": {"target": "es5", "outDir": "dist"}}
    files = {"lambda/src/index.ts": source, "lambda/tsconfig.json": settings}
    turns, trace = traced(write_skill(tmp_path, files=files), OPEN, "go")
    assert turns[0].speech == "hi"
    assert str(turns[1].faults[0].location) == "lambda/src/index.ts:8"
    lines = lines_of(trace)
    assert list(lines) == ["src/index.ts"]
    assert lines["src/index.ts"] == dict.fromkeys((2, 3, 4, 5, 8, 11), True) | {6: False}


SOURCE = "export const handler = async (event) => {\n  if (event.never)\n    return 0;\n  return {};\n};\n"
BUNDLE = """\
var __commonJS = (made) => {
  return made;
};
// node_modules/tool/index.js
var tool = 1;
// src/main.js
exports.handler = async (event) => {
  if (event.never) return 0;
  return {};
};
"""
MAP = {
    "version": 3,
    "sources": ["webpack://skill/./node_modules/tool/index.js", "webpack://skill/./src/main.js"],
    "sourcesContent": ["", SOURCE],
    "mappings": ";;;;AAAA;;ACAA;EACE,iBACE;EACF",
}
MINIFIED = "exports.handler=async()=>({});" + "exports.f=function(a){return a+1};" * 40


def committed(tmp_path, bundle, source=SOURCE, source_map=None):
    files = {"lambda/index.js": bundle, "lambda/src/main.js": source}
    files |= {"lambda/index.js.map": source_map} if source_map else {}
    with transport_for(
        write_skill(tmp_path, files=files), handler="lambda/index.handler"
    ) as opened:
        assert opened.open(Scenario()).say(OPEN).payloads
        return opened.code, " ".join(opened.notices)


@pytest.mark.node
@pytest.mark.parametrize("is_inline", [True, False])
def test_a_committed_bundle_is_measured_in_its_own_sources(tmp_path, is_inline):
    inline = "data:application/json;base64," + base64.b64encode(json.dumps(MAP).encode()).decode()
    bundle = f"{BUNDLE}//# sourceMappingURL={inline if is_inline else 'index.js.map'}\n"
    trace, _ = committed(tmp_path, bundle, source_map=None if is_inline else MAP)
    assert lines_of(trace) == {"src/main.js": {1: True, 2: True, 3: False, 4: True}}


@pytest.mark.node
@pytest.mark.parametrize(
    ("bundle", "source", "source_map", "why"),
    [
        (BUNDLE, SOURCE, None, "is a bundle"),
        (BUNDLE, f"// edited since\n{SOURCE}", MAP, "is a bundle"),
        (BUNDLE, SOURCE, MAP | {"mappings": "AA!A"}, "is a bundle"),
        (MINIFIED, SOURCE, None, "is minified"),
    ],
    ids=["no map", "stale map", "damaged map", "minified"],
)
def test_no_figure_is_better_than_a_misleading_one(tmp_path, bundle, source, source_map, why):
    trace, notices = committed(tmp_path, bundle, source, source_map)
    assert trace is None
    assert f"Line coverage was not measured: lambda/index.js {why}" in notices
