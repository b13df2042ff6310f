"""The catalogue, the `rules` command, and the reference made from them."""

import json

import pytest

from skillsleuth.corpora.facts import table
from skillsleuth.corpora.rules import catalogue, topic_clauses
from skillsleuth.detectors.rules import BUILT_IN


@pytest.mark.parametrize("rule", BUILT_IN.values(), ids=BUILT_IN)
def test_a_rule_explains_itself(rule):
    assert all([rule.title, rule.clause, rule.source, rule.date, rule.bad, rule.good, rule.fix])
    assert rule.bad != rule.good


def test_every_clause_has_a_check_and_every_topic_a_clause():
    assert set(catalogue()) == set(BUILT_IN)
    rows = table("baseline")["policy"]
    assert {r["detail"] for r in rows if r["kind"] == "prohibited_topic"} <= set(topic_clauses())


def test_the_papers_twelve_policies_are_there():
    labels = sorted(rule.paper for rule in BUILT_IN.values() if rule.paper)

    assert labels == sorted(f"P{number}" for number in range(1, 13))


def test_the_reference_is_current(cli, request):
    reference = (request.config.rootpath / "docs/reference/rules.md").read_text(encoding="utf-8")

    made = cli("rules", "--format", "markdown").stdout

    assert reference == made, "run: scripts/run rules --format markdown > docs/reference/rules.md"
    assert "## Policies that need a human" in made


def test_the_list_names_every_rule(cli):
    listed = cli("rules").stdout.split()

    assert set(BUILT_IN) <= set(listed)


def test_one_rule_is_explained_in_full(cli):
    rule = BUILT_IN["gender-prediction"]

    shown = " ".join(cli("rules", rule.id).stdout.split())

    assert all(text in shown for text in (rule.clause, rule.date, rule.bad, rule.good, rule.fix))


def test_json_for_one_platform(cli):
    document = json.loads(cli("rules", "--platform", "google", "--format", "json").stdout)

    ids = {rule["id"] for rule in document["rules"]}
    assert "permission-api-required" in ids
    assert "positive-rating-request" not in ids
    assert document["needs_a_human"]


def test_the_policies_that_need_a_human(cli):
    assert "No malware" in cli("rules", "--human").stdout


def test_a_misspelt_rule_is_bad_input(cli):
    result = cli("rules", "stop-brokn")

    assert (result.returncode, result.stdout) == (2, "")
    assert "Did you mean stop-broken?" in result.stderr
