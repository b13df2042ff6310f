"""How one run differs from another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from skillsleuth.model.finding import Finding, Severity
from skillsleuth.model.run import Run
from skillsleuth.model.skill import Skill


class FindingStatus(StrEnum):
    NEW = "new"
    WORSE = "worse"  # the same fault, at a higher severity
    FIXED = "fixed"
    UNVERIFIED = "unverified"  # gone from the report, but the second run could not have seen it


class Presence(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


@dataclass(frozen=True, slots=True)
class FindingChange:
    """`finding` is as the later run has it, if it does. `note` qualifies the status."""

    status: FindingStatus
    finding: Finding
    note: str = ""

    @property
    def is_regression(self) -> bool:
        return self.status in (FindingStatus.NEW, FindingStatus.WORSE)


@dataclass(frozen=True, slots=True)
class BehaviourChange:
    """`what` is a field of the listing, "status", or the source of some words.

    One side is empty for something that came or went. `reproduce` leads to the words.
    """

    what: str
    before: str
    after: str
    reproduce: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SkillDifference:
    """`broke` means that its audit was complete before, and is not now."""

    skill: Skill
    presence: Presence
    findings: tuple[FindingChange, ...] = ()
    changes: tuple[BehaviourChange, ...] = ()
    broke: bool = False

    @property
    def regressions(self) -> list[Severity]:
        return [change.finding.severity for change in self.findings if change.is_regression]


@dataclass(frozen=True, slots=True)
class ComparedRun:
    database: str
    run: Run
    skills: int


@dataclass(slots=True)
class Totals:
    skills: Counter[Presence] = field(default_factory=Counter)
    findings: Counter[FindingStatus] = field(default_factory=Counter)
    rules: dict[str, Counter[FindingStatus]] = field(default_factory=dict)
    regressions: Counter[Severity] = field(default_factory=Counter)
    changed_behaviour: int = 0
    broke: int = 0


@dataclass(frozen=True, slots=True)
class Comparison:
    """Going through it gives the skills that differ, once, and fills in `totals` on the way.

    `notices` say what makes the two runs hard to compare.
    """

    before: ComparedRun
    after: ComparedRun
    notices: tuple[str, ...]
    differences: Iterable[SkillDifference]
    totals: Totals = field(default_factory=Totals)

    def __iter__(self) -> Iterator[SkillDifference]:
        totals = self.totals
        for difference in self.differences:
            totals.skills[difference.presence] += 1
            totals.regressions.update(difference.regressions)
            totals.changed_behaviour += bool(difference.changes)
            totals.broke += difference.broke
            for change in difference.findings:
                totals.findings[change.status] += 1
                totals.rules.setdefault(change.finding.rule, Counter())[change.status] += 1
            yield difference

    @property
    def unchanged(self) -> int:
        skills = self.totals.skills
        return self.after.skills - skills[Presence.ADDED] - skills[Presence.CHANGED]
