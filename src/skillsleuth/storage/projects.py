"""Finding again, among the stored runs, a project that has no store id."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, func, or_, select

from skillsleuth.model.recording import Recording
from skillsleuth.model.run import Origin
from skillsleuth.model.skill import STORE_ID_PREFIX, Skill
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.schema.phrasing import seed_sets
from skillsleuth.storage.schema.results import audits, recordings, runs

_SHARED_SAMPLES = 0.5  # of all that two models have, if they are versions of one skill


def id_in(database: Database, skill: Skill, folder: Path, ids: Collection[str]) -> str:
    """The id that the database knows it by, so that its reviews and edits stay with it.

    One that is new to it keeps its own, with a number if a namesake has taken that.
    """
    with database.transaction() as connection:
        stored = _latest_audits(connection, ids)
        for row in stored:
            is_here = unpack(Origin, row.origin).folder == str(folder.resolve())
            is_namesake = row.name == skill.name
            if (is_here and is_namesake) or (
                (is_here or is_namesake) and _resembles(skill, _skill_of(connection, row.id))
            ):
                return str(row.skill_id)
        taken = {row.skill_id for row in stored}
        sets = select(seed_sets.c.skill_id).where(seed_sets.c.skill_id.in_({*ids} - taken))
        if never_run := connection.scalar(sets.where(seed_sets.c.name == skill.name)):
            return str(never_run)
    numbered = (skill.id, *(f"{skill.id}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in numbered if name not in taken)


def _latest_audits(connection: Connection, ids: Collection[str]) -> Sequence[Any]:
    """Of each project, the one that has been known longest first."""
    spans = (
        select(func.min(audits.c.id).label("first"), func.max(audits.c.id).label("last"))
        .join(runs)
        .where(or_(runs.c.command != "crawl", audits.c.skill_id.in_(ids)))
        .where(~audits.c.skill_id.startswith(STORE_ID_PREFIX))
        .group_by(audits.c.skill_id, audits.c.name, audits.c.locale)
        .subquery()
    )
    query = select(audits.c.id, audits.c.skill_id, audits.c.name, recordings.c.origin)
    query = query.join(recordings).join(spans, spans.c.last == audits.c.id)
    return connection.execute(query.order_by(spans.c.first)).all()


def _skill_of(connection: Connection, audit: int) -> Skill:
    query = select(recordings.c.document).where(recordings.c.audit_id == audit)
    return unpack(Recording, connection.execute(query).scalar_one()).skill


def _resembles(one: Skill, other: Skill) -> bool:
    ours, theirs = _samples(one), _samples(other)
    return bool(other.model) and len(ours & theirs) >= _SHARED_SAMPLES * len(ours | theirs)


def _samples(skill: Skill) -> set[str]:
    intents = skill.model.intents if skill.model else ()
    return {sample for intent in intents for sample in intent.samples}
