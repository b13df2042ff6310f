"""Procrastinate's queue, run on our own connection.

Its job manager is used, but not its worker. That would end a job in a transaction of its own,
after the result's, and could not kill a skill that hangs.
"""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, LiteralString, TypeVar

import psycopg
from procrastinate import SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager
from procrastinate.schema import SchemaManager
from sqlalchemy import Connection, bindparam, inspect, select
from sqlalchemy.exc import DBAPIError

from skillsleuth.storage.crawling.dispatch import Dispatch
from skillsleuth.storage.crawling.liveness import now
from skillsleuth.storage.schema.crawls import PENDING, crawl_jobs

Result = TypeVar("Result")

TASK = "skillsleuth.audit"
_BATCH = 1000


class ProcrastinateDispatch(Dispatch):
    """A Procrastinate job holds the id of ours, which keeps what `status` shows of it.

    Failures are counted there too, since Procrastinate counts a job that Ctrl-C put back.
    """

    def install(self, connection: Connection) -> None:
        if not inspect(connection).has_table("procrastinate_jobs"):
            with _translated():
                _driver(connection).execute(SchemaManager.get_schema())

    def register(self, connection: Connection) -> int:
        return _wait(_manager(connection).register_worker())

    def beat(self, connection: Connection, worker: int | None) -> None:
        assert worker is not None
        _wait(_manager(connection).update_heartbeat(worker))

    def unregister(self, connection: Connection, worker: int | None) -> None:
        assert worker is not None
        _wait(_manager(connection).unregister_worker(worker))

    def publish(self, connection: Connection, run: int) -> None:
        query = select(crawl_jobs.c.id, crawl_jobs.c.rank).where(
            crawl_jobs.c.run_id == run, crawl_jobs.c.state == PENDING, crawl_jobs.c.ticket.is_(None)
        )
        note = crawl_jobs.update().where(crawl_jobs.c.id == bindparam("job"))
        for rows in connection.execute(query.order_by(crawl_jobs.c.id)).partitions(_BATCH):
            jobs = [
                Job(
                    queue=_queue(run),
                    task_name=TASK,
                    task_kwargs={"job": row.id},
                    priority=-row.rank,
                    lock=None,
                    queueing_lock=None,
                )
                for row in rows
            ]
            with _translated():
                deferred = _manager(connection).batch_defer_jobs(jobs, _driver(connection))
            connection.execute(note, [{**job.task_kwargs, "ticket": job.id} for job in deferred])

    def take(self, connection: Connection, run: int, worker: int | None, count: int) -> list[int]:
        assert worker is not None
        manager = _manager(connection)

        async def fetch() -> list[Job]:
            jobs: list[Job] = []
            while len(jobs) < count and (job := await manager.fetch_job([_queue(run)], worker)):
                jobs.append(job)
            return jobs

        while jobs := _wait(fetch()):
            if ours := self._ours(connection, jobs):
                return ours
        return []

    def finish(self, connection: Connection, tickets: Iterable[int]) -> None:
        manager = _manager(connection)

        async def finish_each() -> None:
            for ticket in tickets:
                await manager.finish_job_by_id_async(ticket, Status.SUCCEEDED, delete_job=True)

        _wait(finish_each())

    def put_back(
        self, connection: Connection, tickets: Mapping[int, int], due: datetime | None
    ) -> None:
        due = due or now(connection)
        for ticket in tickets.values():
            _wait(_manager(connection).retry_job_by_id_async(ticket, due))

    def stalled(self, connection: Connection, run: int, dead_after: float) -> list[int]:
        asking = _manager(connection).get_stalled_jobs(
            queue=_queue(run), seconds_since_heartbeat=dead_after
        )
        return self._ours(connection, list(_wait(asking)))

    def _ours(self, connection: Connection, jobs: Sequence[Job]) -> list[int]:
        """Ends the jobs whose skills have since left the catalogue, and returns the others' ids."""
        if not jobs:
            return []
        query = select(crawl_jobs.c.ticket, crawl_jobs.c.id).where(
            crawl_jobs.c.id.in_([job.task_kwargs["job"] for job in jobs])
        )
        ours = {row.ticket: row.id for row in connection.execute(query)}
        self.finish(connection, [job.id for job in jobs if job.id and job.id not in ours])
        return [ours[job.id] for job in jobs if job.id in ours]


class _InTransaction(SyncPsycopgConnector):
    """Much of the job manager is async only, so these answer it in kind."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = _driver(connection)

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        await self.execute_query_all_async(query, **arguments)

    async def execute_query_one_async(
        self, query: LiteralString, **arguments: Any
    ) -> dict[str, Any]:
        return self.execute_query_one_with_connection(self._connection, query, **arguments)

    async def execute_query_all_async(
        self, query: LiteralString, **arguments: Any
    ) -> list[dict[str, Any]]:
        return self.execute_query_all_with_connection(self._connection, query, **arguments)


def _queue(run: int) -> str:
    return f"skillsleuth-run-{run}"


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def _manager(connection: Connection) -> JobManager:
    return JobManager(_InTransaction(connection))


def _wait(action: Coroutine[Any, Any, Result]) -> Result:
    with _translated():
        return asyncio.run(action)


@contextmanager
def _translated() -> Iterator[None]:
    """As SQLAlchemy would have raised it, so that it is explained like any other."""
    try:
        yield
    except (ConnectorException, psycopg.Error) as error:
        cause = (error.__cause__ or error) if isinstance(error, ConnectorException) else error
        raise DBAPIError.instance(None, None, cause, psycopg.Error) from error
