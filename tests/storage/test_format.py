"""The stored format is a promise: what an earlier release wrote must stay readable."""

import json
import zlib
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from skillsleuth.model.finding import SkillReport
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store, schema
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.migrations import upgrade
from tests.support.results import leaves, report

# Never regenerate this file: it stands for the databases that users already have.
FIRST_FORMAT = Path(__file__).with_name("format-0001.json")


def test_the_migrations_build_the_schema(tmp_path):
    url = f"sqlite:///{tmp_path}/migrated.db"
    engine = create_engine(url)
    with engine.begin() as connection:
        upgrade(connection)
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()
    with Store.open(url) as store:
        store.save(store.start_run("audit"), report(), RuleSettings())
        assert list(store.reports()) == [report()]


def test_documents_of_the_first_format_are_read_with_nothing_lost():
    documents = json.loads(FIRST_FORMAT.read_text())
    for kind in (SkillReport, RuleSettings):
        old = documents[kind.__name__]
        record = unpack(kind, zlib.compress(json.dumps(old).encode()))
        assert leaves(old) <= leaves(json.loads(zlib.decompress(pack(record))))
