"""What the review app asks that no export does."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import func, select

from skillsleuth.storage.database import Database
from skillsleuth.storage.queries import IS_SHOWN
from skillsleuth.storage.schema.results import audits, findings

_MAX_KEY = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Stored:
    """A skill that a run has stored. `audit` is the key that Store.report takes."""

    audit: int
    name: str
    locale: str
    status: str


def run_sizes(database: Database, runs: Collection[int]) -> dict[int, int]:
    """How many skills each run holds."""
    query = select(audits.c.run_id, func.count()).where(audits.c.run_id.in_(runs))
    with database.transaction() as connection:
        return {row[0]: row[1] for row in connection.execute(query.group_by(audits.c.run_id))}


def latest(database: Database, run: int, limit: int) -> list[Stored]:
    query = select(audits).where(audits.c.run_id == run).order_by(audits.c.id.desc()).limit(limit)
    with database.transaction() as connection:
        rows = connection.execute(query)
        return [Stored(row.id, row.name or row.skill_id, row.locale, row.status) for row in rows]


def run_of(database: Database, audit: int) -> int | None:
    if not 0 < audit <= _MAX_KEY:
        return None
    with database.transaction() as connection:
        run: int | None = connection.scalar(select(audits.c.run_id).where(audits.c.id == audit))
    return run


def count_suppressed(database: Database, run: int) -> int:
    """Dismissed findings included."""
    query = select(func.count()).select_from(
        audits.join(findings, audits.c.id == findings.c.audit_id)
    )
    with database.transaction() as connection:
        return connection.execute(query.where(audits.c.run_id == run, ~IS_SHOWN)).scalar_one()
