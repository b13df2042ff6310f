"""An audit in which a rule failed has not passed."""

import json
from dataclasses import replace

import pytest

from skillsleuth.detectors import registry
from tests.support.skills import write_skill

RULE = "invalid-invocation-name"
QUIET = ("--fail-on", "never")


@pytest.fixture
def break_rule(monkeypatch):
    broken = replace(registry.BUILT_IN[RULE], check=lambda case: 1 / 0)
    return lambda: monkeypatch.setattr(registry, "BUILT_IN", {**registry.BUILT_IN, RULE: broken})


@pytest.fixture
def audit(cli, tmp_path):
    folder = write_skill(tmp_path, python="def handler(*_): return say('Goodbye.', end=True)")
    return lambda *more: cli("audit", folder, "--max-turns", 5, "--offline", *QUIET, *more)


def test_the_audit_and_its_exports_are_incomplete(cli, audit, break_rule):
    break_rule()
    assert audit().returncode == 3
    for name in ("text", "json", "sarif", "junit", "csv", "markdown", "html"):
        result = cli("report", "--format", name, "--rule", "help-broken", *QUIET)
        assert (result.returncode, "a rule failed" in result.stdout) == (3, True), name
    assert audit("--disable", RULE).returncode == 0


def test_a_rule_that_fails_in_a_recheck_makes_it_incomplete(cli, audit, break_rule):
    assert audit().returncode == 0
    break_rule()
    assert cli("recheck", "--offline", *QUIET).returncode == 3
    report = json.loads(cli("report", "--format", "json").stdout)
    assert report["skills"][0]["status"] == "partial"
    assert report["citation"]["incomplete"]


def test_a_recheck_without_the_rule_completes_the_audit(cli, audit, break_rule):
    break_rule()
    assert audit().returncode == 3
    assert cli("recheck", "--offline", "--disable", RULE, *QUIET).returncode == 0
