"""Finding a crawl, beginning one, and writing down what it has to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, select, true

from skillsleuth.model.catalogue import BadRow
from skillsleuth.storage import saving
from skillsleuth.storage.crawling.liveness import advisory_lock, live_and_dead_workers
from skillsleuth.storage.crawling.queue import Queue
from skillsleuth.storage.database import Database
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.crawls import DONE, PENDING, crawl_bad_rows, crawl_jobs, crawls
from skillsleuth.storage.schema.results import runs

_UNTRIED = {"state": PENDING, "failures": 0, "problem": ""}


@dataclass(frozen=True, slots=True)
class StoredCrawl:
    run: int
    plan: bytes
    is_planned: bool
    is_finished: bool


@dataclass(frozen=True)
class NewJob:
    key: str
    digest: str
    skill_id: str
    name: str
    rank: int
    entry: bytes


def find_crawl(
    database: Database, *, identity: str | None = None, run: int | None = None
) -> StoredCrawl | None:
    """The latest crawl with that identity or number."""
    wanted: ColumnElement[bool] = true() if run is None else crawls.c.run_id == run
    with database.transaction() as connection:
        return _latest(connection, crawls.c.identity == identity if identity else wanted)


def find_unfinished(database: Database) -> StoredCrawl | None:
    """The latest that somebody is working on, or else the latest."""
    is_open = runs.c.finished_at.is_(None)
    with database.transaction() as connection:
        living, _ = live_and_dead_workers(connection)
        is_attended = crawls.c.run_id.in_([worker.run_id for worker in living])
        return _latest(connection, is_open & is_attended) or _latest(connection, is_open)


def begin_or_resume(
    queue: Queue, identity: str, source: str, plan: bytes, versions: Mapping[str, str], fresh: bool
) -> None:
    """Join the latest crawl with this identity, or a new one. Of two at once, one is refused."""
    with queue.database.transaction(write=True) as connection:
        advisory_lock(connection)
        if earlier := _latest(connection, crawls.c.identity == identity):
            queue.join_within(connection, earlier.run)
        if fresh or not earlier:
            run = saving.start_run(connection, "crawl", versions)
            row = {"identity": identity, "source": storable(source), "is_planned": False}
            connection.execute(crawls.insert().values(run_id=run, plan=plan, reason="", **row))
            queue.join_within(connection, run)
        queue.update_crawl(connection, plan=plan)


def known_jobs(database: Database, run: int) -> dict[str, str]:
    """Each job's digest, by its key."""
    query = select(crawl_jobs.c.key, crawl_jobs.c.digest).where(crawl_jobs.c.run_id == run)
    return {row.key: row.digest for row in database.rows(query)}


def known_ids(database: Database, run: int) -> set[str]:
    query = select(crawl_jobs.c.skill_id).where(crawl_jobs.c.run_id == run)
    return {row.skill_id for row in database.rows(query)}


def add_jobs(database: Database, run: int, jobs: Sequence[NewJob]) -> None:
    """Each takes the place of any job with its key. The crawl is then not finished."""
    if not jobs:
        return
    blank = {"run_id": run, "is_listing_only": False, **_UNTRIED}
    with database.transaction(write=True) as connection:
        _delete(connection, run, [job.key for job in jobs], true())
        connection.execute(crawl_jobs.insert(), [blank | vars(job) for job in jobs])
        _reopen(connection, run)


def drop_undone(database: Database, run: int, keys: Collection[str]) -> None:
    if keys:
        with database.transaction(write=True) as connection:
            _delete(connection, run, keys, crawl_jobs.c.state != DONE)


def redo_incomplete(database: Database, run: int, containing: str = "") -> int:
    """Queue the failed or partial skills whose problem has those words, and return how many."""
    change = (
        crawl_jobs.update()
        .where(crawl_jobs.c.run_id == run, crawl_jobs.c.state == DONE, crawl_jobs.c.problem != "")
        .where(crawl_jobs.c.problem.contains(containing))
        .values(**_UNTRIED, not_before=None, finished_at=None)
    )
    with database.transaction(write=True) as connection:
        if count := connection.execute(change).rowcount:
            _reopen(connection, run)
    return count


def replace_bad_rows(database: Database, run: int, bad_rows: Sequence[BadRow]) -> None:
    rows = [
        {
            "run_id": run,
            "position": position,
            "place": storable(row.where),
            "cause": storable(row.cause),
            "blocked": row.blocked,
        }
        for position, row in enumerate(bad_rows)
    ]
    with database.transaction(write=True) as connection:
        connection.execute(crawl_bad_rows.delete().where(crawl_bad_rows.c.run_id == run))
        if rows:
            connection.execute(crawl_bad_rows.insert(), rows)


def _latest(connection: Connection, wanted: ColumnElement[bool]) -> StoredCrawl | None:
    query = select(crawls, runs.c.finished_at).join(runs).where(wanted)
    row = connection.execute(query.order_by(crawls.c.run_id.desc()).limit(1)).first()
    if row is None:
        return None
    return StoredCrawl(row.run_id, row.plan, row.is_planned, row.finished_at is not None)


def _delete(
    connection: Connection, run: int, keys: Collection[str], only: ColumnElement[bool]
) -> None:
    is_named = (crawl_jobs.c.run_id == run) & (crawl_jobs.c.key == bindparam("old"))
    connection.execute(crawl_jobs.delete().where(is_named, only), [{"old": key} for key in keys])


def _reopen(connection: Connection, run: int) -> None:
    connection.execute(crawls.update().where(crawls.c.run_id == run).values(is_planned=False))
    connection.execute(runs.update().where(runs.c.id == run).values(finished_at=None))
