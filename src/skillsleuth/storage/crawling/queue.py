"""One worker's place in one crawl: joining, storing results, taking jobs, and leaving."""

import os
import secrets
import socket
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from skillsleuth.model.crawl import Job
from skillsleuth.model.errors import InputError, missing_extra
from skillsleuth.storage.crawling.dispatch import Dispatch
from skillsleuth.storage.crawling.liveness import (
    advisory_lock,
    live_and_dead_workers,
    now,
    this_machine,
)
from skillsleuth.storage.database import Database
from skillsleuth.storage.errors import DatabaseError
from skillsleuth.storage.rows import JobResult
from skillsleuth.storage.saving import save_reports
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.crawls import (
    DONE,
    PENDING,
    RUNNING,
    crawl_jobs,
    crawl_workers,
    crawls,
)
from skillsleuth.storage.schema.results import runs


@dataclass(frozen=True, slots=True)
class Registration:
    """What a worker tells the others of itself. No two may hold the same one of `accounts`."""

    is_leader: bool  # it is the `crawl` command
    processes: int
    accounts: tuple[str, ...]
    dead_after: float


class Queue:
    def __init__(self, database: Database, registration: Registration) -> None:
        self.database = database
        self.registration = registration
        self.run = 0
        self._dispatch = _dispatch_for(database)
        self._id = secrets.token_hex(16)
        self._ticket: int | None = None

    def join(self, run: int) -> None:
        """Joining again gives up whatever was held before."""
        with self.database.transaction(write=True) as connection:
            self.join_within(connection, run)

    def join_within(self, connection: Connection, run: int) -> None:
        advisory_lock(connection)
        self._dispatch.install(connection)
        self.run = run
        self._remove_worker(connection, self._id)
        self._refuse_conflicts(self._remove_dead_workers(connection))
        self._ticket = self._dispatch.register(connection)
        moment, own = now(connection), self.registration
        row = crawl_workers.insert().values(
            id=self._id,
            run_id=run,
            host=storable(socket.gethostname()),
            machine=storable(this_machine()),
            pid=os.getpid(),
            leads=own.is_leader,
            processes=own.processes,
            accounts=list(own.accounts),
            ticket=self._ticket,
            dead_after=own.dead_after,
            started_at=moment,
            heartbeat_at=moment,
        )
        connection.execute(row)
        self.update_crawl(connection, reason="")

    def leave(self, reason: str) -> None:
        with self.database.transaction(write=True) as connection:
            advisory_lock(connection)
            self._remove_worker(connection, self._id)
            self._remove_dead_workers(connection)
            self.update_crawl(connection, reason=storable(reason))

    def beat(self) -> None:
        with self.database.transaction(write=True) as connection:
            self._beat(connection)

    def publish(self) -> None:
        """The whole source has been read: let the work begin."""
        with self.database.transaction(write=True) as connection:
            self._dispatch.publish(connection, self.run)
            self.update_crawl(connection, is_planned=True)

    def commit_and_claim(self, results: Sequence[JobResult], wanted: int) -> list[Job]:
        """Store results, end their jobs and take the next ones, all in one transaction."""
        with self.database.transaction(write=True) as connection:
            self._beat(connection)
            self._store(connection, results)
            return self._take(connection, wanted) if wanted else []

    def is_over(self) -> bool:
        """Take back dead workers' jobs, and finish the run if no job is left."""
        with self.database.transaction(write=True) as connection:
            advisory_lock(connection)
            self._beat(connection)
            living = self._remove_dead_workers(connection)
            if not connection.scalar(select(crawls.c.is_planned).filter_by(run_id=self.run)):
                # It never will be, if whoever was reading the source is gone.
                return not any(row.leads and row.run_id == self.run for row in living)
            jobs = select(crawl_jobs.c.id).filter_by(run_id=self.run).limit(1)
            if connection.scalar(jobs.where(crawl_jobs.c.state.in_([PENDING, RUNNING]))):
                return False
            change = runs.update().where(runs.c.id == self.run, runs.c.finished_at.is_(None))
            connection.execute(change.values(finished_at=now(connection)))
            return True

    def update_crawl(self, connection: Connection, **values: object) -> None:
        connection.execute(crawls.update().where(crawls.c.run_id == self.run).values(values))

    def _beat(self, connection: Connection) -> None:
        """It also locks our row, so that nobody removes us in the middle of a transaction."""
        change = crawl_workers.update().where(crawl_workers.c.id == self._id)
        if not connection.execute(change.values(heartbeat_at=now(connection))).rowcount:
            raise DatabaseError("this worker was silent so long that it was taken for dead", True)
        self._dispatch.beat(connection, self._ticket)

    def _store(self, connection: Connection, results: Sequence[JobResult]) -> None:
        if not results:
            return
        # A job that was taken from us is now another's, and so is the storing of its result.
        query = select(crawl_jobs.c.id, crawl_jobs.c.ticket).where(
            crawl_jobs.c.id.in_([result.job for result in results]),
            crawl_jobs.c.worker_id == self._id,
        )
        tickets = {row.id: row.ticket for row in connection.execute(query.with_for_update())}
        ours = [result for result in results if result.job in tickets]
        done = [result for result in ours if result.rows]
        self._finish(connection, done)
        self._dispatch.finish(connection, [tickets[result.job] for result in done])
        for result in ours:
            if result.rows is None:
                self._put_back(connection, [result.job], result.retry_in)

    def _finish(self, connection: Connection, results: Sequence[JobResult]) -> None:
        save_reports(connection, self.run, [result.rows for result in results if result.rows])
        change = (
            crawl_jobs.update()
            .where(crawl_jobs.c.id == bindparam("job"))
            .values(state=DONE, worker_id=None, ticket=None, finished_at=now(connection))
        )
        rows = [
            {"job": r.job, "problem": storable(r.problem), "is_listing_only": r.is_listing_only}
            for r in results
        ]
        if complete := [row for row in rows if not row["problem"]]:
            connection.execute(change.values(entry=None), complete)
        if incomplete := [row for row in rows if row["problem"]]:
            connection.execute(change, incomplete)

    def _take(self, connection: Connection, count: int) -> list[Job]:
        if not (ids := self._dispatch.take(connection, self.run, self._ticket, count)):
            return []
        jobs = crawl_jobs.c
        change = crawl_jobs.update().where(jobs.id.in_(ids))
        change = change.values(state=RUNNING, worker_id=self._id)
        rows = connection.execute(
            change.returning(jobs.rank, jobs.id, jobs.name, jobs.failures, jobs.entry)
        )
        return [Job(r.id, r.name, r.failures + 1, r.rank == 0, r.entry) for r in sorted(rows)]

    def _put_back(
        self, connection: Connection, ids: Collection[int], retry_in: float | None = None
    ) -> None:
        jobs = crawl_jobs.c
        due = None if retry_in is None else now(connection) + timedelta(seconds=retry_in)
        change = (
            crawl_jobs.update()
            .where(jobs.id.in_(ids), jobs.state == RUNNING)
            .values(state=PENDING, worker_id=None, failures=jobs.failures + int(due is not None))
        )
        rows = connection.execute(change.returning(jobs.id, jobs.ticket))
        self._dispatch.put_back(connection, {row.id: row.ticket for row in rows}, due)

    def _remove_dead_workers(self, connection: Connection) -> list[Row[Any]]:
        """Returns the living. A worker's death is not held against the skills that it had."""
        living, dead = live_and_dead_workers(connection)
        for worker in dead:
            self._remove_worker(connection, worker.id)
        if stalled := self._dispatch.stalled(connection, self.run, self.registration.dead_after):
            self._put_back(connection, stalled)
        return living

    def _remove_worker(self, connection: Connection, worker: str) -> None:
        change = crawl_workers.delete().where(crawl_workers.c.id == worker)
        for ticket in connection.scalars(change.returning(crawl_workers.c.ticket)).all():
            self._dispatch.unregister(connection, ticket)

    def _refuse_conflicts(self, living: Sequence[Row[Any]]) -> None:
        for other in living:
            who = f"process {other.pid} on {other.host}"
            if self.registration.is_leader and other.leads and other.run_id == self.run:
                raise InputError(
                    f"{self.database.name}: {who} is running this crawl already. Follow it with "
                    "`skillsleuth status`, or help it with `skillsleuth worker`"
                )
            if shared := sorted({*other.accounts} & {*self.registration.accounts}):
                raise InputError(
                    f"{who} is using {shared[0]}, and an account holds one conversation at a "
                    "time. Another account's profile folder must have another name"
                )


def _dispatch_for(database: Database) -> Dispatch:
    if not database.is_postgres:
        return Dispatch()
    try:
        from skillsleuth.storage.crawling.procrastinating import ProcrastinateDispatch
    except ImportError as error:
        raise missing_extra("Procrastinate", "postgres") from error
    return ProcrastinateDispatch()
