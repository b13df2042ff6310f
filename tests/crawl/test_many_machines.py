"""Workers on a real PostgreSQL."""

import signal
from dataclasses import replace

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.storage import Store
from skillsleuth.storage.crawling import plans
from skillsleuth.storage.crawling.queue import JobResult, Queue, Role
from skillsleuth.storage.documents import pack
from skillsleuth.storage.saving import report_rows
from tests.support.crawls import STATIC, crawling, finished, kill_and_see_all_die, listing
from tests.support.postgres import postgres_server, sql
from tests.support.results import report

ROWS = [listing(number) for number in range(120)]
COMMAND = ("crawl", "skills.csv", *STATIC)
ROLE = Role(leads=False, processes=1, accounts=(), dead_after=600)


@pytest.fixture(scope="module")
def server():
    with postgres_server() as started:
        yield started


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    with crawling(tmp_path_factory.mktemp("whole")) as crawls:
        crawls.catalogue(ROWS)
        crawls.run(*COMMAND, "--workers", 1)
        return crawls.reports()


@pytest.fixture
def crawls(crawls, server):
    crawls.db = server.new_database()
    crawls.catalogue(ROWS)
    return crawls


def test_one_of_three_workers_is_killed(crawls, uninterrupted):
    held = ("s0", "s1", "s2")  # a worker's first batch is one job, so each gets one of these
    for skill_id in held:
        crawls.lay(skill_id)
    workers = [crawls.start("worker", "--wait", "--workers", 1) for _ in held]
    leader = crawls.start(*COMMAND, "--workers", 0)
    holders = [crawls.await_skill(skill_id)[1] for skill_id in held]
    by_status = "SELECT status::text, count(*) FROM procrastinate_jobs GROUP BY 1 ORDER BY 1"
    assert sql(crawls.db, by_status) == [("doing", 3), ("todo", len(ROWS) - 3)]
    (victim,) = (worker for worker in workers if worker.pid == holders[1])
    kill_and_see_all_die(victim)
    for skill_id in held:
        crawls.lift(skill_id)
    assert finished(leader).returncode == 1
    assert [finished(worker).returncode for worker in workers if worker is not victim] == [0, 0]
    assert crawls.reports() == uninterrupted
    assert [skill for skill, times in crawls.times_judged().items() if times > 1] == ["s1"]
    assert sql(crawls.db, by_status) == []


def test_a_silent_machine_and_a_server_that_restarts(crawls, server, uninterrupted):
    """A stopped process is still there, so only its heartbeats can give it away."""
    crawls.lay("s0")
    crawls.lay("s60")
    silent = crawls.start(*COMMAND, "--workers", 1, "--dead-after", 10)
    crawls.await_skill("s0")
    silent.send_signal(signal.SIGSTOP)
    crawls.lift("s0")
    worker = crawls.start("worker", "--workers", 1)
    crawls.await_skill("s60")
    server.stop()
    # A restart that only a heartbeat has met is over before the work notices it.
    has_noticed = any("Trying again" in line for line in worker.stderr)
    server.start()
    crawls.lift("s60")
    assert (has_noticed, finished(worker).returncode) == (True, 0)
    silent.send_signal(signal.SIGCONT)
    assert finished(silent).returncode == 1
    assert crawls.reports() == uninterrupted
    assert crawls.times_judged()["s0"] == 2


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, server, tmp_path):
    target = server.new_database() if request.param == "postgresql" else tmp_path / "queue.db"
    with Store.open(target) as store:
        yield store.database


def planned(database, *names):
    queue = Queue(database, replace(ROLE, leads=True, accounts=("first",)))
    plans.lead(queue, "same", "skills.csv", b"", {}, fresh=False)
    jobs = [plans.NewJob(name, "", name, name, int(name != "kids"), b"") for name in names]
    plans.add_jobs(database, queue.run, jobs)
    queue.publish()
    return queue


def done(job, **changes):
    rows = report_rows(report(skill_id=job.name), pack(RuleSettings()), Origin())
    return JobResult(job.id, replace(rows, **changes))


def test_a_result_and_the_end_of_its_job_are_one_transaction(database):
    queue = planned(database, "a", "kids")
    first, second = queue.commit_and_claim([], 5)
    assert (first.name, first.is_sensitive, second.is_sensitive) == ("kids", True, False)
    with pytest.raises(AttributeError):
        queue.commit_and_claim([done(first), done(second, exhibits=[None])], 0)
    assert Store(database).runs()[0].finished_at is None
    queue.join(queue.run)
    assert queue.commit_and_claim([], 5) == [first, second]
    queue.commit_and_claim([done(first), JobResult(second.id, retry_in=3600)], 0)
    assert (queue.commit_and_claim([], 5), queue.is_over()) == ([], False)
    assert [each.recording.skill.id for each in Store(database).reports()] == ["kids"]


def test_a_job_that_left_the_catalogue_is_neither_given_out_nor_stored(database):
    queue = planned(database, "a", "b", "c")
    (taken,) = queue.commit_and_claim([], 1)
    plans.drop_undone(database, queue.run, ["a", "b"])
    (last,) = queue.commit_and_claim([done(taken)], 1)
    queue.commit_and_claim([done(last)], 0)
    assert queue.is_over()
    assert [each.recording.skill.id for each in Store(database).reports()] == ["c"]


def test_an_account_has_one_holder_at_a_time(database):
    holder = planned(database, "a")
    rival = Queue(database, replace(ROLE, accounts=("second", "first")))
    with pytest.raises(InputError, match="one conversation at a time"):
        rival.join(holder.run)
    Queue(database, replace(ROLE, accounts=("third",))).join(holder.run)
    holder.leave("done for the day")
    rival.join(holder.run)
    assert [job.name for job in rival.commit_and_claim([], 1)] == ["a"]
