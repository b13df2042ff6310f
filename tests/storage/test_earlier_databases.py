"""Databases that users already have, made by scripts/write_database_fixture.py. Never redo one."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

import skillsleuth
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Verdict
from skillsleuth.model.phrasing import Seed
from skillsleuth.model.recording import Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Checklist, Origin
from skillsleuth.reports.formats import Format
from skillsleuth.reports.writers import write
from skillsleuth.storage import Store, migrations, schema
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.workflows.crawl.options import CrawlPlan
from skillsleuth.workflows.results.export import stored_export
from tests.support.exports import REPORTS
from tests.support.results import leaves

FIXTURES = sorted(Path(__file__).parent.glob("format-*.db"))
SKILLS = {1: "story-time", 2: "pulse-diary", 3: "tide-tables", 4: "library-desk"}
DOCUMENTS = {
    ("recordings", "document"): Recording,
    ("recordings", "origin"): Origin,
    ("verdicts", "document"): Verdict,
    ("rule_settings", "document"): RuleSettings,
    ("checklists", "document"): Checklist,
    ("seeds", "document"): Seed,
    ("crawls", "plan"): CrawlPlan,
    ("crawl_jobs", "entry"): Entry,
}


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def db(request, tmp_path):
    return shutil.copyfile(request.param, tmp_path / "skillsleuth.db")


def column(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return [cell for (cell,) in connection.execute(query)]


def test_the_commands_read_every_run(db, cli):
    for run, skill_id in SKILLS.items():
        query = f"SELECT fingerprint FROM findings JOIN audits ON id = audit_id WHERE run_id={run}"
        stored = column(db, query)
        result = cli("report", "--run", run, "--format", "json", "--fail-on", "never")
        (skill,) = json.loads(result.stdout)["skills"]
        assert (skill["id"], skill["status"]) == (skill_id, "complete")
        shown = [finding["fingerprint"] for finding in skill["findings"] + skill["suppressed"]]
        assert sorted(shown) == sorted(stored)
        assert stored or skill_id == "tide-tables"
    status = json.loads(cli("status", "--format", "json").stdout)
    assert (status["state"], status["skills"]["done"], status["skills"]["left"]) == (
        "stopped",
        1,
        2,
    )


def test_every_run_is_exported_in_every_format(db):
    """Some show what was said, and the others each rule that was broken, or else the skill."""
    for run, skill_id in SKILLS.items():
        query = f"SELECT rule FROM findings JOIN audits ON id = audit_id WHERE run_id={run}"
        with Store.open(db) as store:
            recording = next(store.reports(run)).recording
        judged = column(db, query) or [recording.skill.name]
        said = [step.turn.said[:10] for step in recording.steps[:1]] or [recording.skill.name]
        special = dict.fromkeys((Format.DOT, Format.MERMAID, Format.JSONL), said)
        if skill_id == "tide-tables":  # it has no finding to list
            special |= {Format.CSV: ["fingerprint"], Format.SARIF: ['"results": []']}
        with stored_export(db, Filter(run)) as export:
            for report_format in REPORTS:
                write(report_format, export, out := BytesIO())
                text = text_of(out, report_format)
                for words in special.get(report_format, judged):
                    assert words and words in text, (run, report_format)


def text_of(out, report_format):
    if report_format is not Format.XLSX:
        return out.getvalue().decode()
    with ZipFile(out) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def test_every_document_is_read_with_nothing_lost(db):
    with Store.open(db, create=False):
        pass
    for (table, name), kind in DOCUMENTS.items():
        documents = column(db, f'SELECT "{name}" FROM {table} WHERE "{name}" IS NOT NULL')
        assert documents, table
        for document in documents:
            old, new = map(zlib.decompress, (document, pack(unpack(kind, document))))
            assert set() < leaves(json.loads(old)) <= leaves(json.loads(new)), table


def test_exhibits_reviews_and_edits_are_kept(db):
    with Store.open(db, create=False) as store:
        (audit,) = store.reports(1)
        assert {exhibit.media_type for exhibit in audit.exhibits} == {"audio/mpeg", "image/jpeg"}
        notes = {review.state: review.note for review in store.reviews().values()}
        assert notes == {"confirmed": "Heard on a device.", "dismissed": "Meant to be so."}
        stored = ParaphraseSets(store.database)
        sets = {each.owner.kind: stored.entries(each.key) for each in stored.sets()}
    wordings = [wording for entry in sets["samples"] for wording in entry.wordings]
    (edited,) = (wording.paraphrase.text for wording in wordings if wording.is_edited)
    assert edited.endswith("this very minute")
    assert sum(wording.rejected for wording in wordings) == 1
    assert "21 days" in [entry.expected for entry in sets["questions"]]


def test_a_database_of_the_first_format_is_migrated_with_its_rows(tmp_path):
    later, first = shutil.copyfile(FIXTURES[0], tmp_path / "later.db"), tmp_path / "first.db"
    engine = create_engine(f"sqlite:///{first}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0001")
    engine.dispose()
    tables = set(column(first, "SELECT name FROM sqlite_master WHERE type = 'table'"))
    assert "crawls" not in tables
    with closing(sqlite3.connect(first)) as connection, connection:
        connection.execute("ATTACH ? AS later", [str(later)])
        for table in tables - {schema.VERSION_TABLE, "sqlite_sequence"}:
            names = ", ".join(row[1] for row in connection.execute(f"PRAGMA table_info({table})"))
            connection.execute(f"INSERT INTO {table} ({names}) SELECT {names} FROM later.{table}")

    (migrated,) = skillsleuth.stored_results(first, run=1)
    assert migrated.findings
    assert column(first, f"SELECT * FROM {schema.VERSION_TABLE}") == [schema.REVISION]
    with Store.open(first) as old, Store.open(later) as new:
        assert list(old.reports(1)) == list(new.reports(1))
        assert old.reviews() == new.reviews()
        assert ParaphraseSets(old.database).sets() == []
