"""The Python API. Import it from `skillsleuth`."""

from collections.abc import Iterator
from enum import StrEnum
from io import BytesIO
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar, cast

from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Finding, NotChecked, Severity, SkillReport
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Coverage, Status
from skillsleuth.reports.export import Export
from skillsleuth.reports.formats import Format
from skillsleuth.reports.writers import write
from skillsleuth.storage.documents import adapter

__all__ = [
    "AuditOptions",
    "Finding",
    "InputError",
    "Report",
    "Severity",
    "SkillResult",
    "SkillSleuthError",
    "Status",
    "audit",
    "stored_results",
]

Choice = TypeVar("Choice", bound=StrEnum)


class SkillResult:
    """One locale of one skill. `problem` says why the status is not complete."""

    def __init__(self, report: SkillReport) -> None:
        recording = report.recording
        self.id: str = recording.skill.id
        self.name: str = recording.skill.name
        self.locale: str = recording.skill.locale
        self.category: str | None = recording.skill.category
        self.developer: str = recording.skill.developer
        self.status: Status = recording.status
        self.problem: str = recording.problem
        self.notices: tuple[str, ...] = report.notices
        self.coverage: Coverage = recording.coverage
        self.findings: tuple[Finding, ...] = report.verdict.findings
        self.not_checked: tuple[NotChecked, ...] = report.verdict.not_checked

    def __repr__(self) -> str:
        return (
            f"<SkillResult {self.id} {self.locale}: {self.status}, {len(self.findings)} findings>"
        )


class Report:
    def __init__(self, export: Export) -> None:
        self._export = export
        self.skills: tuple[SkillResult, ...] = tuple(map(SkillResult, export.reports))
        self.findings: tuple[Finding, ...] = tuple(f for s in self.skills for f in s.findings)

    def passed(self, fail_on: Severity | str = Severity.WARNING) -> bool:
        """Whether the audit was carried out whole and found nothing this severe."""
        limit = _one_of(Severity, fail_on, "fail_on").rank
        is_complete = not self._export.citation.shortfall
        return is_complete and all(finding.severity.rank < limit for finding in self.findings)

    def to_json(self) -> str:
        """The same text as `--format json`."""
        return self.export("json").decode()

    def export(self, report_format: str) -> bytes:
        """The same bytes as `--format`, such as "html" or "sarif", writes to a file."""
        out = BytesIO()
        write(_one_of(Format, report_format, "report_format"), self._export, out)
        return out.getvalue()

    def __repr__(self) -> str:
        return f"<Report {list(self.skills)}>"


def audit(
    skill: str | PathLike[str],
    options: AuditOptions | None = None,
    *,
    db: str | PathLike[str] | None = None,
) -> Report:
    """Explore and judge the skill in a folder. Nothing is stored unless `db` is given.

    Bad input raises InputError. A skill that cannot be run is a result, whose status is failed.
    """
    from skillsleuth.workflows.audit.run import run_audit
    from skillsleuth.workflows.results.export import audit_export

    target = None if db is None else fspath(db)
    folder, options = Path(skill), _checked(options or AuditOptions())
    return Report(audit_export(list(run_audit(folder, options, target)), folder, options, target))


def stored_results(db: str | PathLike[str], *, run: int | None = None) -> Iterator[SkillResult]:
    """A stored run's skills, one in memory at a time. Without `run`, those of the latest.

    They are as `skillsleuth report` shows them, so a dismissed finding is left out.
    """
    from skillsleuth.workflows.results.export import stored_export

    with stored_export(fspath(db), Filter(run)) as export:
        yield from map(SkillResult, export.reports)


def _checked(options: AuditOptions) -> AuditOptions:
    """With each path as a Path. A misspelt choice must not pass for the default."""
    from pydantic import ValidationError

    try:
        return cast(AuditOptions, adapter(AuditOptions).validate_python(vars(options)))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"AuditOptions.{first['loc'][0]}: {first['msg']}") from None


def _one_of(choices: type[Choice], value: str, name: str) -> Choice:
    if value not in list(choices):
        raise InputError(f'{name} "{value}": choose from {", ".join(choices)}')
    return choices(value)
