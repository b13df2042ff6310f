"""A report as rows, which a process can make without a database or SQLAlchemy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from skillsleuth.model.dialogue import depth
from skillsleuth.model.filter import finding_words, skill_words
from skillsleuth.model.finding import Exhibit, SkillReport, Verdict
from skillsleuth.model.run import Checklist, Origin
from skillsleuth.storage.documents import pack

Values = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class VerdictRows:
    document: bytes
    checklist: bytes
    findings: Sequence[Values]


@dataclass(frozen=True, slots=True)
class ReportRows:
    """All the slow work of saving, done: it needs no lock, and can be done in another process."""

    audit: Values
    settings: bytes
    recording: Values
    verdict: VerdictRows
    exhibits: Sequence[Exhibit]


@dataclass(frozen=True, slots=True)
class JobResult:
    """What became of a crawl's job. Without `rows` it is to be done again.

    `retry_in` makes that a failed attempt; without it, the job is put back as if never begun.
    """

    job: int
    rows: ReportRows | None = None
    problem: str = ""
    retry_in: float | None = None
    is_listing_only: bool = False


def report_rows(report: SkillReport, settings: bytes, origin: Origin) -> ReportRows:
    """`settings` are packed RuleSettings, which a caller with many reports packs once."""
    skill = report.recording.skill
    audit = {
        "skill_id": skill.id,
        "locale": skill.locale,
        "name": skill.name,
        "platform": skill.platform.value,
        "category": skill.category,
        "developer": skill.developer,
        "status": report.recording.status.value,
        "seed": report.recording.method.seed,
        "words": skill_words(skill),
    }
    recording = {"origin": pack(origin), "document": pack(report.recording)}
    return ReportRows(audit, settings, recording, verdict_rows(report.verdict), report.exhibits)


def verdict_rows(verdict: Verdict) -> VerdictRows:
    rows = [
        {
            "position": position,
            "rule": finding.rule,
            "severity": finding.severity.value,
            "fingerprint": finding.fingerprint,
            "suppressed": position >= len(verdict.findings),
            "depth": depth(finding),
            "words": finding_words(finding),
        }
        for position, finding in enumerate(verdict.all_findings)
    ]
    return VerdictRows(pack(verdict), _packed_checklist(Checklist.of(verdict)), rows)


@lru_cache(maxsize=256)
def _packed_checklist(checklist: Checklist) -> bytes:
    """Most listings of a crawl have one of a few."""
    return pack(checklist)
