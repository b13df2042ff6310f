"""A rule says which recordings it judges and which languages it reads, and is found by itself."""

import importlib.util
import sys
from dataclasses import replace

import pytest

from skillsleuth.corpora.rules import judges_audits
from skillsleuth.detectors import Hit, Rule, registry, rules
from skillsleuth.model.chatbot_test import Evaluation
from skillsleuth.model.paraphrase_test import ParaphraseTest
from skillsleuth.model.recording import RecordingKind
from skillsleuth.workflows.results.settings import new_judge
from tests.support.rules import gaps, only, says

GERMAN = says("Willkommen! Möchtest du eine Frage oder die Regeln hören?", locale="de-DE")
RECORDINGS = {
    RecordingKind.AUDIT: says(),
    RecordingKind.PARAPHRASES: replace(says(), paraphrases=ParaphraseTest("local", ())),
    RecordingKind.ANSWERS: replace(says(), answers=Evaluation()),
}


@pytest.fixture
def judged_by(engines, monkeypatch):
    """The verdict of a rule that reports each output that it can read."""

    def check(case):
        readable = (text for text in case.outputs() if case.can_read(text.text))
        return [Hit("read", "Read.", text.quote(text.text)) for text in readable]

    def verdict(recording, **declared):
        rule = Rule(id="help-broken", title="", clause="", fix="", check=check, **declared)
        monkeypatch.setattr(registry, "BUILT_IN", {**rules.BUILT_IN, rule.id: rule})
        return only(new_judge(engines), rule.id, recording)

    return verdict


@pytest.mark.parametrize("kind", RecordingKind)
def test_a_rule_judges_only_the_kinds_that_it_names(judged_by, kind):
    assert RECORDINGS[kind].kind is kind
    judged = [k for k, each in RECORDINGS.items() if judged_by(each, judges=(kind,)).findings]
    assert judged == [kind]


def test_two_rules_judge_both_audits_and_answers():
    on_answers = [r.id for r in rules.BUILT_IN.values() if RecordingKind.ANSWERS in r.judges]
    assert set(filter(judges_audits, on_answers)) == {"skill-error", "secret-exposed"}


@pytest.mark.parametrize("languages", [("de",), ("en", "de"), ("*",)])
def test_a_rule_reads_the_languages_that_it_names(judged_by, languages):
    verdict = judged_by(GERMAN, languages=languages)
    assert (len(verdict.findings), gaps(verdict)) == (1, "")


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        ({}, "not in English, the only language that"),
        ({"languages": ("en", "fr")}, "not in English and French, the only languages that"),
    ],
)
def test_any_other_language_is_not_checked(judged_by, declared, reason):
    verdict = judged_by(GERMAN, **declared)
    assert not verdict.findings
    assert reason in gaps(verdict)


def test_a_rule_in_a_new_file_is_found(tmp_path, monkeypatch):
    (tmp_path / "house.py").write_text(
        "from skillsleuth.detectors import Rule\n"
        "rule = Rule(id='house', title='', clause='', fix='', check=list)\n"
    )
    spec = importlib.util.spec_from_file_location(
        "with_house", rules.__file__, submodule_search_locations=[str(tmp_path)]
    )
    monkeypatch.setitem(sys.modules, spec.name, package := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(package)
    del sys.modules["with_house.house"]
    assert list(package.BUILT_IN) == ["house"]
