"""Who gets which job. On SQLite the table of jobs is the queue; PostgreSQL has Procrastinate."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from sqlalchemy import Connection, or_, select

from skillsleuth.storage.crawling.liveness import now
from skillsleuth.storage.schema.crawls import PENDING, RUNNING, crawl_jobs, crawl_workers


class Dispatch:
    """Decides the jobs' order, when each is due, and which have lost their worker.

    Every method works in its caller's transaction. A ticket is another queue's number for a job
    or a worker. This queue has no use for them.
    """

    def install(self, connection: Connection) -> None:
        """Make the queue's own tables, if they are missing."""

    def register(self, connection: Connection) -> int | None:
        return None

    def beat(self, connection: Connection, worker: int | None) -> None:
        pass

    def unregister(self, connection: Connection, worker: int | None) -> None:
        pass

    def publish(self, connection: Connection, run: int) -> None:
        """Offer the jobs that are to do, and have not been offered yet."""

    def take(self, connection: Connection, run: int, worker: int | None, count: int) -> list[int]:
        """The ids of the next jobs that are due."""
        is_due = or_(crawl_jobs.c.not_before.is_(None), crawl_jobs.c.not_before <= now(connection))
        query = (
            select(crawl_jobs.c.id)
            .where(crawl_jobs.c.run_id == run, crawl_jobs.c.state == PENDING, is_due)
            .order_by(crawl_jobs.c.rank, crawl_jobs.c.id)
        )
        return list(connection.scalars(query.limit(count)))

    def finish(self, connection: Connection, tickets: Iterable[int]) -> None:
        pass

    def put_back(
        self, connection: Connection, tickets: Mapping[int, int], due: datetime | None
    ) -> None:
        """Offer them again, at once or when `due`. `tickets` is by the jobs' ids."""
        change = crawl_jobs.update().where(crawl_jobs.c.id.in_(tickets))
        connection.execute(change.values(not_before=due))

    def stalled(self, connection: Connection, run: int, dead_after: float) -> list[int]:
        """The ids of the jobs that are held by no living worker."""
        query = select(crawl_jobs.c.id).where(
            crawl_jobs.c.run_id == run,
            crawl_jobs.c.state == RUNNING,
            crawl_jobs.c.worker_id.not_in(select(crawl_workers.c.id)),
        )
        return list(connection.scalars(query))
