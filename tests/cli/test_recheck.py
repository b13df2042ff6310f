import json

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Severity
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from skillsleuth.workflows.results.export import stored_export
from skillsleuth.workflows.results.recheck import recheck
from tests.support.exports import written
from tests.support.results import finding, report, stored

pytestmark = pytest.mark.models

RULE = "positive-rating-request"


def pleas(db, run=None):
    """For each stored skill, the severities of its findings under RULE."""
    with Store.open(db) as store:
        return [
            [f.severity for f in r.verdict.findings if f.rule == RULE] for r in store.reports(run)
        ]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "skillsleuth.db"


def test_todays_rules_replace_an_old_verdict(cli, tmp_path, db):
    stored(tmp_path, report(finding(rule="since-withdrawn")))
    result = cli("recheck", "--format", "json")
    findings = {f["rule"]: f for f in json.loads(result.stdout)["skills"][0]["findings"]}
    assert result.returncode == 1
    assert "since-withdrawn" not in findings
    assert findings[RULE]["reproduce"] == ["open bread timer", "yes"]
    assert "new, 1 gone" in result.stderr
    assert pleas(db) == [[Severity.ERROR]]


def test_each_skill_is_judged_with_its_own_settings_and_other_runs_are_left(tmp_path, db):
    choices = {
        "a": RuleSettings(severities={RULE: Severity.NOTE}),
        "b": RuleSettings(disabled=frozenset({RULE})),
    }
    with Store.open(db) as store:
        run = store.start_run("crawl")
        for skill_id, settings in choices.items():
            store.save(run, report(skill_id=skill_id), settings)
    stored(tmp_path, report())
    recheck(db, run)
    assert pleas(db, run) == [[Severity.NOTE], []]
    assert pleas(db) == [[]]


def test_options_last_for_one_recheck(tmp_path, db):
    stored(tmp_path, report())
    recheck(db, disable=[RULE])
    assert pleas(db) == [[]]
    assert recheck(db).new == 1
    assert pleas(db) == [[Severity.ERROR]]

    baseline = tmp_path / "baseline.json"
    with stored_export(db) as export:
        baseline.write_bytes(written("json", export))
    recheck(db, baseline=baseline)
    assert pleas(db) == [[]]


def test_a_misspelt_rule_changes_nothing(tmp_path, db):
    stored(tmp_path, report(finding(Severity.NOTE)))
    with pytest.raises(InputError, match="positive-ratings"):
        recheck(db, disable=["positive-ratings"])
    assert pleas(db) == [[Severity.NOTE]]


def test_a_log_gets_no_line_for_each_skill(cli, tmp_path):
    stored(tmp_path, *(report(skill_id=f"lamp-{number}") for number in range(4)))
    log = cli("recheck").stderr
    assert "Judging" in log and "lamp-" not in log


def test_ctrl_c_leaves_every_verdict_as_it_was(tmp_path, db):
    def interrupt(event):
        if getattr(event, "done", 0) == 2:
            raise KeyboardInterrupt

    stored(tmp_path, *(report(skill_id=name) for name in "abc"))
    with pytest.raises(KeyboardInterrupt, match="as they were"):
        recheck(db, listener=interrupt)
    assert pleas(db) == [[], [], []]


def test_an_unfinished_crawl_is_no_pass_however_it_is_judged(cli, tmp_path):
    with Store.open(tmp_path / "skillsleuth.db") as store:
        store.save(store.start_run("crawl"), report(), RuleSettings())
    for command in ("recheck", "report"):
        done = cli(command, "--fail-on", "never")
        assert done.returncode == 3 and "unfinished" in done.stderr
    assert cli("report").returncode == 1
