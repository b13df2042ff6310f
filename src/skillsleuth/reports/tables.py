"""CSV and XLSX: a finding a row. No cell can become a formula or a link."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from skillsleuth.files.drafts import draft_folder
from skillsleuth.model.dialogue import depth
from skillsleuth.model.finding import Finding, SkillReport
from skillsleuth.model.run import RuleCount
from skillsleuth.reports.export import Export, policy_date
from skillsleuth.reports.inert import inert, inert_cell
from skillsleuth.reports.phrases import incompleteness, inventions, split_quote

Cell = str | int

MAX_CELL, MAX_ROWS = 32_767, 1_048_576  # a spreadsheet's limits
_SKILL = ("skill_id", "skill_name", "locale", "category", "developer")
_NO_SKILL = ("",) * len(_SKILL)
_FINDING = (
    *("status", "severity", "rule", "confidence", "message", "source", "evidence", "marked"),
    *("url", "location", "reproduce", "depth", "scenario", "replayed", "fix", "clause"),
    *("fingerprint", "note"),
)
_AUDIT = ("audit_status", "seed", "policy_fetched_at", "policy_sha256")
_CITED = ("product_version", "versions", "rule_checked", "rule_not_checked")
_WIDE = frozenset("message evidence reproduce fix clause note reason problem value".split())


def write_csv(export: Export, out: BinaryIO) -> None:
    """CSV has no room for a preamble, so each row carries its own citation."""
    citation = export.citation
    versions = "; ".join(f"{name} {version}" for name, version in citation.versions.items())
    # Quoted throughout, so that a spreadsheet that splits at semicolons finds no formula either.
    writer = csv.writer(codecs.getwriter("utf-8")(out), quoting=csv.QUOTE_NONNUMERIC)
    columns = [*_SKILL, *_FINDING, *_AUDIT, *_CITED, "rules_not_checked"]

    def add(*cells: Cell) -> None:
        writer.writerow([_as_text(cell) for cell in cells] + [""] * (len(columns) - len(cells)))

    add(*columns)
    if shortfall := citation.unseen_shortfall:
        add(*_NO_SKILL, *_incomplete(shortfall))
    for report in export.reports:
        skill, audit = _skill(report), [*_audit(report), citation.product_version, versions]
        gaps = " ".join(dict.fromkeys(gap.rule for gap in report.verdict.not_checked))
        if problem := incompleteness(report.recording):
            add(*skill, *_incomplete(problem), *audit, "", "", gaps)
        for finding, cells in _findings(export, report):
            count = citation.rules.get(finding.rule, RuleCount())
            add(*skill, *cells, *audit, count.checked, count.not_checked, gaps)


def write_xlsx(export: Export, out: BinaryIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with draft_folder() as scratch:
        book = Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        findings = _Sheet(book, "Findings", [*_SKILL, *_FINDING])
        skills = _Sheet(book, "Skills", [*_SKILL, "findings", *_AUDIT, "problem"])
        gaps = _Sheet(book, "Not checked", [*_SKILL, "rule", "reason"])
        rules = _Sheet(book, "Rules", ["rule", "checked", "not_checked"])
        cited = _Sheet(book, "Citation", ["name", "value"])
        if shortfall := export.citation.unseen_shortfall:
            findings.add([*_NO_SKILL, *_incomplete(shortfall)])
        for report in export.reports:
            skill, verdict = _skill(report), report.verdict
            if problem := incompleteness(report.recording):
                findings.add([*skill, *_incomplete(problem)])
            skills.add([*skill, len(verdict.findings), *_audit(report), report.recording.problem])
            for _, cells in _findings(export, report):
                findings.add([*skill, *cells])
            for gap in verdict.not_checked:
                gaps.add([*skill, gap.rule, gap.reason])
        for rule, count in export.citation.rules.items():
            rules.add([rule, count.checked, count.not_checked])
        for fact in export.citation.facts():
            cited.add(fact)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, as every other writer raises it


class _Sheet:
    """When it is full it goes on in "Findings 2", and so on."""

    def __init__(self, book: Any, name: str, columns: Sequence[str]) -> None:
        self._book, self._name, self._columns = book, name, columns
        self._parts = 0
        self._begin()

    def add(self, cells: Iterable[Cell]) -> None:
        if self._row == MAX_ROWS:
            self._begin()
        for column, cell in enumerate(cells):
            if isinstance(cell, int):
                self._sheet.write_number(self._row, column, cell)
            elif cell:
                text = inert(cell)
                # XlsxWriter would take <r>...</r> for rich text of its own, and copy it as XML.
                text = f" {text}" if text.startswith("<r>") else text
                self._sheet.write_string(self._row, column, _fitted(text))
        self._row += 1

    def _begin(self) -> None:
        self._parts += 1
        name = self._name if self._parts == 1 else f"{self._name} {self._parts}"
        self._sheet = sheet = self._book.add_worksheet(name)
        for column, title in enumerate(self._columns):
            width = 60 if title in _WIDE else 30 if title == "rule" else 18
            sheet.set_column(column, column, width)
        sheet.write_row(0, 0, self._columns, self._book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, 0, len(self._columns) - 1)
        self._row = 1


def _fitted(text: str) -> str:
    """A spreadsheet counts in UTF-16, where an emoji is two."""
    if len(text) <= MAX_CELL // 2:
        return text
    return text.encode("utf-16-le")[: 2 * MAX_CELL].decode("utf-16-le", errors="ignore")


def _as_text(cell: Cell) -> Cell:
    return cell if isinstance(cell, int) else _fitted(inert_cell(cell))


def _skill(report: SkillReport) -> list[Cell]:
    skill = report.recording.skill
    return [skill.id, skill.name, skill.locale, skill.category or "", skill.developer]


def _audit(report: SkillReport) -> list[Cell]:
    recording, policy = report.recording, report.recording.skill.privacy_policy
    return [recording.status.value, recording.method.seed, policy_date(policy), policy.sha256]


def _incomplete(why: str) -> list[Cell]:
    """A row that is no finding, so that a table without findings does not read as a pass."""
    return [{"status": "incomplete", "message": why}.get(column, "") for column in _FINDING]


def _findings(export: Export, report: SkillReport) -> Iterator[tuple[Finding, list[Cell]]]:
    for finding in report.verdict.findings:
        review = export.reviews.get(finding.fingerprint)
        status, note = (review.state, review.note) if review else ("open", "")
        yield finding, _finding(finding, report, status, note)
    for hidden in report.verdict.suppressed:
        yield hidden.finding, _finding(hidden.finding, report, "suppressed", hidden.reason)


def _finding(finding: Finding, report: SkillReport, status: str, note: str) -> list[Cell]:
    evidence, invented = finding.evidence, inventions(finding, report.recording)
    circumstances = finding.scenario.describe(), invented and f"Invented: {invented}"
    _, marked, _ = split_quote(evidence)
    return [
        status,
        finding.severity.value,
        finding.rule,
        finding.confidence.value,
        finding.message,
        evidence.source.value,
        evidence.text,
        marked,
        evidence.url,
        str(evidence.location or ""),
        " > ".join(finding.reproduce),
        depth(finding),
        ". ".join(filter(None, circumstances)),
        "yes" if finding.confirmed else "no",
        finding.fix,
        finding.clause,
        finding.fingerprint,
        note,
    ]
