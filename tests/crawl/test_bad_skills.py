"""One skill costs that skill only."""

import time
from types import SimpleNamespace

import pytest

from skillsleuth.model import limits
from skillsleuth.reports.unforeseen import TRACEBACK_VARIABLE
from skillsleuth.workflows.crawl import monitor
from skillsleuth.workflows.crawl.options import MachineOptions
from tests.support.commands import run_unchecked
from tests.support.crawls import FIRST_WAIT, STATIC, listing
from tests.support.web import in_turn, page, serve

LIMITED = (*STATIC, "--workers", 1, "--stuck-after", 400, "--max-memory", 300)
HUNG, HOARDED = "gave no sign of life for 400 s", "used more than 300 MB of memory"
POLICY = "Wir erheben Ihre E-Mail-Adresse, um Ihnen zu schreiben. Datenschutz ist uns wichtig."


@pytest.fixture
def _hangs_are_quick(crawls, monkeypatch):
    """The clock races while a process hangs, and only then, so healthy work is never late."""
    ahead = 0

    def monotonic():
        nonlocal ahead
        ahead += 100 * crawls.is_any_hung()
        return time.monotonic() + ahead

    monkeypatch.setattr(monitor, "time", SimpleNamespace(monotonic=monotonic))


@pytest.mark.process
@pytest.mark.usefixtures("_hangs_are_quick")
def test_a_skill_that_hangs_hoards_or_crashes_is_tried_thrice_and_stored_as_failed(crawls):
    crawls.lay("s3", "hang,hoard,crash")
    crawls.lay("s11", "crash,")
    rows = [listing(number) for number in range(15)]
    command = ("crawl", crawls.catalogue(rows), *LIMITED, "--fail-on", "never")
    result = crawls.run(*command)
    assert result.returncode == 3
    assert f"{HUNG}. Trying again in {FIRST_WAIT} s" in result.stderr
    assert f"{HOARDED}. Trying again in {4 * FIRST_WAIT} s" in result.stderr
    recordings = {report.recording.skill.id: report.recording for report in crawls.reports()}
    assert len(recordings) == len(rows)
    assert {key for key, r in recordings.items() if r.status == "failed"} == {"s3"}
    assert "died of signal 11" in recordings["s3"].problem
    assert (crawls.times_judged()["s3"], crawls.times_judged()["s11"]) == (3, 2)
    assert "died of signal 11" in result.stdout
    crawls.lift("s3")
    assert crawls.run(*command, "--retry-failed").returncode == 0
    assert {report.recording.status for report in crawls.reports()} == {"complete"}
    assert crawls.times_judged()["s0"] == 1


@pytest.mark.process
@pytest.mark.usefixtures("_hangs_are_quick")
def test_what_brings_a_worker_down_is_stored_and_told_in_a_line(crawls, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ATTEMPTS", 1)
    causes = {"exit": "SystemExit", "hang": HUNG, "hoard": HOARDED}
    for kind in causes:
        crawls.lay(kind, kind)
    command = ("crawl", crawls.catalogue([listing(1, id=kind) for kind in causes]), *LIMITED)
    done = run_unchecked(crawls.folder, *command, extra=crawls.env | {TRACEBACK_VARIABLE: ""})
    assert done.returncode == 3 and "Traceback" not in done.stderr
    for report, cause in zip(crawls.reports(), causes.values(), strict=True):
        assert (report.recording.status, cause in report.recording.problem) == ("failed", True)


def test_each_wait_is_longer_up_to_ten_minutes():
    assert list(map(MachineOptions().back_off, (1, 2, 3, 6, 10**6))) == [2, 8, 32, 600, 600]


@pytest.mark.process
def test_a_policy_is_fetched_once_and_a_passing_fault_is_not_kept(crawls):
    with serve() as site:
        urls = [
            site.add("/steady", page(POLICY)),
            site.add("/shaky", in_turn(page(status=500), page(POLICY))),
            site.add("/down", page(status=500)),
            site.add("/private", page(status=403)),
        ]
        rows = [listing(number, privacy_policy=urls[number % 4]) for number in range(40)]
        options = ("--static", "--workers", 2, "--allow-host", site.host)
        crawls.run("crawl", crawls.catalogue(rows), *options)
    paths = [request.path for request in site.requests]
    assert [paths.count(path) for path in ("/steady", "/shaky", "/private")] == [1, 2, 1]
    assert 2 <= paths.count("/down") < 10
    policies = [report.recording.skill.privacy_policy for report in crawls.reports()]
    assert len(policies) == len(rows)
    assert {policy.url for policy in policies if policy.text == POLICY} == set(urls[:2])
    assert {policy.url for policy in policies if policy.text != POLICY} == set(urls[2:])
