"""Markdown for a pull request or a report to the platform. A skill's words make no link."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from skillsleuth.model.finding import Evidence, Finding, SkillReport
from skillsleuth.model.recording import Recording, Status, StopReason
from skillsleuth.reports import paraphrases
from skillsleuth.reports.export import Citation, Export, policy_facts
from skillsleuth.reports.inert import inert
from skillsleuth.reports.page import counted, head, tail
from skillsleuth.reports.streams import write_lines
from skillsleuth.reports.wording import tally, transcript

QUOTE_LIMIT, CONTEXT_LIMIT = 600, 200

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$!]")
_BEGINS_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))(.)")
# GitHub turns these into links and mentions however they are escaped, but not inside code.
_LINKED = re.compile(r"://|www\.|@|#\d|\bgh-\d|:[a-z_]+:", re.IGNORECASE)


def write_markdown(export: Export, out: BinaryIO) -> None:
    write_lines(_lines(export), out)


def _lines(export: Export) -> Iterator[str]:
    citation = export.citation
    yield from ("# SkillSleuth report", "")
    if citation.filter:
        yield from (f"Only: {as_text(citation.filter)}.", "")
    if citation.skills != 1:
        severities = Counter(f.severity for r in export.reports for f in r.verdict.findings)
        yield from (f"**{counted(citation.skills, 'audit')}: {tally(severities)}.**", "")
    for report in export.reports:
        yield from _skill(export, report)
    yield from _citation(citation)


def _skill(export: Export, report: SkillReport) -> Iterator[str]:
    recording, verdict = report.recording, report.verdict
    skill, coverage = recording.skill, recording.coverage
    found = tally(Counter(finding.severity for finding in verdict.findings)).capitalize()
    yield from (f"## {as_text(skill.name or skill.id)}", "")
    if recording.status is not Status.COMPLETE:
        yield from (f"**Audit {recording.status}:** {as_text(recording.problem)}", "")
        found += " in what could be checked"
    test = recording.paraphrases
    explored = (
        f" Explored {counted(coverage.turns, 'turn')} and "
        f"{counted(coverage.states, 'state')}, with {counted(coverage.unexplored, 'path')} left."
    )
    if coverage.stop_reason is StopReason.STATIC:
        explored = " No conversation took place."
    yield f"**{found}.**{'' if test else explored}"
    yield ""
    about = [
        ("id", skill.id),
        ("locale", skill.locale),
        ("developer", skill.developer),
        ("category", skill.category),
        *policy_facts(skill.privacy_policy),
        *(paraphrases.facts(test) if test else ()),
        *(
            (f"repair, {label}", text)
            for label, text in (
                paraphrases.repair_facts(test.repair) if test and test.repair else ()
            )
        ),
        *(("notice", notice) for notice in recording.notices),
    ]
    yield from (f"- {label.capitalize()}: {as_text(value)}" for label, value in about if value)
    yield ""
    for finding in verdict.findings:
        yield from _finding(export, finding, recording)
    if verdict.not_checked:
        rules: dict[str, list[str]] = {}
        for gap in verdict.not_checked:
            rules.setdefault(gap.reason, []).append(as_code(gap.rule))
        yield from ("### Not checked", "")
        yield from (f"- {', '.join(names)}: {as_text(reason)}" for reason, names in rules.items())
        yield ""
    if verdict.suppressed:
        yield from ("### Suppressed", "")
        for hidden in verdict.suppressed:
            name = f"{as_code(hidden.finding.rule)} ({as_code(hidden.finding.fingerprint)})"
            yield f"- {name}: {as_text(hidden.reason)}"
        yield ""


def _finding(export: Export, finding: Finding, recording: Recording) -> Iterator[str]:
    evidence = finding.evidence
    yield from (f"### {finding.severity.capitalize()}: {as_code(finding.rule)}", "")
    yield from (as_text(finding.message), "")
    if evidence.text.strip():
        yield from (f"> {_quote(evidence)}", "")
    # Every line begins with a label of ours, so none can close the fence.
    if dialogue := list(transcript(finding, recording)):
        yield from ("```text", *dialogue, "```", "")
    places = [as_code(str(place)) for place in (evidence.location, evidence.url) if place]
    yield f"- **Fix:** {as_text(finding.fix)}"
    yield f"- **Clause:** {as_text(finding.clause)}"
    yield f"- **Found in:** {', '.join([evidence.source.replace('_', ' '), *places])}"
    yield f"- **Fingerprint:** {as_code(finding.fingerprint)}, {finding.confidence} confidence"
    if export.is_confirmed(finding):
        note = export.reviews[finding.fingerprint].note
        yield f"- **Confirmed in review.** {as_text(note)}".rstrip()
    yield ""


def _quote(evidence: Evidence) -> str:
    text = evidence.text
    start, end = evidence.span or (0, 0)
    marked = as_text(head(text[start:end], QUOTE_LIMIT))
    if not marked:
        return as_text(head(text, QUOTE_LIMIT))
    before, after = tail(text[:start], CONTEXT_LIMIT), head(text[end:], CONTEXT_LIMIT)
    left = " " if text[max(0, start - 1) : start + 1].count(" ") else ""
    right = " " if text[end - 1 : end + 1].count(" ") else ""
    return f"{as_text(before)}{left}**{marked}**{right}{as_text(after)}".strip()


def _citation(citation: Citation) -> Iterator[str]:
    yield from ("## Method", "")
    yield from (f"- {as_text(label)}: {as_text(value)}" for label, value in citation.facts())
    yield from ("", "| Rule | Skills checked | Not checked |", "|---|--:|--:|")
    for rule, count in citation.rules.items():
        yield f"| {as_text(rule)} | {count.checked:,} | {count.not_checked:,} |"


def as_text(text: str) -> str:
    words = inert(text).split()
    line = " ".join(as_code(w) if _LINKED.search(w) else _MARKUP.sub(r"\\\g<0>", w) for w in words)
    return _BEGINS_BLOCK.sub(r"\1\\\2", line)


def as_code(text: str) -> str:
    """A backtick would end the span, so it becomes an apostrophe."""
    return "`{}`".format(inert(text).replace("`", "'") or " ")
