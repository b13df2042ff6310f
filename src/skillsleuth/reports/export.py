"""What every writer is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from skillsleuth.model.finding import Finding, SkillReport
from skillsleuth.model.review import Review
from skillsleuth.model.run import RuleCount, Run
from skillsleuth.model.skill import PrivacyPolicy, Skill


@dataclass(frozen=True, slots=True)
class Citation:
    """What a researcher must cite. Each policy's date and hash are with its skill.

    `versions` are those of the rules and of each model, by name. `run` is None for an audit that
    has just been made. `filter` says in words what was selected. `incomplete` counts the
    audits that failed or were partial, whatever the filter hides, and `unfinished` says what the
    run leaves out.
    """

    product_version: str
    versions: Mapping[str, str] = field(default_factory=dict)
    seeds: tuple[int, ...] = ()
    skills: int = 0
    rules: Mapping[str, RuleCount] = field(default_factory=dict)
    filter: str = ""
    pseudonymised: bool = False
    run: Run | None = None
    incomplete: int = 0
    unfinished: str = ""

    @property
    def shortfall(self) -> str:
        """Why these results are no pass, even without findings; empty if they would be."""
        count = f"audits failed or partial: {self.incomplete:,}" if self.incomplete else ""
        return "; ".join(filter(None, (self.unfinished, count)))

    @property
    def unseen_shortfall(self) -> str:
        """The same, where the skills' own statuses would not show it."""
        return self.shortfall if self.unfinished or self.filter else ""

    def facts(self) -> list[tuple[str, str]]:
        """All but the counts by rule, as labels and values."""
        run = self.run
        facts = [
            ("incomplete", self.shortfall),
            ("SkillSleuth", self.product_version),
            *self.versions.items(),
            ("run", f"{run.id}, started {run.started_at:%Y-%m-%d %H:%M} UTC" if run else ""),
            ("seed", ", ".join(map(str, self.seeds))),
            ("skills", str(self.skills)),
            ("filter", self.filter),
            ("names", "pseudonymised" if self.pseudonymised else ""),
        ]
        return [(label, value) for label, value in facts if value]

    def all_facts(self) -> Iterator[tuple[str, str]]:
        yield from self.facts()
        for rule, count in self.rules.items():
            yield rule, f"{count.checked} checked, {count.not_checked} not checked"


@dataclass(frozen=True, slots=True)
class SourceRegion:
    """Where a finding's words stand. `file` is relative to the repository; all count from 1."""

    file: str
    line: int = 1
    column: int = 1
    end_column: int = 1


Locator = Callable[[SkillReport, Finding], SourceRegion | None]


@dataclass(frozen=True, slots=True)
class LazyReports:
    """Reports that are read afresh, one at a time, on every pass."""

    read: Callable[[], Iterator[SkillReport]]

    def __iter__(self) -> Iterator[SkillReport]:
        return self.read()


@dataclass(frozen=True, slots=True)
class Export:
    """`reports` can be gone through more than once, and may be too many to hold.

    They are already filtered and pseudonymised, and their dismissed findings suppressed. `reviews`
    is keyed by their fingerprints. `locate` looks for a finding in the skill's files, and
    `path_of` gives one of those files as its repository names it.
    """

    citation: Citation
    reports: Iterable[SkillReport]
    reviews: Mapping[str, Review] = field(default_factory=dict)
    locate: Locator = lambda report, finding: None
    path_of: Callable[[Skill, str], str] = lambda skill, file: file

    def is_confirmed(self, finding: Finding) -> bool:
        """By a reviewer. `Finding.confirmed` is by a replay."""
        review = self.reviews.get(finding.fingerprint)
        return review is not None and review.state == "confirmed"


def policy_date(policy: PrivacyPolicy) -> str:
    return policy.fetched_at.isoformat(timespec="seconds") if policy.fetched_at else ""


def policy_facts(policy: PrivacyPolicy) -> list[tuple[str, str]]:
    """Which copy of a policy was judged, as labels and values."""
    facts = [
        ("policy file", policy.file),
        ("policy fetched", policy_date(policy)),
        ("policy sha256", policy.sha256),
    ]
    return [(label, value) for label, value in facts if value]
