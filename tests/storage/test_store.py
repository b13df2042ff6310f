import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

import pytest
from hypothesis import given

from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Exhibit, Severity, Suppressed, Verdict
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from tests.support.rechecks import judge_all
from tests.support.results import finding, hostile_reports, report

SETTINGS = RuleSettings()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.db"


@pytest.fixture
def store(path):
    with Store.open(path) as opened:
        yield opened


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_report_comes_back_equal_after_reopening(store, path):
    saved = report(finding())
    store.save(store.start_run("audit"), saved, SETTINGS)
    with Store.open(f"sqlite:///{path}") as reopened:
        assert list(reopened.reports()) == [saved]


@given(hostile_reports())
def test_any_text_and_any_payload_survive(saved):
    with Store.open("sqlite://") as store:
        store.save(store.start_run(saved.recording.problem), saved, SETTINGS)
        # By repr, since NaN does not equal itself.
        assert repr(list(store.reports())) == repr([saved])


def test_ids_that_no_column_can_hold_stay_apart(store):
    ids = ["a\0", "a\ud800", "a\ufffd", "x" * 5000, "x" * 5000 + "y"]
    run = store.start_run("crawl")
    for skill_id in ids:
        store.save(run, report(skill_id=skill_id), SETTINGS)
    assert sorted(saved.recording.skill.id for saved in store.reports()) == sorted(ids)


def test_reports_come_by_id_and_english_first_whatever_the_order_of_saving(store):
    keys = [("b", "en-US"), ("a", "en-US"), ("a", "de-DE")]
    run = store.start_run("crawl")
    for skill_id, locale in keys:
        store.save(run, report(skill_id=skill_id, locale=locale), SETTINGS)
    skills = [saved.recording.skill for saved in store.reports()]
    assert [(skill.id, skill.locale) for skill in skills] == [keys[1], keys[2], keys[0]]


def test_the_default_run_is_the_latest_with_results(store):
    before = datetime.now(UTC)
    first, second, empty = (store.start_run("audit") for _ in range(3))
    store.save(first, report(finding()), SETTINGS)
    store.save(second, report(), SETTINGS)
    assert list(store.reports()) == [report()]
    assert list(store.reports(first)) == [report(finding())]
    run = store.run()
    assert (run.id, run.command, run.product_version) == (second, "audit", version("skillsleuth"))
    assert before <= run.started_at <= datetime.now(UTC)
    for missing in (empty, 0, 10**30):
        with pytest.raises(InputError, match=f"no results for run {missing}; the latest is run 2"):
            store.reports(missing)


def test_a_new_database_has_nothing_to_report(store):
    with pytest.raises(InputError, match="no audit is stored yet"):
        store.reports()


def test_saving_a_skill_again_replaces_it(store, path):
    run = store.start_run("crawl")
    store.save(run, report(finding()), SETTINGS)
    store.save(run, report(), SETTINGS)
    assert list(store.reports()) == [report()]
    assert sql(path, "select count(*) from findings") == [(0,)]
    assert sql(path, "select count(*) from recordings") == [(1,)]


def test_a_save_that_fails_halfway_changes_nothing(store):
    run = store.start_run("crawl")
    store.save(run, report(finding()), SETTINGS)
    with pytest.raises(TypeError, match="cannot store"):
        store.save(run, replace(report(), exhibits=(Exhibit(object(), "", b""),)), SETTINGS)
    assert list(store.reports()) == [report(finding())]


def test_verdicts_can_be_replaced_while_reading(store, path):
    run = store.start_run("crawl")
    for skill_id in "ab":
        store.save(run, report(finding(), skill_id=skill_id), SETTINGS)
    hidden = Suppressed(finding(fingerprint="ffff"), "known")
    verdict = Verdict((finding(Severity.NOTE),), suppressed=(hidden,))
    for _ in store.reports():
        judge_all(store, run, verdict)
    assert [saved.verdict for saved in store.reports()] == [verdict, verdict]
    query = (
        "select severity, fingerprint, suppressed from findings join audits on id = audit_id "
        "where skill_id = 'b' order by position"
    )
    assert sql(path, query) == [("note", "0a1b2c3d", 0), ("error", "ffff", 1)]


def test_each_skill_keeps_its_settings_and_equal_ones_are_stored_once(store, path):
    chosen = RuleSettings(
        frozenset({"help-broken", "stop-broken"}),
        {"skill-error": Severity.NOTE},
        {"0a1b": "agreed with the reviewer"},
        frozenset({"ffff"}),
        "paper",
    )
    run = store.start_run("crawl")
    by_id = {"a": chosen, "b": SETTINGS, "c": replace(chosen)}
    for skill_id, settings in by_id.items():
        store.save(run, report(skill_id=skill_id), settings)
    skills = [saved.recording.skill for saved in store.reports()]
    assert {skill.id: store.settings(run, skill) for skill in skills} == by_id
    assert sql(path, "select count(*) from rule_settings") == [(2,)]


def test_a_damaged_document_is_named(store, path):
    store.save(store.start_run("audit"), report(), SETTINGS)
    sql(path, "update recordings set document = x'0102'")
    with pytest.raises(InputError, match=r"results\.db: a stored Recording is damaged"):
        list(store.reports())
