"""A recheck stores every verdict or none, on both kinds of database."""

import multiprocessing
import os
import signal
import tempfile

import pytest
from sqlalchemy import Engine, event

from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Verdict
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store, rechecking
from skillsleuth.storage.rechecking import VerdictChanges, replace_verdicts
from skillsleuth.workflows.results.export import stored_export
from tests.support.postgres import sql
from tests.support.results import finding, report

SKILLS = 5
OLD, NEW = Verdict((finding(fingerprint="aaaa"),)), Verdict((finding(fingerprint="bbbb"),))
BEFORE = [OLD] * SKILLS, ["aaaa"] * SKILLS, {"rules": "old", "speech": "kept"}
AFTER = [NEW] * SKILLS, ["bbbb"] * SKILLS, {"rules": "new", "speech": "kept"}


@pytest.fixture
def db(new_database, monkeypatch):
    monkeypatch.setattr(rechecking, "_BATCH", 2)
    target = new_database()
    with Store.open(target) as store:
        run = store.start_run("crawl", BEFORE[2])
        for number in range(SKILLS):
            store.save(run, report(skill_id=f"s{number}", verdict=OLD), RuleSettings())
    return target


def rejudge(db, judge=lambda *_: NEW):
    with Store.open(db) as store:
        keys = store.audits(Filter(1))
        return replace_verdicts(store.database, 1, keys, judge, lambda: {"rules": "new"})


def state(db):
    with Store.open(db) as store:
        listed = [store.find_fingerprint(prefix) and prefix for prefix in ("aaaa", "bbbb")]
        indexed = [*filter(None, listed)] * store.findings(Filter(1)).total
        return [one.verdict for one in store.reports(1)], indexed, store.run(1).versions


def killed_at(db, statement):
    def count(*_):
        nonlocal statement
        if (statement := statement - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    event.listen(Engine, "after_cursor_execute", count)
    rejudge(db)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_point_leaves_the_old_verdicts_whole(db, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for statement in range(6, 200, 6):
        child = multiprocessing.get_context("fork").Process(target=killed_at, args=(db, statement))
        child.start()
        child.join()
        if child.exitcode != -signal.SIGKILL:
            break
        assert state(db) == BEFORE
    assert statement > 24 and (child.exitcode, state(db)) == (0, AFTER)
    assert list(scratch.iterdir()) == []


def test_others_can_write_while_it_judges(db):
    def judge(recording, _):
        with Store.open(db) as other:
            other.save(other.start_run("audit"), report(), RuleSettings())
        return NEW

    assert rejudge(db, judge) == VerdictChanges(new=SKILLS, gone=SKILLS)
    assert state(db) == AFTER


def test_it_yields_to_a_recheck_that_finished_first(db):
    def judge(recording, _):
        if recording.skill.id == "s4":
            rejudge(db)
        return OLD

    with pytest.raises(SkillSleuthError, match="another command changed this run"):
        rejudge(db, judge)
    assert state(db) == AFTER


def test_a_skill_audited_again_meanwhile_does_not_get_the_old_recordings_verdict(db):
    def judge(recording, _):
        if recording.skill.id == "s4":
            with Store.open(db) as other:
                again = report(skill_id="s4", verdict=OLD, problem="the second try")
                other.save(1, again, RuleSettings())
        return NEW

    with pytest.raises(SkillSleuthError, match="another command changed this run"):
        rejudge(db, judge)
    assert state(db) == BEFORE


@pytest.mark.postgres
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_server_database_that_is_not_utf8_is_refused_with_the_cure(postgres, encoding):
    url, name = postgres.new_database(), encoding.lower()
    sql(url, f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(InputError, match=f"encoding is {encoding}.*CREATE DATABASE"):
        Store.open(f"postgresql://sleuth@/{name}?{url.partition('?')[2]}")


def test_an_export_that_a_recheck_overtakes_fails(db):
    with stored_export(db) as export:
        reports = iter(export.reports)
        assert next(reports).verdict == OLD
        with Store.open(db) as store:
            replace_verdicts(store.database, 1, store.audits(Filter(1)), lambda *_: NEW, dict)
        with pytest.raises(SkillSleuthError, match="while it was being read"):
            list(reports)


def test_an_export_goes_on_while_a_crawl_adds_skills(db):
    with stored_export(db) as export, Store.open(db) as store:
        store.save(1, report(skill_id="late"), RuleSettings())
        assert len(list(export.reports)) == SKILLS
