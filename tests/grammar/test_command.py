import csv
import io
import json
import os
import sys

import pytest
import typer
from typer.testing import CliRunner

from skillsleuth.cli.grammar import grammar
from skillsleuth.model.errors import InputError
from tests.support.grammars import JSGF

LIGHTS = """<<root>> = TURN ON <room> -> on({3})
| TURN OFF <room> -> off({3})
.
<room> = THE HALL -> hall
| THE DEN -> den
.
"""
MODEL = {
    "languageModel": {
        "intents": [
            {
                "name": "OrderIntent",
                "samples": ["order {count} cups of {drink}"],
                "slots": [
                    {"name": "drink", "type": "Drink"},
                    {"name": "count", "type": "AMAZON.NUMBER"},
                ],
            },
            {"name": "HoursIntent", "samples": ["when do you close"]},
        ],
        "types": [{"name": "Drink", "values": [{"name": {"value": "tea"}}]}],
    }
}
INTERPRETERS = """
from skillsleuth.model.interaction import IntentMatch

def right(sentence):
    print("thinking")
    _, verb, _, room = sentence.lower().split()
    return f"{verb}({room})"

def wrong(sentence):
    if "OFF" in sentence:
        raise KeyError("off")
    return "on(attic)"

class Stubborn:
    name = "stubborn"
    def resolve(self, utterance, context):
        return [IntentMatch("HoursIntent", 1.0)]

resolver = Stubborn()
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command alone, so that its errors arrive as exceptions."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "lights.bnf").write_text(LIGHTS)
    (tmp_path / "en-US.json").write_text(json.dumps(MODEL))
    (tmp_path / "interpreters.py").write_text(INTERPRETERS)
    (tmp_path / "plain.gram").write_text(JSGF + "public <a> = yes | no;")
    app = typer.Typer()
    app.command()(grammar)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


def test_the_table(run):
    result = run("lights.bnf")
    assert result.exit_code == 0
    assert [" ".join(line.split()) for line in result.stdout.splitlines() if "--" not in line] == [
        "Sentence Translation Covers",
        "TURN ON THE HALL on(hall) root: TURN ON <room>; room: THE HALL",
        "TURN OFF THE DEN off(den) root: TURN OFF <room>; room: THE DEN",
        "",
        "Sentences 4 distinct",
        "Tests 2 (optimal)",
    ]


@pytest.mark.process
def test_json_is_the_same_whatever_the_hash_seed(run, cli):
    arguments = ("grammar", "lights.bnf", "--format", "json", "--at-least", 3)
    first, second = (cli(*arguments, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first.stdout == second.stdout
    result = json.loads(first.stdout)
    assert (result["sentences"], result["optimal"], len(result["tests"])) == (4, True, 3)
    assert result["tests"][0]["translation"] == "on(hall)"


def test_a_syntax_error_is_one_line_and_status_2(cli, tmp_path):
    (tmp_path / "bad.gram").write_text(JSGF + "public <a> x;")
    result = cli("grammar", "bad.gram")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "skillsleuth: bad.gram, line 3, column 12: expected '=', found 'x'\n"


@pytest.mark.process
def test_a_terminal_without_the_script_gets_escapes(cli, tmp_path):
    (tmp_path / "a.gram").write_text(JSGF + "public <a> = café;", encoding="utf-8")
    result = cli("grammar", "a.gram", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "caf\\xe9" in result.stdout


def test_hostile_words_stay_text(run, tmp_path):
    (tmp_path / "bad.gram").write_text(JSGF + 'public <a> = "=cmd()" {\x1b[2J};')
    rows = list(csv.DictReader(io.StringIO(run("bad.gram --format csv").stdout)))
    assert [(row["sentence"], row["translation"]) for row in rows] == [("'=cmd()", "\\x1b[2J")]
    assert "\\x1b[2J" in run("bad.gram").stdout


def test_an_annotation_set(run):
    order, *_, hours = json.loads(run("en-US.json --format annotations").stdout)["data"]
    slots = order["expected"][0]["intent"]["slots"]
    assert order["inputs"]["utterance"] == f"order {slots['count']['value']} cups of tea"
    assert hours == {
        "inputs": {"utterance": "when do you close"},
        "expected": [{"intent": {"name": "HoursIntent", "slots": {}}}],
    }


def test_botium_utterances(run, tmp_path):
    assert run("plain.gram --format botium").stdout == "plain\nyes\nno\n"
    run("en-US.json --format botium --output spec")
    hours, order = sorted((tmp_path / "spec").iterdir())
    assert order.name == "orderintent.utterances.txt"
    assert hours.read_text() == "HoursIntent\nwhen do you close\n"


@pytest.mark.parametrize("target", ["interpreters.py:right", "interpreters:right"])
def test_run_passes_on_a_function_that_agrees(run, target):
    result = run(f"lights.bnf --run {target} --format json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["run"] == {"resolver": target, "failed": 0}


def test_run_fails_on_a_wrong_answer_or_an_exception(run):
    result = run("lights.bnf --run interpreters.py:wrong")
    assert result.exit_code == 1
    assert "FAIL: got on(attic)" in result.stdout
    assert "FAIL: KeyError: 'off'" in result.stdout


def test_run_takes_a_resolver(run):
    result = run("en-US.json --run interpreters.py:resolver --top 1")
    assert result.exit_code == 1
    assert "1 passed, 1 failed, on stubborn" in result.stdout


def test_run_on_the_local_resolver(run):
    result = run("en-US.json --run local --format json")
    assert result.exit_code == 0
    assert {test["actual"] for test in json.loads(result.stdout)["tests"]} == {
        "OrderIntent",
        "HoursIntent",
    }


def test_problems_decide_the_exit_status(run, tmp_path):
    (tmp_path / "twice.gram").write_text(JSGF + "public <a> = x {1} | x {2};")
    (tmp_path / "spare.gram").write_text(JSGF + "public <a> = x; <b> = y;")
    lines = ["twice.gram", "twice.gram --fail-on error", "spare.gram", "spare.gram --fail-on note"]
    assert [run(line).exit_code for line in lines] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("declared", "saved"),
    [("Shift_JIS", "shift_jis"), ("Shift_JIS", "utf-8"), ("UTF-8", "utf-16"), ("UTF-16", "utf-8")],
)
def test_encodings(run, tmp_path, declared, saved):
    text = f"#JSGF V1.0 {declared} ja;\r\ngrammar a;\r\npublic <a> = はい;"
    (tmp_path / "ja.gram").write_bytes(text.encode(saved))
    assert json.loads(run("ja.gram --format json").stdout)["tests"][0]["sentence"] == "はい"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.gram", "missing.gram: no such file"),
        ("lights.bnf --top 1 --share 5", "either --top or --share"),
        ("lights.bnf --share 0", "expected a percentage"),
        ("lights.bnf -o lights.bnf", "that file is the grammar"),
        ("lights.bnf --format botium", "give --output DIR"),
        ("plain.gram --format annotations", "needs intents or translations"),
        ("lights.bnf --run local", "needs an interaction model"),
        ("lights.bnf --run nonsense", "expected local, smapi, FILE.py:NAME or MODULE:NAME"),
        ("lights.bnf --run interpreters.py:absent", "no attribute 'absent'"),
        ("lights.bnf --run interpreters.py:Stubborn", "expected a function or a Resolver"),
    ],
)
def test_bad_usage(run, line, message):
    with pytest.raises(InputError, match=message):
        run(line)
