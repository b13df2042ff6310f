"""What a run was given: its skills, without their conversations, and where they came from."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from skillsleuth.model.run import Origin
from skillsleuth.model.skill import Skill
from skillsleuth.storage.database import Database
from skillsleuth.storage.schema.crawls import crawl_jobs
from skillsleuth.storage.schema.results import audits, recordings

_BATCH = 200


@dataclass(frozen=True, slots=True)
class _Listing:
    """What a recording and a crawl's entry have in common."""

    skill: Skill


def run_skills(database: Database, run: int) -> Iterator[Skill]:
    """Those that a crawl has yet to audit too. One may come twice."""
    audited = select(audits.c.id, recordings.c.document).join(recordings)
    planned = select(crawl_jobs.c.id, crawl_jobs.c.entry).where(crawl_jobs.c.entry.is_not(None))
    # The jobs first: one that is done meanwhile has then become an audit.
    for table, query in ((crawl_jobs, planned), (audits, audited)):
        batch = query.where(table.c.run_id == run).order_by(table.c.id).limit(_BATCH)
        last = 0
        while rows := database.rows(batch.where(table.c.id > last)):
            last = rows[-1].id
            yield from (database.unpack(_Listing, row[1]).skill for row in rows)


def places_read(database: Database, run: int) -> list[str]:
    """Its projects' folders and its catalogue."""
    query = select(recordings.c.origin).join(audits).where(audits.c.run_id == run).distinct()
    folders = {database.unpack(Origin, row.origin).folder for row in database.rows(query)}
    return sorted(folders - {""})
