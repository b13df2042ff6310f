"""Which part of a run is wanted. storage/queries.py says the same in SQL."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from skillsleuth.model.finding import Finding, Severity, SkillReport, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.skill import Skill

SEARCHED_LENGTH = 500  # of each field
_UNSEARCHABLE = re.compile("[\x00-\x1f\ud800-\udfff]")

Listing = Literal["skills", "findings", "suppressed"]
_HELD_BY = {"findings": ["that are not suppressed"], "suppressed": ["that are suppressed"]}


@dataclass(frozen=True, slots=True)
class Filter:
    """An empty field lets everything through, and no `run` means the latest.

    `text` is looked for, whatever its case, in a skill's id, name and developer, and in a
    finding's rule, fingerprint, message and quote. A skill with no category has the category "".

    A `listing` narrows it to the rows of that list in the review app.
    """

    run: int | None = None
    rules: Collection[str] = ()
    severities: Collection[Severity] = ()
    categories: Collection[str] = ()
    developers: Collection[str] = ()
    text: str = ""
    statuses: Collection[Status] = ()
    listing: Listing | None = None

    @property
    def needle(self) -> str:
        return _searchable(self.text.strip())

    def has_rule(self, rule: str) -> bool:
        return not self.rules or rule in self.rules

    def apply(self, report: SkillReport) -> SkillReport | None:
        """None if the skill is left out. Rules and severities narrow its findings, but keep it."""
        skill, verdict = report.recording.skill, report.verdict
        if self.categories and (skill.category or "") not in self.categories:
            return None
        if self.developers and skill.developer not in self.developers:
            return None
        if self.statuses and report.recording.status not in self.statuses:
            return None
        needle = "" if self.needle in skill_words(skill) else self.needle

        def is_wanted(finding: Finding) -> bool:
            return (
                self.has_rule(finding.rule)
                and (not self.severities or finding.severity in self.severities)
                and (not needle or needle in finding_words(finding))
            )

        verdict = replace(
            verdict,
            findings=tuple(filter(is_wanted, verdict.findings)),
            suppressed=tuple(hidden for hidden in verdict.suppressed if is_wanted(hidden.finding)),
            not_checked=tuple(gap for gap in verdict.not_checked if self.has_rule(gap.rule)),
            checked=tuple(filter(self.has_rule, verdict.checked)),
        )
        verdict = _on_list(verdict, self.listing)
        if self.listing == "skills":
            is_kept = bool(verdict.findings) or not (needle or self.rules or self.severities)
        else:
            is_kept = bool(verdict.findings or verdict.suppressed) or not (needle or self.listing)
        return replace(report, verdict=verdict) if is_kept else None

    def describe(self) -> str:
        """In words; empty if nothing is left out."""
        fields = {
            "rule": self.rules,
            "severity": self.severities,
            "category": self.categories,
            "developer": self.developers,
            "text": [self.text] if self.needle else [],
            "status": self.statuses,
            "findings": _HELD_BY.get(self.listing or "", []),
        }
        return "; ".join(f"{name} {' or '.join(sorted(v))}" for name, v in fields.items() if v)


def _on_list(verdict: Verdict, listing: Listing | None) -> Verdict:
    """A rule whose findings are on the other list must not read as passed."""
    if listing == "findings":
        broken = {hidden.finding.rule for hidden in verdict.suppressed}
        verdict = replace(verdict, suppressed=())
    elif listing == "suppressed":
        broken = {finding.rule for finding in verdict.findings}
        verdict = replace(verdict, findings=())
    else:
        return verdict
    return replace(verdict, checked=tuple(rule for rule in verdict.checked if rule not in broken))


def skill_words(skill: Skill) -> str:
    return _searchable(skill.id, skill.name, skill.developer)


def finding_words(finding: Finding) -> str:
    return _searchable(finding.rule, finding.fingerprint, finding.message, finding.evidence.text)


def _searchable(*fields: str) -> str:
    return "\n".join(_UNSEARCHABLE.sub(" ", text[:SEARCHED_LENGTH]).casefold() for text in fields)
