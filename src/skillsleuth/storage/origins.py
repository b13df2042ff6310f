"""Where a run's skills came from."""

from sqlalchemy import select

from skillsleuth.model.run import Origin
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.schema.results import audits, recordings


def places_read(database: Database, run: int) -> list[str]:
    """Its projects' folders and its catalogue."""
    query = select(recordings.c.origin).join(audits).where(audits.c.run_id == run).distinct()
    with database.transaction() as connection:
        return sorted({unpack(Origin, each).folder for each in connection.scalars(query)} - {""})
