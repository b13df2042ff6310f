"""Every skill of a run, without its conversation."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from skillsleuth.model.skill import Skill
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import unpack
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
        last = 0
        while True:
            batch = query.where(table.c.run_id == run, table.c.id > last).order_by(table.c.id)
            with database.transaction() as connection:
                rows = connection.execute(batch.limit(_BATCH)).all()
            if not rows:
                break
            last = rows[-1].id
            for _, document in rows:
                with database.explaining():
                    skill = unpack(_Listing, document).skill
                yield skill
