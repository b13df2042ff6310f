"""Programs that are made up at random do the same with probes in, and the probes tell the truth.

Each `t(N)` in them notes that it was called, and is the first thing that its statement or arm does.
"""

import ast
import itertools
import json
import random
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

from skillsleuth.emulator.hosts.node.interpreter import find_node
from skillsleuth.emulator.hosts.probes.rewriting import insertions, parse, rewritten, sites_in
from skillsleuth.emulator.hosts.probes.source_maps import SourceMap, read_map, without_map
from skillsleuth.emulator.hosts.python_host.rewriting import FLAGS, put_probes

# E is an expression, S a statement, B a block's statements, T a call of t, and $ a statement's end.
SCRIPT = {
    "E": "T ? E : E|T || E|T && E|(T ?? (E))|(() => E)()|(async x => E)|`é${E}`|[E, E][T % 2]|"
    "T < T || T > (T)|T ? (T) : x => E|(function () { B }).call(1)|(T || T).none()|/[/]/.test(E)|"
    "(() => ({ k: E }))().k|new (class { k = E; m() { B } })().m()".replace("||", "\0"),
    "S": "E$|x = E$|var v = E$|if (E) S|if (E) S else S|{ B }|for (const k of [1, 2]) S|"
    "do S while (0)$|try { B } catch { B } finally { B }|throw E$|return E$|'use strict'$|"
    "switch (E) { case 0: B case 1: B break; default: B }|x++$|for (;;) { B break }|"
    "{ l: for (const k of [1, 2]) { B continue l } }|{ const { k } = T && E$ B }",
    "B": "S|S S|S S S",
    "$": ";|;|\n|;\r\n| // note\n| /* note */\n",
}
RUN_SCRIPTS = """
const outcome = (code) => {
  const calls = [], ran = [], t = (n) => (calls.push(n), n % 3);
  try { calls.push(typeof new Function('t', '__ran$', 'x', code)(t, ran, 0)); }
  catch (error) { calls.push(`${error?.message ? error : typeof error}`.replace(/(\\(intermediate value\\))+/g, '')); }
  return [calls, Object.keys(ran).map(Number)];
};
process.on('unhandledRejection', () => {});
const pairs = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(pairs.map((pair) => pair.map(outcome))));
"""
MODULE = {
    "E": "(E if T else E)|T or E|T and E and E|(lambda: E)()|[E for _ in 'ab']|f'{T or T}'|"
    "(not E)|(T + 1) // T",
    "S": "E|x = E|'text'|pass|assert E|if E:>|if E:>\nelif E:>\nelse:>|for _ in 'ab':>\nelse:>|"
    "try:>\nexcept Exception:>\nfinally:>|class C:>\nt(C.__doc__ or sorted(vars(C)))|"
    "def f(a: T or 1 = E):>\nt((f(), f.__doc__))|match E:\n case 0: T\n case _: T",
}


def expand(grammar, symbol, rng, numbers, depth):
    if symbol == "T" or (depth <= 0 and symbol == "E"):
        return f"t({next(numbers)})"
    if symbol == ">":
        block = (expand(grammar, "S", rng, numbers, depth) for _ in range(rng.randint(1, 2)))
        return "\n" + textwrap.indent("\n".join(block), "  ")
    forms = grammar[symbol].split("|")
    form = rng.choice(forms[:2] if depth <= 0 and symbol != "$" else forms)
    parts = re.sub(
        r"\b[ESBT]\b|\$(?!\{)|(?<=:)>",
        lambda inner: expand(grammar, inner[0], rng, numbers, depth - 1),
        form,
    )
    return parts.replace("\0", "||")


def programs(grammar, count):
    rng = random.Random(0)
    for _ in range(count):
        numbers = itertools.count()
        yield "\n".join(expand(grammar, "S", rng, numbers, 4) for _ in range(3))


def first_call(text):
    found = re.match(r"t\((\d+)\)", text)
    return found and int(found[1])


@pytest.mark.node
def test_scripts():
    cases = []
    for source in programs(SCRIPT, 400):
        tree = parse(source.encode())
        if not tree.has_error:
            sites = sites_in(tree)
            inserted = insertions({site: number for number, site in enumerate(sites)})
            cases.append((source, rewritten(source.encode(), inserted).decode(), sites))
    pairs = json.dumps([case[:2] for case in cases])
    command = [find_node().program, "-e", RUN_SCRIPTS]
    done = subprocess.run(command, input=pairs, capture_output=True, text=True, check=True)
    told = set()
    for case, outcomes in zip(cases, json.loads(done.stdout), strict=True):
        (source, probed, sites), ((calls, _), (probed_calls, ran)) = case, outcomes
        if "SyntaxError" in calls[-1]:
            assert "SyntaxError" in probed_calls[-1], source
            continue
        assert (probed_calls, probed.count("\n")) == (calls, source.count("\n")), source
        for number, site in enumerate(sites):
            if (call := first_call(site.node.text.decode())) is not None:
                assert (number in ran) == (call in calls), source
                told.add((site.form, number in ran))
    assert len(told) == 6


def run_module(tree):
    calls, ran = [], {}

    def t(value):
        calls.append(value)
        return value % 3 if isinstance(value, int) else 0

    try:
        exec(compile(tree, "made up", "exec"), {"t": t, FLAGS: ran})
    except Exception as error:
        calls.append((repr(error), error.__traceback__.tb_next.tb_lineno))
    return calls, ran


def test_python_modules():
    told = set()
    for source in programs(MODULE, 300):
        tree = ast.parse(source)
        marks = put_probes(tree, 0)
        (calls, _), (probed_calls, ran) = run_module(ast.parse(source)), run_module(tree)
        assert probed_calls == calls, source
        for number, (line, _, column, is_statement) in enumerate(marks):
            if (call := first_call(source.split("\n")[line - 1][column:])) is not None:
                assert (number in ran) == (call in calls), source
                told.add((is_statement, number in ran))
    assert len(told) == 4


def test_a_map_follows_the_columns_that_probes_move():
    rng, place = random.Random(0), Path("/skill/index.js")
    for _ in range(200):
        steps = [
            rng.choice(["C", "E", "gB", "6C"]) + rng.choice(["", "AACA", "AADgBC"])
            for _ in range(9)
        ]
        before = SourceMap({"sources": ["a.ts"], "mappings": f"AAAA;{','.join(steps)}"}, place)
        texts = sorted((rng.randrange(150), rng.randrange(1, 40)) for _ in range(4))
        after = read_map(without_map(before.comment({1: texts}))[1], place, place.parent)
        moved = [
            each._replace(column=each.column + sum(n for at, n in texts if at <= each.column))
            for each in before.rows[1]
        ]
        assert after.rows == [before.rows[0], moved]
