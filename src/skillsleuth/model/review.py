"""What a person decided about a finding. It holds for that fingerprint in every run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from skillsleuth.model.finding import SkillReport, Suppressed

ReviewState = Literal["confirmed", "dismissed"]


@dataclass(frozen=True, slots=True)
class Review:
    state: ReviewState
    note: str
    reviewed_at: datetime

    @property
    def reason(self) -> str:
        """Why a dismissed finding is suppressed."""
        return self.note or "dismissed in review"


def stamp(review: Review | None) -> str:
    """Tells a finding's review from those before and after it."""
    return review.reviewed_at.isoformat() if review else ""


def reviewed(report: SkillReport, reviews: Mapping[str, Review]) -> SkillReport:
    """The report with its dismissed findings moved among the suppressed."""
    shown, hidden = [], list(report.verdict.suppressed)
    for finding in report.verdict.findings:
        review = reviews.get(finding.fingerprint)
        if review and review.state == "dismissed":
            hidden.append(Suppressed(finding, review.reason))
        else:
            shown.append(finding)
    verdict = replace(report.verdict, findings=tuple(shown), suppressed=tuple(hidden))
    return replace(report, verdict=verdict)
