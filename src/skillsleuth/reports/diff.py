"""The difference between two runs as JSON, CSV and Markdown, written as it is read."""

import codecs
import csv
import shutil
import tempfile
from collections.abc import Iterator
from typing import BinaryIO

from skillsleuth.model.difference import (
    BehaviourChange,
    ComparedRun,
    Comparison,
    FindingChange,
    FindingStatus,
    Presence,
    SkillDifference,
)
from skillsleuth.reports.inert import inert_cell
from skillsleuth.reports.markdown import as_code, as_text
from skillsleuth.reports.phrases import tally
from skillsleuth.reports.streaming import Json, write_document, write_lines
from skillsleuth.reports.tables import MAX_CELL
from skillsleuth.reports.text import counted, head

SCHEMA_VERSION = 1
QUOTE_LIMIT = 400
_COLUMNS = (
    *("skill_id", "skill_name", "locale", "category", "developer", "change", "what", "severity"),
    *("message", "before", "after", "reproduce", "note", "fingerprint"),
)


def describe_side(side: ComparedRun) -> str:
    run = side.run
    started = f"{run.started_at:%Y-%m-%d %H:%M} UTC"
    return f"run {run.id} of {side.database}, {started}, {counted(side.skills, 'skill')}"


def summary(comparison: Comparison) -> list[tuple[str, str]]:
    """Labels and values, once the comparison has been gone through."""
    totals = comparison.totals
    findings = [f"{n:,} {status}" for status in FindingStatus if (n := totals.findings[status])]
    skills = [f"{totals.skills[kind]:,} {kind}" for kind in Presence if totals.skills[kind]]
    rows = [
        ("Skills", ", ".join([*skills, f"{comparison.unchanged:,} unchanged"])),
        ("Behaviour", f"changed in {counted(totals.changed_behaviour, 'skill')}"),
        ("Findings", ", ".join(findings) or "none new, none fixed"),
    ]
    return rows + [("New or worse", tally(totals.regressions))] * bool(totals.regressions)


def rule_rows(comparison: Comparison) -> list[tuple[str, list[int]]]:
    """Each rule's count of every status, those with the most new findings first."""
    rows = [
        (rule, [n[status] for status in FindingStatus])
        for rule, n in sorted(comparison.totals.rules.items())
    ]
    return sorted(rows, key=lambda row: row[1], reverse=True)


def dialogue(words: tuple[str, ...]) -> str:
    return " > ".join(words)


def write_json(comparison: Comparison, out: BinaryIO) -> None:
    totals: Json = {}

    def skills() -> Iterator[Json]:
        yield from map(_skill_json, comparison)
        counts = comparison.totals
        totals["skills"] = {kind: counts.skills[kind] for kind in Presence}
        totals["skills"]["unchanged"] = comparison.unchanged
        totals["findings"] = {status: counts.findings[status] for status in FindingStatus}
        totals["rules"] = {
            rule: dict(zip(FindingStatus, n, strict=True)) for rule, n in rule_rows(comparison)
        }

    document = {
        "schema_version": SCHEMA_VERSION,
        "before": _side_json(comparison.before),
        "after": _side_json(comparison.after),
        "notices": comparison.notices,
        "skills": skills(),
        "totals": totals,  # filled by the time it is written
    }
    write_document(document, out)


def _side_json(side: ComparedRun) -> Json:
    return {
        "database": side.database,
        "run": side.run.id,
        "started_at": side.run.started_at.isoformat(timespec="seconds"),
        "finished": side.run.finished_at is not None,
        "versions": dict(side.run.versions),
        "skills": side.skills,
    }


def _skill_json(difference: SkillDifference) -> Json:
    skill = difference.skill
    return {
        "id": skill.id,
        "name": skill.name,
        "locale": skill.locale,
        "category": skill.category,
        "developer": skill.developer,
        "change": difference.presence,
        "findings": list(map(_finding_json, difference.findings)),
        "behaviour": [
            {"what": c.what, "before": c.before, "after": c.after, "reproduce": c.reproduce}
            for c in difference.changes
        ],
    }


def _finding_json(change: FindingChange) -> Json:
    finding = change.finding
    return {
        "change": change.status,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "fingerprint": finding.fingerprint,
        "evidence": {"source": finding.evidence.source, "text": finding.evidence.text},
        "reproduce": finding.reproduce,
        "note": change.note,
    }


def write_csv(comparison: Comparison, out: BinaryIO) -> None:
    writer = csv.DictWriter(codecs.getwriter("utf-8")(out), _COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for difference in comparison:
        skill = difference.skill
        who = (skill.id, skill.name, skill.locale, skill.category or "", skill.developer)
        for row in _rows(difference):
            cells = dict(zip(_COLUMNS, who, strict=False)) | row
            writer.writerow(
                {name: head(inert_cell(cell), MAX_CELL) for name, cell in cells.items()}
            )


def _rows(difference: SkillDifference) -> Iterator[dict[str, str]]:
    if difference.presence is not Presence.CHANGED:
        yield {"change": difference.presence, "what": "skill"}
    for change in difference.findings:
        finding = change.finding
        yield {
            "change": change.status,
            "what": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "after" if change.is_regression else "before": finding.evidence.text,
            "reproduce": dialogue(finding.reproduce),
            "note": change.note,
            "fingerprint": finding.fingerprint,
        }
    for edit in difference.changes:
        row = {"change": "changed", "what": edit.what, "reproduce": dialogue(edit.reproduce)}
        yield row | {"before": edit.before, "after": edit.after}


def write_markdown(comparison: Comparison, out: BinaryIO) -> None:
    """The totals belong on top, so the skills wait in a file."""
    with tempfile.TemporaryFile() as body:
        for difference in comparison:
            write_lines(_skill_markdown(difference), body)
        write_lines(_top_markdown(comparison), out)
        body.seek(0)
        shutil.copyfileobj(body, out)


def _top_markdown(comparison: Comparison) -> Iterator[str]:
    yield from ("# SkillSleuth diff", "")
    sides = [
        ("Before", describe_side(comparison.before)),
        ("After", describe_side(comparison.after)),
    ]
    yield from (f"- **{label}:** {as_text(text)}" for label, text in sides + summary(comparison))
    yield ""
    for notice in comparison.notices:
        yield from (f"> {as_text(notice)}", "")
    if rows := rule_rows(comparison):
        yield f"| Rule | {' | '.join(status.capitalize() for status in FindingStatus)} |"
        yield f"|---|{'--:|' * len(FindingStatus)}"
        yield from (f"| {as_text(r)} | {' | '.join(f'{n:,}' for n in ns)} |" for r, ns in rows)
        yield ""


def _skill_markdown(difference: SkillDifference) -> Iterator[str]:
    skill = difference.skill
    yield from (f"## {as_text(skill.name or skill.id)}", "")
    yield from (f"{as_code(skill.id)}, {as_text(skill.locale)}: {difference.presence}.", "")
    for change in difference.findings:
        finding = change.finding
        title = f"**{change.status.capitalize()} {finding.severity}** {as_code(finding.rule)}"
        yield f"- {title}: {as_text(finding.message)} ({as_code(finding.fingerprint)})"
        quote, words = finding.evidence.text, dialogue(finding.reproduce)
        yield from _details(("Evidence", quote), ("Say", words), ("Note", change.note))
    for edit in difference.changes:
        yield f"- **Changed** {label(edit)}"
        words = dialogue(edit.reproduce)
        yield from _details(("Say", words), ("Before", edit.before), ("After", edit.after))
    if difference.findings or difference.changes:
        yield ""


def label(change: BehaviourChange) -> str:
    return change.what.replace("_", " ")


def _details(*rows: tuple[str, str]) -> Iterator[str]:
    return (f"  - {name}: {as_text(head(text, QUOTE_LIMIT))}" for name, text in rows if text)
