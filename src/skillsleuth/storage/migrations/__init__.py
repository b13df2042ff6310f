"""Bringing a database to the current schema. Alembic is slow to import, so only old ones pay."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, func, inspect, select

from skillsleuth.model.errors import InputError
from skillsleuth.storage import schema
from skillsleuth.storage.database import Database

_ADVISORY_LOCK = int.from_bytes(b"sleuth")
# Alembic's bookkeeping, under a name of our own so that another project's is not taken for it.
_version = Table(
    schema.VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True)
)


def make_current(database: Database, *, create: bool) -> None:
    with database.transaction() as connection:
        revision = _revision(connection, database.name)
    if revision == schema.REVISION:
        return
    if revision is None and not create:
        raise InputError(f"{database.name}: the database is empty")
    with database.transaction(write=True) as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        # Another process may have done the work while this one waited for the lock.
        revision = _revision(connection, database.name)
        if revision is None:
            schema.metadata.create_all(connection)
            _version.create(connection)
            connection.execute(_version.insert().values(version_num=schema.REVISION))
        elif revision != schema.REVISION:
            upgrade(connection)


def upgrade(connection: Connection) -> None:
    """Run the scripts that the database has not had yet, in the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")


def _revision(connection: Connection, name: str) -> str | None:
    """None for a database with nothing in it."""
    names = inspect(connection).get_table_names()
    tables = [name for name in names if not name.startswith("procrastinate_")]
    if not tables:
        return None
    ours = schema.VERSION_TABLE in tables
    revision: str | None = connection.scalar(select(_version.c.version_num)) if ours else None
    if revision is None:
        raise InputError(f"{name}: another program's database; choose another with --db")
    if revision > schema.REVISION:
        raise InputError(
            f"{name}: written by a newer SkillSleuth (format {revision}, and this one reads up "
            f"to {schema.REVISION}); upgrade, or choose another database with --db"
        )
    return revision
