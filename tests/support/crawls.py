"""Real crawls in real processes, which a test can hold at a chosen skill and then kill."""

import csv
import io
import os
import signal
import sqlite3
import subprocess
import sys
import zlib
from collections import Counter
from contextlib import chdir, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from skillsleuth.cli import crawl_flags
from skillsleuth.cli.crawl_flags import machine
from skillsleuth.cli.main import main
from skillsleuth.model.filter import Filter
from skillsleuth.storage import Store
from skillsleuth.storage.crawling.liveness import is_running
from skillsleuth.workflows.crawl.summary import crawl_status
from tests.support import fork_server
from tests.support.commands import COMMAND, SHOW_BUGS, fresh_process_state, without_a_bug
from tests.support.console import wait_until
from tests.support.skills import manifest, write_files, write_skill

ROOT = Path(__file__).parents[2]
STATIC = ("--static", "--offline")
FIRST_WAIT = 0.05
# What descends from a started command with one worker: that, its reaper, and any fork server.
WORKER_PROCESSES = 2 + fork_server.CAN_FORK
_PLUG_IN = {
    "traps-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: traps\nVersion: 1\n",
    "traps-1.dist-info/entry_points.txt": "[skillsleuth.rules]\ntrap = tests.support.traps:trap\n",
}


def german_skill(folder, python):
    """As `listing`, it needs no language model."""
    skill = write_skill(folder, python=python, listing=manifest(locales=["de-DE"]))
    models = skill / "skill-package/interactionModels/custom"
    (models / "en-US.json").rename(models / "de-DE.json")
    return skill


def listing(number, **columns):
    """With no prose, so that no language model has to load. Each third one has a finding."""
    return {
        "id": f"s{number}",
        "name": f"Laterne {number}",
        "locale": "en-US",
        "developer": f"Werkstatt {number % 4}",
        "category": "Games",
        "permissions": "" if number % 3 else "Email Address",
        "privacy_policy": "",
        **columns,
    }


ROWS = [listing(number) for number in range(90)]


def _impatient_machine(*flags):
    return replace(machine(*flags), first_wait=FIRST_WAIT)


class Crawls:
    """Commands run in `folder`, with the rule of traps.py installed."""

    def __init__(self, folder):
        self.folder = folder
        self.db = str(folder / "skillsleuth.db")
        self._traps = write_files(folder / "traps", _PLUG_IN | {"judged": ""})
        self._started = []
        self.env = os.environ | {
            **SHOW_BUGS,
            "PYTHONDONTWRITEBYTECODE": "",  # compiling would double the cost of each process
            "TRAPS": str(self._traps),
            "PYTHONPATH": os.pathsep.join(map(str, (self._traps, ROOT))),
        }

    def catalogue(self, rows, name="skills.csv"):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return name

    def start(self, *arguments, popen=fork_server.popen, **options):
        command = [*COMMAND, *map(str, arguments)]
        process = popen(
            command if "--db" in command else [*command, "--db", self.db],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        self._started.append(process)
        return process

    def run(self, *arguments):
        """In this process, which spares the command's start. Its workers are processes still."""
        argv = [*map(str, arguments), "--db", self.db]
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with (
            patch.object(crawl_flags, "machine", _impatient_machine),
            chdir(self.folder),
            fresh_process_state(argv, self.env),
            patch.multiple(sys, stdout=out, stderr=err),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        printed = (stream.buffer.getvalue().decode() for stream in (out, err))
        return without_a_bug(subprocess.CompletedProcess(argv, ending.value.code, *printed))

    def lay(self, skill_id, kind="wait"):
        """With commas, a kind for each attempt in turn."""
        (self._traps / skill_id).write_text(kind)

    def lift(self, skill_id):
        (self._traps / skill_id).unlink()

    def judged(self):
        """Each time that a skill was judged: its id, and the process's."""
        return [line.split() for line in (self._traps / "judged").read_text().splitlines()]

    def is_any_hung(self):
        return any(is_running(int(file.name[5:])) for file in self._traps.glob("hung-*"))

    def times_judged(self):
        return Counter(skill_id for skill_id, _ in self.judged())

    def await_skill(self, skill_id):
        """Returns the id of the process that has reached it."""
        self.await_that(lambda: skill_id in self.times_judged())
        return int(dict(self.judged())[skill_id])

    def await_that(self, condition):
        """Fails at once, and with its words, if the latest command ends first."""
        latest = self._started[-1]
        wait_until(lambda: condition() or latest.poll() is not None)
        assert condition(), latest.stderr.read()

    def status(self, run=None):
        return crawl_status(self.db, run)

    def reports(self, run=None, db=None):
        with Store.open(db or self.db, create=False) as store:
            return list(store.judged(store.audits(Filter(run))))

    def everything_stored(self):
        with closing(sqlite3.connect(self.db)) as db:
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            values = [v for (t,) in tables for row in db.execute(f"SELECT * FROM {t}") for v in row]
        return str([zlib.decompress(v) if isinstance(v, bytes) else v for v in values])


@contextmanager
def crawling(folder):
    crawls = Crawls(folder)
    try:
        yield crawls
    finally:
        for process in crawls._started:
            process.kill()
            process.communicate()


def finished(process):
    out, err = process.communicate(timeout=600)
    assert "Traceback" not in err, err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def descendants(pid):
    return [child.pid for child in psutil.Process(pid).children(recursive=True)]


def kill_and_see_all_die(process):
    """Only the command itself is killed. Returns how many processes went with it."""
    family = descendants(process.pid)
    process.send_signal(signal.SIGKILL)
    process.wait()
    wait_until(lambda: not any(map(is_running, family)))
    return len(family)
