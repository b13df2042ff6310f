"""Who may read a SQLite database."""

import os
import sqlite3
from contextlib import closing

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.storage import Store, saving


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = os.umask(0)
    yield
    os.umask(usual)


def modes(folder):
    return {p.name: p.stat().st_mode & 0o777 for p in folder.iterdir() if not p.is_symlink()}


@pytest.mark.parametrize(
    "target", ["a.db", "link", "sqlite:///a.db?timeout=9", "sqlite+pysqlite:///file:a.db?uri=true"]
)
def test_a_new_database_and_its_journal_are_private(tmp_path, target):
    (tmp_path / "link").symlink_to("a.db")
    with Store.open(target) as store, store.database.transaction(write=True) as connection:
        saving.start_run(connection, "audit", {})
        assert modes(tmp_path) == {"a.db": 0o600, "a.db-journal": 0o600}


@pytest.mark.parametrize(
    ("before", "after"), [(0o644, 0o600), (0o664, 0o660), (0o640, 0o640), (0o444, 0o400)]
)
def test_an_old_database_is_closed_to_all_but_a_group_that_was_let_in(tmp_path, before, after):
    with Store.open("a.db"):
        (tmp_path / "a.db").chmod(before)
    with Store.open("a.db", create=False):
        assert modes(tmp_path) == {"a.db": after}


def test_a_write_ahead_log_is_closed_with_its_database(tmp_path):
    with Store.open("a.db"):
        (tmp_path / "a.db").chmod(0o644)
    with closing(sqlite3.connect("a.db")) as other:
        other.executescript("PRAGMA journal_mode = WAL; SELECT * FROM runs")
        with Store.open("a.db"):
            assert modes(tmp_path) == dict.fromkeys(("a.db", "a.db-wal", "a.db-shm"), 0o600)


def test_a_file_that_is_refused_keeps_its_mode(tmp_path):
    (tmp_path / "skills.csv").write_text("id,name\n" * 99)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = modes(tmp_path)
    for name in before:
        with pytest.raises(InputError):
            Store.open(name)
    assert modes(tmp_path) == before
