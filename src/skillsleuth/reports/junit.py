"""JUnit XML: a suite for each skill, and a case for each finding and each rule that passed."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skillsleuth.model.finding import Finding, Severity, SkillReport
from skillsleuth.model.recording import Recording, Status
from skillsleuth.reports.export import Export, policy_facts
from skillsleuth.reports.inert import inert
from skillsleuth.reports.phrases import transcript
from skillsleuth.reports.streaming import write_lines


def write_junit(export: Export, out: BinaryIO) -> None:
    write_lines(_lines(export), out)


def _lines(export: Export) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<testsuites name="SkillSleuth">'
    citation = export.citation
    run = [_case("run", "error", citation.unseen_shortfall)] if citation.unseen_shortfall else []
    yield _suite("SkillSleuth citation", citation.all_facts(), run)
    for report in export.reports:
        skill = report.recording.skill
        facts = [("name", skill.name), *policy_facts(skill.privacy_policy)]
        facts += (("notice", notice) for notice in report.notices)
        yield _suite(f"{skill.id} ({skill.locale})", facts, list(_cases(export, report)))
    yield "</testsuites>"


def _suite(name: str, facts: Iterable[tuple[str, str]], cases: list[Element]) -> str:
    suite = Element("testsuite", name=inert(name), tests=str(len(cases)), time="0")
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(sum(case.find(tag) is not None for case in cases)))
    properties = SubElement(suite, "properties")
    for label, value in facts:
        SubElement(properties, "property", name=inert(label), value=inert(value))
    for case in cases:
        case.set("classname", inert(name))
    suite.extend(cases)
    indent(suite, level=1)
    return f"  {tostring(suite, encoding='unicode')}"


def _cases(export: Export, report: SkillReport) -> Iterator[Element]:
    """A note is advice, so its case passes."""
    recording, verdict = report.recording, report.verdict
    is_complete = recording.status is Status.COMPLETE
    yield _case("audit", "" if is_complete else "error", recording.problem)
    for finding in verdict.findings:
        case, details = _case(_title(finding)), "\n".join(_details(export, finding, recording))
        if finding.severity is Severity.NOTE:
            SubElement(case, "system-out").text = details
        else:
            message = inert(finding.message)
            SubElement(case, "failure", message=message, type=finding.severity.value).text = details
        yield case
    for hidden in verdict.suppressed:
        yield _case(_title(hidden.finding), "skipped", f"suppressed: {hidden.reason}")
    reasons: dict[str, list[str]] = {}
    for gap in verdict.not_checked:
        reasons.setdefault(gap.rule, []).append(gap.reason)
    for rule, why in reasons.items():
        yield _case(rule, "skipped", f"not checked: {'; '.join(why)}")
    broken = {finding.rule for finding in verdict.all_findings}
    yield from (_case(rule) for rule in verdict.checked if rule not in broken)


def _title(finding: Finding) -> str:
    return f"{finding.rule} [{finding.fingerprint}]"


def _case(name: str, outcome: str = "", message: str = "") -> Element:
    case = Element("testcase", name=inert(name), time="0")  # some readers insist on a time
    if outcome:
        SubElement(case, outcome, message=inert(message))
    return case


def _details(export: Export, finding: Finding, recording: Recording) -> Iterator[str]:
    evidence = finding.evidence
    yield f"{finding.severity}: {inert(finding.message)}"
    yield inert(f"In the {evidence.source.replace('_', ' ')}: {evidence.text}")
    yield from (inert(f"At: {place}") for place in (evidence.location, evidence.url) if place)
    yield from transcript(finding, recording)
    yield inert(f"Fix: {finding.fix}")
    yield inert(f"Clause: {finding.clause}")
    if export.is_confirmed(finding):
        yield inert(f"Confirmed in review. {export.reviews[finding.fingerprint].note}").rstrip()
