"""Closed pipes, signals and errors that nobody foresaw."""

import json
import os
import signal
import tempfile
import threading

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.reports import tables
from skillsleuth.reports.unforeseen import without_passwords
from skillsleuth.storage import Store
from skillsleuth.workflows.crawl import run as crawling
from skillsleuth.workflows.results import export
from tests.support.commands import COMMAND, SHOW_BUGS, run_unchecked
from tests.support.fork_server import popen
from tests.support.results import finding, report, stored
from tests.support.skills import write_files

URL = "postgresql://ada:open%20sesame@db.invalid/results"
CHATTY = 'def reply(text):\n    return "We open at nine. What else can I do for you?"\n'


@pytest.fixture
def closed():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def status_of(folder, *words, **streams):
    return popen([*COMMAND, *words], cwd=folder, **streams).wait(300)


@pytest.mark.parametrize(
    ("words", "status"),
    [("--help", 0), ("rules", 0), ("nonsense", 2), ("report -o /dev/stdout --fail-on never", 0)],
)
@pytest.mark.process
def test_a_closed_pipe_changes_no_status(tmp_path, closed, words, status):
    stored(tmp_path, report(finding()))
    assert status_of(tmp_path, *words.split(), stdout=closed, stderr=closed) == status


@pytest.mark.process
def test_a_closed_pipe_loses_no_audit(tmp_path, closed):
    write_files(tmp_path, {"bot.py": CHATTY})
    words = "audit desk --via chat --api python --handler bot.py:reply --max-turns 2 --offline"
    status = status_of(tmp_path, *words.split(), stdout=closed, stderr=closed)
    assert status == run_unchecked(tmp_path, "report").returncode
    with Store.open(tmp_path / "skillsleuth.db") as store:
        assert next(store.reports()).recording.steps


@pytest.mark.process
def test_json_lines_end_when_nobody_reads_them(tmp_path, closed):
    intents = [{"name": "GoIntent", "samples": ["los"]}]
    model = {"interactionModel": {"languageModel": {"invocationName": "a b", "intents": intents}}}
    (tmp_path / "de-DE.json").write_text(json.dumps(model))
    reader, writer = os.pipe()
    with os.fdopen(reader) as endless, os.fdopen(writer, "w") as lines:
        print('{"text": "los"}', file=lines, flush=True)
        words = ("match", "de-DE.json", "--jsonl")
        assert status_of(tmp_path, *words, stdin=endless, stdout=closed) == 0


@pytest.mark.process
def test_a_result_that_cannot_be_written_is_no_success(tmp_path):
    (tmp_path / "read-only").touch()
    with (tmp_path / "read-only").open() as unwritable:
        assert status_of(tmp_path, "--version", stdout=unwritable) == 2


@pytest.mark.process
def test_a_file_behind_dev_stdout_is_added_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as out:
        assert status_of(tmp_path, "report", "--schema", "-o", "/dev/stdout", stdout=out) == 0
    assert log.read_text().startswith("earlier\n{")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_an_export_leaves_nothing(cli, tmp_path, monkeypatch, number):
    stored(tmp_path, report(finding()))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(tables, "_findings", lambda *_: signal.raise_signal(number))
    earlier = signal.signal(number, signal.default_int_handler if number == 2 else signal.SIG_DFL)
    done = cli("report", "-o", "out.xlsx")
    signal.signal(number, earlier)
    assert done.returncode == 3 and done.stderr.endswith("skillsleuth: interrupted\n")
    assert [path.name for path in tmp_path.iterdir()] == ["skillsleuth.db"]


def test_a_signal_sent_twice_interrupts_once_and_nohup_holds(cli, tmp_path, monkeypatch):
    def stored_run(*_):
        signal.raise_signal(signal.SIGHUP)
        passed.append("hang-up")
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            passed.append("clean-up")

    passed = []
    monkeypatch.setattr(export, "stored_run", stored_run)
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    status = cli("report").returncode
    signal.signal(signal.SIGHUP, earlier)
    assert (status, passed) == (3, ["hang-up", "clean-up"])


def test_any_command_sweeps_what_a_kill_left(cli, tmp_path, monkeypatch):
    left = [".sleuthtmp0000000a", "tmp/.sleuthtmp0000000b/sheet"]
    write_files(tmp_path, dict.fromkeys(left, "half"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    cli("--version")
    assert list(tmp_path.rglob("*")) == [tmp_path / "tmp"]


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (ValueError(f"cannot reach {URL}\nwith open sesame"), "ValueError: cannot reach postgres"),
        (RecursionError("too deep"), "RecursionError: too deep"),
        (MemoryError(), "memory ran out"),
        (EOFError(), "EOFError"),
        (BrokenPipeError(32, "Broken pipe"), "BrokenPipeError"),
        (typer.Abort(), "Abort"),
        (SystemExit(0), "SystemExit"),
        (SystemExit(1), "SystemExit"),
    ],
)
def test_an_unforeseen_error_is_one_line_and_status_3(tmp_path, monkeypatch, error, words):
    monkeypatch.setattr(export, "stored_run", failing(error))
    done = run_unchecked(tmp_path, "report", "--db", URL)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)
    assert words in done.stderr and "sesame" not in done.stderr


def test_the_traceback_can_be_asked_for_and_fails_a_test(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "stored_run", failing(KeyError(URL)))
    done = run_unchecked(tmp_path, "report", extra=SHOW_BUGS)
    assert done.returncode == 3 and "in fail" in done.stderr and "sesame" not in done.stderr
    with pytest.raises(AssertionError, match="Traceback"):
        cli("report")


def test_an_error_in_a_thread_is_one_line(tmp_path, monkeypatch):
    def stored_run(*_):
        (thread := threading.Thread(target=failing(OSError("gone")))).start()
        thread.join()
        raise typer.Exit

    monkeypatch.setattr(export, "stored_run", stored_run)
    (line,) = run_unchecked(tmp_path, "report").stderr.splitlines()
    assert "OSError: gone" in line


def test_a_crawl_that_runs_out_of_memory_names_its_source(tmp_path, monkeypatch):
    monkeypatch.setattr(crawling, "SourceScan", failing(MemoryError()))
    done = run_unchecked(tmp_path, "crawl", "huge.jsonl", "--static", "--offline")
    assert done.returncode == 3 and done.stderr.startswith("skillsleuth: huge.jsonl: memory ran")


def test_bad_usage_quotes_no_password(cli):
    done = cli("report", URL)
    assert done.returncode == 2 and "db.invalid" in done.stderr and "sesame" not in done.stderr


@given(st.text("xyz@:/%#?!", min_size=1), st.sampled_from(["", ":5432"]))
def test_a_password_is_struck_out_whatever_it_holds(password, port):
    line = f"postgresql://ada:{password}@host{port}/db?password=zz failed"
    assert without_passwords(line) == f"postgresql://ada:***@host{port}/db?password=*** failed"
