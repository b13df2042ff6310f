import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from skillsleuth.model.errors import InputError
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from tests.support.results import report

# Waits for a line, so that several can be let go at the same moment.
WORKER = """
import sys
from skillsleuth.storage import Store
print("ready", flush=True)
input()
with Store.open(sys.argv[1]) as store:
    print(store.start_run("audit"), "alembic" in sys.modules)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.db"


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def fill(path):
    with Store.open(path) as store:
        store.save(store.start_run("audit"), report(), RuleSettings())


@pytest.mark.process
def test_processes_can_create_one_database_at_once_and_none_imports_alembic(path):
    command = [sys.executable, "-c", WORKER, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        print(file=worker.stdin, flush=True)
    answers = sorted(worker.communicate(timeout=120)[0] for worker in workers)
    assert answers == ["1 False\n", "2 False\n", "3 False\n"]


@pytest.mark.parametrize("name", ["with space.db", "100%25 sure?#.db", "résultats.db", ":memory:"])
def test_any_file_name_means_that_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    fill(name)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_file_that_is_no_database_is_left_alone(path):
    path.write_text("id,name\n" * 100)
    with pytest.raises(InputError, match=r"results\.db: not a database"):
        Store.open(path)
    assert path.read_text() == "id,name\n" * 100


def test_another_programs_database_is_left_alone(path):
    alter(path, "create table alembic_version (version_num text)")
    before = path.read_bytes()
    with pytest.raises(InputError, match="another program's database"):
        Store.open(path)
    assert path.read_bytes() == before


def test_a_newer_database_is_refused(path):
    fill(path)
    alter(path, "update skillsleuth_version set version_num = '0999'")
    with pytest.raises(InputError, match=r"newer SkillSleuth \(format 0999"):
        Store.open(path)


def test_a_truncated_database_is_called_damaged(path):
    fill(path)
    path.write_bytes(path.read_bytes()[:6000])
    with pytest.raises(InputError, match="the database is damaged"):
        Store.open(path)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("missing/results.db", "missing does not exist"),
        (".", "a folder, not a database file"),
        ("x" * 300, "name too long"),
        ("nonsense://host/name", "must be a file, or a URL"),
        ("://", "must be a file, or a URL"),
    ],
)
def test_a_bad_target_names_the_cause(tmp_path, monkeypatch, target, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        Store.open(target)


def test_a_missing_driver_is_named_without_the_password():
    with pytest.raises(InputError, match="pip install pymssql") as raised:
        Store.open("mssql+pymssql://ada:hunter2@db.invalid/results?password=hunter2")
    assert "hunter2" not in str(raised.value)


def test_a_reader_creates_nothing(path):
    with pytest.raises(InputError, match="no such database"):
        Store.open(path, create=False)
    assert not path.exists()
    path.touch()
    with pytest.raises(InputError, match="the database is empty"):
        Store.open(path, create=False)


def test_a_read_only_database_can_be_read_but_not_written(path):
    fill(path)
    # File modes would not stop root, so SQLite is asked to refuse.
    with Store.open(f"sqlite:///file:{path}?mode=ro&uri=true") as store:
        assert list(store.reports()) == [report()]
        with pytest.raises(InputError, match="read-only"):
            store.start_run("audit")


def test_a_full_disk_loses_nothing_stored_before(path):
    def allow_no_growth(connection, _record):
        connection.execute("pragma max_page_count = 1")

    fill(path)
    large = report(problem=str([number**3 for number in range(20_000)]))
    event.listen(Engine, "connect", allow_no_growth)
    try:
        with Store.open(path) as store:
            with pytest.raises(InputError, match="the disk is full"):
                store.save(store.start_run("audit"), large, RuleSettings())
            assert list(store.reports()) == [report()]
    finally:
        event.remove(Engine, "connect", allow_no_growth)
