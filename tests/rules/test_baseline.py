"""A baseline hides what it knows and nothing else, and tells what has gone."""

import io
import json
from dataclasses import replace

import pytest

from skillsleuth.model.finding import SkillReport
from skillsleuth.model.recording import Coverage, Purpose, Status, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.turn import Fault, FaultKind, Location
from skillsleuth.reports.export import Citation, Export
from skillsleuth.reports.writers import write
from skillsleuth.workflows.results.settings import new_judge, read_baseline, with_baseline
from tests.support.rules import launch, step, tree, turn

RULE = {"skill-error"}


def crashing(*crashes, **skill):
    """Each crash is an intent, or an intent, a line and a message."""
    steps = []
    for crash in crashes:
        intent, line, message = (crash, 10, "'tide'") if isinstance(crash, str) else crash
        fault = Fault(FaultKind.EXCEPTION, "KeyError", message, Location("index.py", line))
        steps.append(step(0, Purpose.INTENT, turn("", said=intent, intent=intent, faults=(fault,))))
    return tree(launch(), *steps, **{"model_file": "en-US.json", **skill})


@pytest.fixture
def compare(engines, tmp_path):
    def verdict(before, now, *, lists_members=True):
        report, out = SkillReport(before, new_judge(engines).judge(before, only=RULE)), io.BytesIO()
        write("json", Export(Citation("1"), [report]), out)
        document = json.loads(out.getvalue())
        for finding in () if lists_members else document["skills"][0]["findings"]:
            del finding["members"]
        (tmp_path / "base.json").write_text(json.dumps(document))
        settings = with_baseline(RuleSettings(), read_baseline(tmp_path / "base.json"))
        return new_judge(engines, settings).judge(now, only=RULE)

    return verdict


def new(verdict):
    return [member.subject.split()[0] for finding in verdict.findings for member in finding.members]


@pytest.mark.parametrize("lists_members", [True, False])
@pytest.mark.parametrize(
    ("before", "now", "shown"),
    [
        ("BD", "BD", ""),
        ("BD", "BCD", "C"),
        ("BD", "ABD", "A"),
        ("BD", "B", ""),
        ("ACDEFGHI", "ACDEFGHI", ""),
        ("ACDEFGHI", "ABCDEFGHI", "B"),
    ],
)
def test_a_crash_that_joins_a_known_one_is_new(compare, before, now, shown, lists_members):
    verdict = compare(crashing(*before), crashing(*now), lists_members=lists_members)
    assert (new(verdict), len(verdict.suppressed), verdict.fixed) == (list(shown), 1, ())


def after_the_stream_starts(recording):
    """Each crash is of a request that followed the intent."""

    def renamed(turn):
        return replace(turn, faults=tuple(replace(f, request="Started") for f in turn.faults))

    return replace(
        recording, steps=tuple(replace(s, turn=renamed(s.turn)) for s in recording.steps)
    )


def test_a_crash_that_is_now_named_for_another_request_stays_known(compare):
    before = crashing("A", "B")
    verdict = compare(before, after_the_stream_starts(before), lists_members=False)
    assert (verdict.findings, verdict.fixed) == ((), ())


@pytest.mark.parametrize("now", [after_the_stream_starts(crashing("B")), crashing("A", "B")])
def test_an_ignored_crash_keeps_its_fingerprint(engines, now):
    [old] = new_judge(engines).judge(crashing("B"), only=RULE).findings
    verdict = new_judge(engines, RuleSettings(ignored={old.fingerprint: ""})).judge(now, only=RULE)

    assert not verdict.findings
    assert [each.finding.fingerprint for each in verdict.suppressed] == [old.fingerprint]


def test_the_rest_stays_known_when_its_first_intent_is_mended(compare):
    verdict = compare(crashing("A", "B"), crashing("B"))
    assert (verdict.findings, verdict.fixed) == ((), ())


@pytest.mark.parametrize(
    ("now", "line"),
    [
        ([(14, "'tide'")], None),  # the code has moved
        ([(10, "'moon'")], None),  # another value was said
        ([(30, "'moon'")], 30),
        ([(10, "'tide'"), (30, "'tide'")], 30),
    ],
)
def test_another_crash_of_the_same_intent_is_new(compare, now, line):
    verdict = compare(crashing("A"), crashing(*(("A", *crash) for crash in now)))
    assert [f.evidence.location.line for f in verdict.findings] == [line] * bool(line)


def test_the_same_crash_in_another_locale_is_new(compare):
    assert new(compare(crashing("A"), crashing("A", locale="de-DE"))) == ["A"]


def test_a_fault_that_has_grown_worse_is_new(compare):
    hidden = crashing("A")
    last = hidden.steps[1]
    caught = turn("Ready?", intent="A", faults=(replace(last.turn.faults[0], handled=True),))
    hidden = replace(hidden, steps=(hidden.steps[0], replace(last, turn=caught)))
    assert [f.severity for f in compare(hidden, crashing("A")).findings] == ["error"]


@pytest.mark.parametrize("lists_members", [True, False])
def test_it_holds_for_the_same_skill_under_another_id(compare, lists_members):
    before = crashing("A", id="checkout")
    assert not compare(before, crashing("A", id="workspace"), lists_members=lists_members).findings
    other = compare(before, crashing("A", id="harbour", name="Harbour"))
    assert new(other) == ["A"]
    assert other.notices == ("The baseline is of another skill, checkout, and hid nothing.",)


def test_a_finding_is_fixed_only_if_it_was_looked_for(compare):
    before, mended = crashing("A"), crashing()
    assert [fixed.rule for fixed in compare(before, mended).fixed] == ["skill-error"]
    out_of_turns = replace(mended, coverage=Coverage(stop_reason=StopReason.TURN_BUDGET))
    for unsure in (out_of_turns, replace(mended, status=Status.PARTIAL), replace(mended, steps=())):
        assert compare(before, unsure).fixed == ()
