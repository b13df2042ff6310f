"""Workers on a real PostgreSQL."""

import signal
import subprocess
from dataclasses import replace
from datetime import timedelta

import psutil
import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.storage import Store
from skillsleuth.storage.crawling import plans
from skillsleuth.storage.crawling.liveness import is_running, live_and_dead_workers, now
from skillsleuth.storage.crawling.queue import Queue, Registration
from skillsleuth.storage.documents import pack
from skillsleuth.storage.errors import DatabaseError
from skillsleuth.storage.rows import JobResult, report_rows
from skillsleuth.storage.schema.crawls import crawl_workers
from tests.support.console import wait_until
from tests.support.crawls import ROWS, STATIC, descendants, finished, kill_and_see_all_die
from tests.support.postgres import sql
from tests.support.results import report

COMMAND = ("crawl", "skills.csv", *STATIC)
HELPER = Registration(is_leader=False, processes=1, accounts=(), dead_after=600)


@pytest.fixture
def crawls(crawls, postgres):
    crawls.db = postgres.new_database()
    crawls.catalogue(ROWS)
    return crawls


@pytest.mark.postgres
@pytest.mark.process
def test_one_of_three_workers_is_killed(crawls, uninterrupted):
    held = ("s0", "s1", "s2")  # a worker's first batch is one job, so each gets one of these
    for skill_id in held:
        crawls.lay(skill_id)
    workers = [crawls.start("worker", "--wait", "--workers", 1) for _ in held]
    leader = crawls.start(*COMMAND, "--workers", 0)
    holders = [crawls.await_skill(skill_id) for skill_id in held]
    by_status = "SELECT status::text, count(*) FROM procrastinate_jobs GROUP BY 1 ORDER BY 1"
    assert sql(crawls.db, by_status) == [("doing", 3), ("todo", len(ROWS) - 3)]
    (victim,) = (worker for worker in workers if holders[1] in descendants(worker.pid))
    kill_and_see_all_die(victim)
    for skill_id in held:
        crawls.lift(skill_id)
    assert finished(leader).returncode == 1
    assert [finished(worker).returncode for worker in workers if worker is not victim] == [0, 0]
    assert crawls.reports() == uninterrupted
    assert [skill for skill, times in crawls.times_judged().items() if times > 1] == ["s1"]
    assert sql(crawls.db, by_status) == []


def freeze(process, db):
    """True if that came between its transactions. Within one, it would keep its locks."""
    process.send_signal(signal.SIGSTOP)
    wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
    busy = "datname = current_database() AND pid <> pg_backend_pid() AND state <> 'idle'"
    if in_a_transaction := sql(db, f"SELECT pid FROM pg_stat_activity WHERE {busy}"):
        process.send_signal(signal.SIGCONT)
    return not in_a_transaction


@pytest.mark.postgres
@pytest.mark.process
def test_a_silent_machine_and_a_server_that_restarts(crawls, postgres, uninterrupted):
    """A stopped process is still there, so only its heartbeats can give it away."""
    crawls.lay("s0")
    crawls.lay("s60")
    silent = crawls.start(*COMMAND, "--workers", 1, "--dead-after", 600)
    crawls.await_skill("s0")
    wait_until(lambda: freeze(silent, crawls.db))
    long_ago = "UPDATE crawl_workers SET heartbeat_at = heartbeat_at - interval '601 seconds'"
    assert sql(crawls.db, f"{long_ago} RETURNING dead_after") == [(600,)]
    crawls.lift("s0")
    worker = crawls.start("worker", "--workers", 1)
    crawls.await_skill("s60")
    postgres.stop()
    try:
        # A restart that only a heartbeat has met is over before the work notices it.
        assert any("Trying again" in line for line in worker.stderr)
    finally:
        postgres.start()
    crawls.lift("s60")
    assert finished(worker).returncode == 0
    silent.send_signal(signal.SIGCONT)
    assert finished(silent).returncode == 1
    assert crawls.reports() == uninterrupted
    assert crawls.times_judged()["s0"] == 2


@pytest.fixture
def database(new_database):
    with Store.open(new_database()) as store:
        yield store.database


def planned(database, *names):
    queue = Queue(database, replace(HELPER, is_leader=True, accounts=("first",)))
    plans.begin_or_resume(queue, "same", "skills.csv", b"", {}, fresh=False)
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
    rival = Queue(database, replace(HELPER, accounts=("second", "first")))
    with pytest.raises(InputError, match="one conversation at a time"):
        rival.join(holder.run)
    Queue(database, replace(HELPER, accounts=("third",))).join(holder.run)
    holder.leave("done for the day")
    rival.join(holder.run)
    assert [job.name for job in rival.commit_and_claim([], 1)] == ["a"]


def test_a_heartbeat_keeps_a_workers_jobs_and_a_reused_process_id_does_not(database):
    """Every worker here has the id of this process, which is alive throughout."""

    def fall_silent():
        with database.transaction(write=True) as connection:
            long_ago = now(connection) - timedelta(seconds=HELPER.dead_after + 1)
            connection.execute(crawl_workers.update().values(heartbeat_at=long_ago))

    holder, helper = planned(database, "a"), Queue(database, HELPER)
    (job,) = holder.commit_and_claim([], 1)
    fall_silent()
    holder.beat()
    helper.join(holder.run)
    assert helper.commit_and_claim([], 1) == []
    fall_silent()
    helper.join(holder.run)
    assert helper.commit_and_claim([], 1) == [job]
    with pytest.raises(DatabaseError, match="taken for dead"):
        holder.commit_and_claim([done(job)], 0)


def test_only_this_machines_process_ids_tell_of_a_death(database):
    def counted_after(**change):
        with database.transaction(write=True) as connection:
            connection.execute(crawl_workers.update().values(change))
            return tuple(map(len, live_and_dead_workers(connection)))

    planned(database, "a")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        assert counted_after(pid=process.pid) == (1, 0)
        process.kill()
        wait_until(lambda: not is_running(process.pid))  # though nobody has waited for it
    assert counted_after(pid=process.pid) == (0, 1)
    assert counted_after(machine="another") == (1, 0)
