"""A real PostgreSQL server that listens only on a socket in its own scratch folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

# Debian and Homebrew keep the server's programs off the PATH.
_PLACES = (
    "usr/lib/postgresql/*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postg*/bin",
)
_running = []


def _programs():
    found = [folder / "initdb" for place in _PLACES for folder in Path("/").glob(place)]
    initdb = shutil.which("initdb") or max(found, default=None)
    assert initdb, "the tests need PostgreSQL's initdb; scripts/test installs it"
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self, folder):
        self._folder = folder
        self._numbers = itertools.count()
        # It refuses to run as root.
        self._user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(folder, "nobody")
        self._run("initdb", "--username=sleuth", "--auth=trust", "--no-sync", "--encoding=UTF8")

    def start(self):
        options = f"-k {self._folder} -c listen_addresses='' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--timeout=300", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """Its URL, as a user would write it."""
        name = f"test{next(self._numbers)}"
        sql(self._url("postgres"), f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://sleuth@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [_programs() / program, "-D", "data", *arguments]
        env = {"LC_ALL": "C", "PATH": os.defpath}
        done = subprocess.run(
            command, cwd=self._folder, env=env, capture_output=True, text=True, **self._user
        )
        assert done.returncode == 0, done.stderr


@contextmanager
def postgres_server():
    """The one that this test process has running, or else a new one."""
    if _running:
        yield _running[0]
        return
    # Not under pytest's folder, which is private and too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="sleuth-pg-", dir="/tmp") as folder:
        server = Postgres(Path(folder))
        server.start()
        _running.append(server)
        try:
            yield server
        finally:
            _running.pop().stop()


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)]
)
def new_database(request, tmp_path_factory):
    """Gives the file or URL of an empty one, of each kind in turn."""
    if request.param == "sqlite":
        return lambda: tmp_path_factory.mktemp("database") / "a.db"
    return request.getfixturevalue("postgres").new_database


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []
