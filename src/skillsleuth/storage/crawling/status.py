"""How far a crawl has got. Nothing here writes, so it works on a full disk too."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from skillsleuth.model.catalogue import BadRow
from skillsleuth.model.crawl import CrawlState, CrawlStatus, IncompleteAudit, Progress, Worker
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status
from skillsleuth.storage.crawling.liveness import live_and_dead_workers, now
from skillsleuth.storage.database import Database
from skillsleuth.storage.queries import IS_SHOWN
from skillsleuth.storage.schema.crawls import (
    DONE,
    PENDING,
    RUNNING,
    crawl_bad_rows,
    crawl_jobs,
    crawls,
)
from skillsleuth.storage.schema.results import audits, findings, runs

RATE_WINDOW = timedelta(minutes=30)


def read_progress(database: Database, run: int) -> Progress:
    with database.transaction() as connection:
        return _progress(connection, run, _workers(connection, run)[0])


def read_status(database: Database, run: int) -> CrawlStatus:
    jobs = crawl_jobs.c
    with database.transaction() as connection:
        query = select(crawls, runs).join(runs).where(crawls.c.run_id == run)
        crawl = connection.execute(query).one()
        living, dead = _workers(connection, run)
        running = _jobs(connection, run, jobs.state == RUNNING)
        held = {w.id: tuple(job.name for job in running if job.worker_id == w.id) for w in living}
        statuses = select(audits.c.status, func.count()).where(audits.c.run_id == run)
        counts = connection.execute(statuses.group_by(audits.c.status)).all()
        unread = select(crawl_bad_rows).filter_by(run_id=run).order_by(crawl_bad_rows.c.position)
        bad_rows = connection.execute(unread).all()
        incomplete = _jobs(connection, run, jobs.problem != "")
        return CrawlStatus(
            run=run,
            source=crawl.source,
            state=_state(crawl, living, dead),
            reason="" if living or crawl.finished_at else crawl.reason,
            is_planned=crawl.is_planned,
            started_at=crawl.started_at,
            finished_at=crawl.finished_at,
            progress=_progress(connection, run, living),
            statuses={Status(status): count for status, count in counts},
            listings_only=_count(connection, run, jobs.state == DONE, jobs.is_listing_only),
            retrying=_count(connection, run, jobs.state == PENDING, jobs.failures > 0),
            workers=tuple(Worker(w.host, w.pid, w.processes, held[w.id]) for w in living),
            incomplete=tuple(IncompleteAudit(j.skill_id, j.name, j.problem) for j in incomplete),
            bad_rows=tuple(BadRow(row.place, row.cause, row.blocked) for row in bad_rows),
        )


def _state(crawl: Row[Any], living: Sequence[object], dead: Sequence[object]) -> CrawlState:
    if crawl.finished_at:
        return CrawlState.FINISHED
    if living:
        return CrawlState.RUNNING
    return CrawlState.STOPPED if crawl.reason and not dead else CrawlState.KILLED


def _workers(connection: Connection, run: int) -> list[list[Row[Any]]]:
    return [
        [row for row in rows if row.run_id == run] for rows in live_and_dead_workers(connection)
    ]


def _progress(connection: Connection, run: int, living: Sequence[Row[Any]]) -> Progress:
    found = (
        select(findings.c.severity, func.count())
        .join(audits, audits.c.id == findings.c.audit_id)
        .where(audits.c.run_id == run, IS_SHOWN)
        .group_by(findings.c.severity)
    )
    per_minute = None
    if living:
        moment = now(connection)
        since = max(living[0].started_at, moment - RATE_WINDOW)
        recent = _count(connection, run, crawl_jobs.c.finished_at >= since)
        per_minute = 60 * recent / max((moment - since).total_seconds(), 1) or None
    return Progress(
        _count(connection, run),
        _count(connection, run, crawl_jobs.c.state == DONE),
        {Severity(severity): count for severity, count in connection.execute(found)},
        per_minute,
    )


def _count(connection: Connection, run: int, *conditions: ColumnElement[bool]) -> int:
    query = select(func.count()).where(crawl_jobs.c.run_id == run, *conditions)
    return connection.execute(query).scalar_one()


def _jobs(connection: Connection, run: int, condition: ColumnElement[bool]) -> Sequence[Any]:
    jobs = crawl_jobs.c
    query = select(jobs.skill_id, jobs.name, jobs.problem, jobs.worker_id)
    return connection.execute(query.where(jobs.run_id == run, condition).order_by(jobs.id)).all()
