"""The projects without a store id that a database has met."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, func, or_, select

from skillsleuth.model.run import Origin
from skillsleuth.model.skill import STORE_ID_PREFIX
from skillsleuth.storage.database import Database
from skillsleuth.storage.keeper import StoredProject
from skillsleuth.storage.schema.phrasing import seed_sets
from skillsleuth.storage.schema.results import audits, recordings, runs


def stored_projects(database: Database, ids: Collection[str]) -> list[StoredProject]:
    """The one known longest comes first. Of a crawl's many, only those with one of `ids`."""
    wanted = or_(runs.c.command != "crawl", audits.c.skill_id.in_(ids))
    sets = select(seed_sets.c.skill_id, seed_sets.c.name).where(seed_sets.c.skill_id.in_(ids))
    projects = _audited(database, wanted)
    for row in database.rows(sets):
        projects.setdefault((row.skill_id, row.name), StoredProject(row.skill_id, row.name))
    return list(projects.values())


def holders(database: Database, skill_id: str, run: int) -> list[StoredProject]:
    """Those that had this id before that run."""
    wanted = (audits.c.skill_id == skill_id) & (audits.c.run_id < run)
    return list(_audited(database, wanted).values())


def _audited(
    database: Database, wanted: ColumnElement[bool]
) -> dict[tuple[str, str], StoredProject]:
    named = (audits.c.skill_id, audits.c.name)
    query = (
        select(*named, recordings.c.origin, func.max(audits.c.id))
        .select_from(audits.join(runs).join(recordings))
        .where(wanted, ~audits.c.skill_id.startswith(STORE_ID_PREFIX))
        .group_by(*named, recordings.c.origin)
        .order_by(func.min(audits.c.id))
    )
    projects: dict[tuple[str, str], StoredProject] = {}
    for skill_id, name, origin, audit in database.rows(query):
        project = projects.setdefault((skill_id, name), StoredProject(skill_id, name))
        folder = database.unpack(Origin, origin).folder
        project.audits[folder] = max(audit, project.audits.get(folder, 0))
    return projects
