"""Finding a bot or skill among the stored runs: how it was last reached, and what it answered."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, func, select

from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.run import Origin
from skillsleuth.storage.database import Database
from skillsleuth.storage.schema.results import audits, recordings, runs

COMMAND = "paraphrase --questions"
# The commands that talk to a bot, and so know a way to it.
_TALKING = ("audit", COMMAND)
SAMPLES_COMMAND = "paraphrase"
_EVALUATING = {"questions": COMMAND, "samples": SAMPLES_COMMAND}


@dataclass(frozen=True, slots=True)
class StoredEvaluation:
    run: int
    audit: int
    started_at: datetime


def evaluations_of(database: Database, owner: Owner) -> list[StoredEvaluation]:
    """The newest first."""
    query = _latest(owner, runs.c.id, audits.c.id, runs.c.started_at)
    rows = database.rows(query.where(runs.c.command == _EVALUATING[owner.kind]))
    return [StoredEvaluation(*row) for row in rows]


def last_origin(database: Database, owner: Owner) -> Origin | None:
    commands = _TALKING if owner.kind == "questions" else (SAMPLES_COMMAND,)
    query = _latest(owner, recordings.c.origin).limit(1)
    query = query.where(recordings.c.audit_id == audits.c.id, runs.c.command.in_(commands))
    document = database.value(query)
    return None if document is None else database.unpack(Origin, document)


def talked_to(database: Database, limit: int) -> list[Owner]:
    """The latest first."""
    named = (audits.c.skill_id, audits.c.locale)
    query = select(*named, func.max(audits.c.name)).join(runs).where(runs.c.command.in_(_TALKING))
    query = query.group_by(*named).order_by(func.max(audits.c.id).desc()).limit(limit)
    return [Owner("questions", *row) for row in database.rows(query)]


def _latest(owner: Owner, *columns: Any) -> Select[Any]:
    query = select(*columns).select_from(audits.join(runs)).order_by(audits.c.id.desc())
    return query.where(audits.c.skill_id == owner.skill_id, audits.c.locale == owner.locale)
