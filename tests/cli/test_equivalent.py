import json
import subprocess

import pytest

from tests.support.commands import COMMAND
from tests.support.fork_server import popen

pytestmark = pytest.mark.models

SAME = {"seed": "find a café", "paraphrase": "please look for a café"}
OPPOSITE = {"seed": "save my birthday", "paraphrase": "delete my birthday"}


def test_it_says_why(cli):
    done = cli("equivalent", "save my birthday", "Could you delete my birthday?")
    assert done.returncode == 0
    assert "not the same request" in done.stdout
    assert '"save my birthday" with "delete my birthday"' in done.stdout
    assert 'opposite: "delete" in place of "save"' in done.stdout


@pytest.mark.process
def test_each_line_is_answered_before_the_next_is_sent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with popen([*COMMAND, "equivalent", "--jsonl"], **pipes, text=True) as process:
        for request, expected in ((SAME, True), (OPPOSITE, False)):
            print(json.dumps(request), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["equivalent"] is expected
    assert process.returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_long_file_is_answered_in_order_however_it_was_saved(cli, encoding):
    """Lines are padded, so that a few fill more than one read."""
    lines = [json.dumps(pair, ensure_ascii=False).rjust(997) for pair in (SAME, OPPOSITE)] * 50
    done = cli("equivalent", "--jsonl", stdin="\r\n".join(lines).encode(encoding))
    assert done.returncode == 0
    answers = [json.loads(line)["equivalent"] for line in done.stdout.splitlines()]
    assert answers == [True, False] * 50


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"seed": "a"}', 'line 3: expected {"seed": "...", "paraphrase": "..."}'),
        ("x" * 1_100_000, "line 3: longer than the limit"),
    ],
    ids=["incomplete", "long"],
)
def test_the_lines_before_a_bad_one_are_answered(cli, line, cause):
    done = cli("equivalent", "--jsonl", stdin=f"{json.dumps(SAME)}\n\n{line}\n")
    assert (done.returncode, len(done.stdout.splitlines())) == (2, 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a"], "either two commands"),
        (["a", "b", "--jsonl"], "either two commands"),
        (["a", "b", "--cross-encoder", "./absent"], "neither a folder nor"),
        (["a", "b", "--cross-encoder", "."], "it has no config.json"),
        (["a", "b", "--cross-encoder", "some/model", "--offline"], "not downloaded yet"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, cause):
    done = cli("equivalent", *arguments)
    assert done.returncode > 1
    assert cause in done.stderr
