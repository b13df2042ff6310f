import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from skillsleuth.cli.display import exit_status
from skillsleuth.cli.options import FailOn
from skillsleuth.model.errors import InputError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Severity, Suppressed, Verdict
from skillsleuth.model.recording import Coverage, Status, StopReason
from skillsleuth.workflows.results.export import stored_run
from tests.support.exports import csv_rows, with_skill
from tests.support.results import finding, report, stored

WARNED = report(finding(Severity.WARNING))
FAILED = report(skill_id="zebra-facts", steps=(), status=Status.FAILED)


@pytest.mark.parametrize(
    ("reports", "fail_on", "expected"),
    [
        ([report()], "note", 0),
        ([WARNED], "error", 0),
        ([WARNED], "warning", 1),
        ([WARNED], "note", 1),
        ([report(finding())], "never", 0),
        ([report(verdict=Verdict(suppressed=(Suppressed(finding(), "known"),)))], "note", 0),
        ([report(coverage=Coverage(unexplored=9, stop_reason=StopReason.TURN_BUDGET))], "note", 0),
        ([report(status=Status.PARTIAL)], "warning", 3),
        ([FAILED, report()], "never", 3),
        ([FAILED, WARNED], "warning", 1),
        ([FAILED, WARNED], "error", 3),
    ],
)
def test_exit_status(reports, fail_on, expected):
    assert exit_status(reports, FailOn(fail_on)) == expected


def test_the_latest_run_is_shown_unless_another_is_chosen(cli, tmp_path):
    stored(tmp_path, WARNED, FAILED)
    stored(tmp_path, report())
    latest = cli("report")
    assert (latest.returncode, latest.stdout.splitlines()[-1]) == (0, "No findings.")
    assert latest.stderr.startswith("Run 2: audit, ")
    first = cli("report", "--run", 1, "--format", "json")
    assert first.returncode == 1
    assert [skill["status"] for skill in json.loads(first.stdout)["skills"]] == [
        "complete",
        "failed",
    ]


def test_a_file_gets_plain_text_and_standard_output_nothing(cli, tmp_path, monkeypatch):
    stored(tmp_path, WARNED, FAILED)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in cli("report").stdout
    result = cli("report", "--output", "report.txt", "--fail-on", "error")
    assert (result.returncode, result.stdout) == (3, "")
    text = (tmp_path / "report.txt").read_text()
    assert "warning: positive-rating-request" in text
    assert "\x1b" not in text


@pytest.mark.process
def test_a_terminal_without_unicode_gets_escapes(cli, tmp_path):
    stored(tmp_path, report(finding(message="こ")))
    result = cli("report", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert r"\u3053" in result.stdout


@pytest.mark.process
def test_a_reader_that_leaves_early_does_not_change_the_exit_status(tmp_path):
    stored(tmp_path, report())
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "skillsleuth", "report"]
    result = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert result.returncode == 0
    assert "Broken" not in result.stderr


def test_a_missing_database_is_bad_input_and_is_not_created(cli, tmp_path):
    result = cli("report", "--db", "typo.db")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("skillsleuth: typo.db: no such database")
    assert list(tmp_path.iterdir()) == []


def test_the_report_is_never_written_over_the_database(cli, tmp_path):
    stored(tmp_path, report())
    before = (tmp_path / "skillsleuth.db").read_bytes()
    assert cli("report", "--output", tmp_path / "skillsleuth.db").returncode == 2
    assert (tmp_path / "skillsleuth.db").read_bytes() == before


def test_filters_narrow_the_export_and_the_exit_status(cli, tmp_path):
    games = with_skill(report(finding(), skill_id="a"), category="GAMES", developer="Acme")
    news = with_skill(report(finding(Severity.NOTE), skill_id="b"), category="NEWS")
    stored(tmp_path, games, news)
    for options, status, ids in [
        (("--category", "news"), 0, ["b"]),
        (("--category", "Noticias"), 0, ["b"]),
        (("--severity", "note"), 0, ["b"]),
        (("--developer", "acme", "--rule", "positive-rating-request"), 1, ["a"]),
    ]:
        assert cli("report", "-o", "out.csv", *options).returncode == status
        rows = csv_rows((tmp_path / "out.csv").read_bytes())
        assert [row["skill_id"] for row in rows] == ids


@pytest.mark.parametrize(
    ("typed", "hint"),
    [(Filter(rules=["help-brokn"]), "help-broken"), (Filter(categories=["game"]), "GAMES")],
)
def test_a_misspelt_filter_is_no_clean_report(tmp_path, typed, hint):
    stored(tmp_path, with_skill(WARNED, category="GAMES"))
    with (
        pytest.raises(InputError, match=hint),
        stored_run(tmp_path / "skillsleuth.db", typed, False),
    ):
        pass


@pytest.mark.parametrize("options", [("--format", "csv"), ("-o", "old.csv")])
def test_an_export_that_fails_halfway_leaves_nothing(cli, tmp_path, options):
    stored(tmp_path, WARNED, FAILED)
    with closing(sqlite3.connect(tmp_path / "skillsleuth.db")) as connection, connection:
        connection.execute("update recordings set document = x'00' where audit_id = 2")
    (tmp_path / "old.csv").write_text("last week")
    result = cli("report", *options)
    assert (result.returncode, result.stdout) == (2, "")
    assert (tmp_path / "old.csv").read_text() == "last week"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.csv", "skillsleuth.db"]


def test_the_schema_is_printed_without_a_database(cli):
    assert json.loads(cli("report", "--schema").stdout)["title"] == "SkillSleuth report"
