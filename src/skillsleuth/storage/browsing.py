"""What the review app asks that no export does."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, func, select

from skillsleuth.model.filter import Filter
from skillsleuth.model.recording import Status
from skillsleuth.model.skill import locale_order
from skillsleuth.storage.database import Database
from skillsleuth.storage.queries import IS_SHOWN, is_selected
from skillsleuth.storage.schema.base import MAX_KEY
from skillsleuth.storage.schema.results import audits, findings

_GIVEN = audits.alias("given")
_SAME_SKILL = (_GIVEN.c.run_id == audits.c.run_id) & (_GIVEN.c.skill_id == audits.c.skill_id)


@dataclass(frozen=True, slots=True)
class StoredAudit:
    """A skill that a run has stored, in one locale. `audit` is the key that Store.report takes."""

    audit: int
    name: str
    locale: str
    status: str


def run_statuses(database: Database, runs: Collection[int]) -> dict[int, Counter[Status]]:
    """How each run's audits ended."""
    columns = audits.c.run_id, audits.c.status
    query = select(*columns, func.count()).where(audits.c.run_id.in_(runs)).group_by(*columns)
    statuses: dict[int, Counter[Status]] = {run: Counter() for run in runs}
    for run, status, count in database.rows(query):
        statuses[run][Status(status)] = count
    return statuses


def count_skills(database: Database, chosen: Filter) -> int:
    """A skill counts once, in however many locales it was audited."""
    query = select(func.count(audits.c.skill_id.distinct())).where(is_selected(chosen))
    return int(database.value(query))


def stored(
    database: Database, chosen: Filter, limit: int, *, latest: bool = False
) -> list[StoredAudit]:
    """The first that the run stored, or else the latest."""
    query = select(audits).where(is_selected(chosen)).limit(limit)
    rows = database.rows(query.order_by(audits.c.id.desc() if latest else audits.c.id))
    return [_stored(row) for row in rows]


def locales_of(database: Database, keys: Collection[int]) -> dict[int, list[StoredAudit]]:
    """For each audit, all of its skill's audits in that run, the main locale first."""
    query = select(_GIVEN.c.id.label("given"), audits).join(_GIVEN, _SAME_SKILL)
    locales: dict[int, list[StoredAudit]] = {key: [] for key in keys}
    rows = database.rows(query.where(_GIVEN.c.id.in_(keys)))
    for row in sorted(rows, key=lambda row: locale_order(row.locale)):
        locales[row.given].append(_stored(row))
    return locales


def also_found_in(database: Database, keys: Collection[int]) -> dict[tuple[int, str], list[str]]:
    """By audit and fingerprint, the skill's other locales that have the finding in that run."""
    query = (
        select(_GIVEN.c.id, findings.c.fingerprint, audits.c.locale)
        .select_from(_GIVEN.join(audits, _SAME_SKILL))
        .join(findings, findings.c.audit_id == audits.c.id)
        .where(_GIVEN.c.id.in_(keys), audits.c.id != _GIVEN.c.id)
        .distinct()
        .order_by(audits.c.locale)
    )
    locales: dict[tuple[int, str], list[str]] = {}
    for key, fingerprint, locale in database.rows(query):
        locales.setdefault((key, fingerprint), []).append(locale)
    return locales


def run_of(database: Database, audit: int) -> int | None:
    query = select(audits.c.run_id).filter_by(id=audit)
    return database.value(query) if 0 < audit <= MAX_KEY else None


def count_suppressed(database: Database, run: int) -> int:
    """Dismissed findings included."""
    query = select(func.count()).join_from(audits, findings, audits.c.id == findings.c.audit_id)
    return int(database.value(query.where(audits.c.run_id == run, ~IS_SHOWN)))


def _stored(row: Row[Any]) -> StoredAudit:
    return StoredAudit(row.id, row.name or row.skill_id, row.locale, row.status)
