"""Markdown for a pull request or a report to the platform. A skill's words make no link."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from skillsleuth.model.code import CodeCoverage
from skillsleuth.model.finding import Evidence, Finding, Fixed
from skillsleuth.model.recording import Recording, Status, StopReason
from skillsleuth.reports import paraphrases
from skillsleuth.reports.code_lines import lines_reached, longest_first, span_of
from skillsleuth.reports.export import Citation, Export, policy_facts
from skillsleuth.reports.inert import inert
from skillsleuth.reports.locales import LocaleReports, by_skill, locale_summary
from skillsleuth.reports.phrases import tally, transcript
from skillsleuth.reports.streaming import write_lines
from skillsleuth.reports.text import counted, head, tail

QUOTE_LIMIT, CONTEXT_LIMIT = 600, 200
STRETCHES_SHOWN = 20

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
    if shortfall := citation.unseen_shortfall:
        yield from (f"**These results are incomplete: {as_text(shortfall)}.**", "")
    if citation.skills != 1:
        totals = [locales.severities for locales in by_skill(export.reports)]
        if len(totals) != 1:
            found = tally(sum(totals, Counter()))
            yield from (f"**{counted(len(totals), 'audit')}: {found}.**", "")
    for locales in by_skill(export.reports):
        yield from _skill(export, locales)
    yield from _citation(citation)


def _skill(export: Export, locales: LocaleReports) -> Iterator[str]:
    recording = locales.main.recording
    skill, coverage = recording.skill, recording.coverage
    found = tally(locales.severities).capitalize()
    yield from (f"## {as_text(skill.name or skill.id)}", "")
    if locales.status is not Status.COMPLETE:
        yield from (f"**Audit {locales.status}:** {as_text(' '.join(locales.problems))}", "")
        found += " in what could be checked"
    if hidden := len(locales.suppressed):
        found += f"; {hidden:,} suppressed"
    test = recording.paraphrases
    explored = (
        f" Explored {counted(coverage.turns, 'turn')} and "
        f"{counted(coverage.states, 'state')}, with {counted(coverage.unexplored, 'path')} left."
    )
    if coverage.stop_reason is StopReason.STATIC:
        explored = " No conversation took place."
    if code := locales.code:
        explored += f" {lines_reached(code)}."
    yield f"**{found}.**{'' if test else explored}"
    yield ""
    repair = paraphrases.repair_facts(test.repair) if test and test.repair else ()
    about = [
        ("id", skill.id),
        ("locale", skill.locale),
        ("developer", skill.developer),
        ("category", skill.category),
        *policy_facts(skill.privacy_policy),
        *(paraphrases.facts(test) if test else ()),
        *((f"repair, {label}", text) for label, text in repair),
        *(("also", f"{r.recording.skill.locale}: {locale_summary(r)}") for r in locales.others),
        *(("notice", notice) for notice in locales.notices),
    ]
    yield from (f"- {label.capitalize()}: {as_text(value)}" for label, value in about if value)
    yield ""
    for each in locales.findings:
        yield from _finding(export, each.finding, each.report.recording)
        if locales.others:
            yield f"- **In:** {as_text(', '.join(each.locales))}"
        yield ""
    sections = {
        "Fixed since the baseline": [_named(each, each.message) for each in locales.fixed],
        "Code not reached": list(_unreached(code)) if code else [],
        "Held back": list(map(as_text, locales.held_back)),
        "Not checked": [
            f"{', '.join(map(as_code, rules))}: {as_text(reason)}"
            for reason, rules in locales.gaps.items()
        ],
        "Suppressed": [_named(each.finding, each.reason) for each in locales.suppressed],
    }
    for title, items in sections.items():
        if items:
            yield from (f"### {title}", "", *(f"- {item}" for item in items), "")


def _unreached(code: CodeCoverage) -> Iterator[str]:
    longest = longest_first(code)
    for stretch in longest[:STRETCHES_SHOWN]:
        yield f"{as_code(f'{stretch.file}:{span_of(stretch)}')} {as_text(stretch.why)}".rstrip()
    if others := longest[STRETCHES_SHOWN:]:
        yield f"and {len(others):,} more, which the HTML and JSON reports list"


def _named(finding: Finding | Fixed, words: str) -> str:
    return f"{as_code(finding.rule)} ({as_code(finding.fingerprint)}): {as_text(words)}"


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
