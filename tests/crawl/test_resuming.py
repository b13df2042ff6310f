"""Whatever stops a crawl, the same command ends with the report of one that nothing stopped."""

import json
import resource
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest

from skillsleuth.model.crawl import CrawlState
from skillsleuth.storage import Store
from skillsleuth.web.review.app import create_app
from skillsleuth.workflows.crawl.monitor import LARGEST_BATCH
from tests.support.crawls import (
    ROWS,
    STATIC,
    WORKER_PROCESSES,
    finished,
    kill_and_see_all_die,
    listing,
)

pytestmark = pytest.mark.process

COMMAND = ("crawl", "skills.csv", *STATIC, "--workers", 1)


def test_sigkill_at_several_points(crawls, uninterrupted):
    crawls.catalogue(ROWS)
    process = crawls.start(*COMMAND)
    assert process.stderr.readline().startswith("Reading")  # killed as it writes its plan
    kill_and_see_all_die(process)
    for held in ("s0", "s40", "s89"):
        crawls.lay(held)
        process = crawls.start(*COMMAND)
        crawls.await_skill(held)
        assert crawls.status().state is CrawlState.RUNNING
        assert kill_and_see_all_die(process) >= WORKER_PROCESSES
        assert crawls.status().state is CrawlState.KILLED
        crawls.lift(held)
    assert "killed" in crawls.run("status").stdout
    with Store.open(crawls.db) as store:
        assert store.runs()[0].is_stopped
        assert ">stopped<" in create_app(store).test_client().get("/").text
    done = crawls.status().progress.done
    before = len(crawls.judged())
    last = crawls.run(*COMMAND)
    assert (last.returncode, "Resuming run 1" in last.stderr) == (1, True)
    assert len(crawls.judged()) - before == len(ROWS) - done <= LARGEST_BATCH
    assert crawls.reports() == uninterrupted


def test_ctrl_c_repeats_only_the_skill_in_hand_and_a_twin_is_refused(crawls, uninterrupted):
    crawls.catalogue(ROWS)
    crawls.lay("s30")
    process = crawls.start(*COMMAND)
    crawls.await_skill("s30")
    twin = crawls.run(*COMMAND)
    assert (twin.returncode, "is running this crawl already" in twin.stderr) == (2, True)
    status = json.loads(crawls.run("status", "--format", "json").stdout)
    assert (status["state"], status["workers"][0]["pid"]) == ("running", process.pid)
    crawls.await_that(lambda: crawls.status().progress.done == 30)
    process.send_signal(signal.SIGINT)
    assert "60 left to do" in finished(process).stdout
    assert (crawls.status().state, crawls.status().reason) == ("stopped", "it was interrupted")
    crawls.lift("s30")
    crawls.run(*COMMAND[:-1], 2)
    assert [skill for skill, times in crawls.times_judged().items() if times > 1] == ["s30"]
    assert crawls.reports() == uninterrupted


def test_a_disk_that_fills_up(crawls, uninterrupted):
    crawls.catalogue(ROWS)
    crawls.run(*COMMAND[:-1], 0, "--limit", 1, "--until", "0s")  # only makes the database
    room = Path(crawls.db).stat().st_size + 110_000
    cramped = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    # No fork, so this is also the test that a command and its worker can start from nothing.
    anew = {"popen": subprocess.Popen, "preexec_fn": cramped}
    full = finished(crawls.start(*COMMAND, "--fail-on", "never", **anew))
    assert (full.returncode, "is full" in full.stderr) == (3, True), full.stderr
    assert 1 < crawls.status().progress.done < len(ROWS)
    crawls.run(*COMMAND)
    assert crawls.reports() == uninterrupted


def test_a_hang_up_stops_a_crawl_as_ctrl_c_does(crawls):
    (scratch := crawls.folder / "scratch").mkdir()
    crawls.env["TMPDIR"] = str(scratch)
    crawls.lay("s2")
    catalogue = crawls.catalogue([listing(1), listing(2)])
    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    process = crawls.start("crawl", catalogue, *STATIC, "--workers", 1)
    signal.signal(signal.SIGHUP, earlier)
    crawls.await_skill("s2")
    process.send_signal(signal.SIGHUP)
    assert finished(process).returncode == 3
    assert (crawls.status().state, crawls.status().progress.done) == ("stopped", 1)
    assert list(scratch.iterdir()) == []
