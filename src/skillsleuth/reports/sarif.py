"""SARIF 2.1.0, as GitHub's code scanning needs it: every result has a file, a region and a rule."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.finding import Finding, SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.reports.export import Export, SourceRegion
from skillsleuth.reports.inert import inert
from skillsleuth.reports.json_report import citation_json, policy_json, review_json
from skillsleuth.reports.locales import by_skill
from skillsleuth.reports.phrases import incompleteness, inventions
from skillsleuth.reports.streaming import Json, write_document
from skillsleuth.reports.text import head

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
NO_FILE = "no-file"
DESCRIPTION_LIMIT = 1024
QUOTE_LIMIT = 320
_LINK_SYNTAX = re.compile(r"[\\\[\]]")


def write_sarif(export: Export, out: BinaryIO) -> None:
    """Suppressed findings are no results, since GitHub would open an alert for each."""
    rules = {
        rule: _rule(rule, e["title"], e["clause"], e["fix"]) for rule, e in catalogue().items()
    }
    is_successful = not export.citation.shortfall
    for report in export.reports:
        is_successful &= report.recording.status is Status.COMPLETE
        for finding in report.verdict.findings:
            if finding.rule not in rules:  # a plug-in's
                rules[finding.rule] = _rule(finding.rule, finding.rule, finding.clause, finding.fix)
    driver = {
        "name": "SkillSleuth",
        "version": export.citation.product_version,
        "rules": list(rules.values()),
    }
    invocation = {
        "executionSuccessful": is_successful,
        "toolExecutionNotifications": _notifications(export),
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": _results(export),
        "invocations": iter([invocation]),
        "properties": {
            "citation": citation_json(export.citation),
            "skills": (_skill(report) for report in export.reports),
        },
    }
    write_document({"$schema": SCHEMA, "version": "2.1.0", "runs": iter([run])}, out)


def _rule(rule: str, title: str, clause: str, fix: str) -> Json:
    return {
        "id": rule,
        "shortDescription": {"text": head(_plain(title), DESCRIPTION_LIMIT)},
        "fullDescription": {"text": head(_plain(clause or title), DESCRIPTION_LIMIT)},
        "help": {"text": _plain(fix or title)},
    }


def _results(export: Export) -> Iterator[Json]:
    """Locales that share a fault and its line share an alert."""
    for locales in by_skill(export.reports):
        seen = set()
        for report in locales.reports:
            for finding in report.verdict.findings:
                region = export.locate(report, finding) or _recorded_region(report, finding)
                if (key := (finding.fingerprint, region)) not in seen:
                    seen.add(key)
                    yield _result(export, report, finding, region)


def _result(export: Export, report: SkillReport, finding: Finding, region: SourceRegion) -> Json:
    skill, evidence = report.recording.skill, finding.evidence
    scenario, invented = finding.scenario.describe(), inventions(finding, report.recording)
    lines = [
        finding.message,
        evidence.text and f'In the {evidence.source}: "{head(evidence.text, QUOTE_LIMIT)}"',
        f"Say: {' > '.join(finding.reproduce)}" if finding.reproduce else "",
        scenario and f"With: {scenario}",
        invented and f"Invented: {invented}",
        finding.fix and f"Fix: {finding.fix}",
    ]
    place = {
        "artifactLocation": {"uri": quote(region.file, errors="backslashreplace")},
        "region": {
            "startLine": region.line,
            "startColumn": region.column,
            "endLine": region.line,
            "endColumn": region.end_column,
        },
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity.value,
        "message": {"text": "\n".join(_plain(line) for line in lines if line) or finding.rule},
        "locations": [{"physicalLocation": place, "logicalLocations": [{"name": skill.id}]}],
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.fingerprint}:{skill.locale}"},
        "properties": {
            "skill": skill.id,
            "fingerprint": finding.fingerprint,
            "confidence": finding.confidence.value,
            "review": review_json(export.reviews.get(finding.fingerprint)),
        },
    }


def _recorded_region(report: SkillReport, finding: Finding) -> SourceRegion:
    """For a skill whose folder is not here."""
    skill, location = report.recording.skill, finding.evidence.location
    if location and location.file:
        return SourceRegion(location.file, location.line or 1)
    # GitHub refuses the whole upload if one result lacks a path, so a name stands in for one.
    return SourceRegion(skill.manifest_file or skill.model_file or f"{NO_FILE}/{skill.id}")


def _notifications(export: Export) -> Iterator[Json]:
    def notification(level: str, text: str) -> Json:
        return {"level": level, "message": {"text": _plain(text)}}

    if shortfall := export.citation.unseen_shortfall:
        yield notification("error", f"Incomplete: {shortfall}")
    for report in export.reports:
        name = f"{report.recording.skill.id} ({report.recording.skill.locale})"
        if problem := incompleteness(report.recording):
            yield notification("error", f"{name}: {problem}")
        for notice in report.verdict.notices:
            yield notification("note", f"{name}: {notice}")
        for gap in report.verdict.not_checked:
            yield notification("note", f"{name}: {gap.rule} was not checked: {gap.reason}")


def _skill(report: SkillReport) -> Json:
    skill = report.recording.skill
    return {
        "id": skill.id,
        "locale": skill.locale,
        "policy": policy_json(skill.privacy_policy),
        "suppressed": [
            {"rule": h.finding.rule, "fingerprint": h.finding.fingerprint, "reason": h.reason}
            for h in report.verdict.suppressed
        ],
    }


def _plain(text: str) -> str:
    """Even in SARIF's plain text, brackets make a link and braces a placeholder."""
    return _LINK_SYNTAX.sub(r"\\\g<0>", inert(text)).replace("{", "{{").replace("}", "}}")
