"""A worker that is brought down, and a terminal that goes away."""

import signal

from skillsleuth.model import limits
from skillsleuth.reports.unforeseen import TRACEBACK_VARIABLE
from tests.support.commands import run_unchecked
from tests.support.crawls import STATIC, finished, listing


def test_what_brings_a_worker_down_is_told_in_a_line(crawls, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ATTEMPTS", 1)
    crawls.lay("s1", "exit")
    command = ("crawl", crawls.catalogue([listing(1)]), *STATIC, "--workers", 1)
    done = run_unchecked(crawls.folder, *command, extra=crawls.env | {TRACEBACK_VARIABLE: ""})
    assert done.returncode == 3 and "Traceback" not in done.stderr
    assert "SystemExit" in crawls.reports()[0].recording.problem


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
