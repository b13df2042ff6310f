"""Reading runs, with how far each got."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Row, func, select

from skillsleuth.model.run import Run
from skillsleuth.storage.crawling.liveness import live_and_dead_workers
from skillsleuth.storage.schema.crawls import DONE, crawl_bad_rows, crawl_jobs, crawls


def read_runs(connection: Connection, rows: Iterable[Row[Any]]) -> list[Run]:
    attended = {worker.run_id for worker in live_and_dead_workers(connection)[0]}
    planned = {row.run_id: row.is_planned for row in connection.execute(select(crawls))}
    return [
        _crawl(connection, row, attended, planned[row.id])
        if row.id in planned
        else _record(row, unfinished="" if row.finished_at else f"the {row.command} is unfinished")
        for row in rows
    ]


def _crawl(
    connection: Connection, row: Row[Any], attended: Collection[int], is_planned: bool
) -> Run:
    gaps = []
    if not row.finished_at:
        jobs = select(func.count()).where(crawl_jobs.c.run_id == row.id)
        total, done = map(connection.scalar, (jobs, jobs.where(crawl_jobs.c.state == DONE)))
        known = "" if is_planned else "at least "
        gaps.append(f"{done:,} of {known}{total:,} skills; unfinished")
    if bad := connection.scalar(select(func.count()).where(crawl_bad_rows.c.run_id == row.id)):
        gaps.append(f"{bad:,} of the source's entries could not be read")
    is_stopped = not (row.finished_at or row.id in attended)
    return _record(row, is_stopped=is_stopped, unfinished="; ".join(gaps))


def _record(row: Row[Any], **state: Any) -> Run:
    times = row.started_at, row.product_version, row.finished_at
    return Run(row.id, row.command, *times, row.versions, **state)
