"""Where results come from: the command that made them, and what a researcher must cite."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from skillsleuth.model.finding import Verdict


@dataclass(frozen=True, slots=True)
class Run:
    """`finished_at` is None while it goes on, or if it was killed.

    `versions` are those of the rules and of each model, by name. A crawl `is_stopped` when it is
    unfinished and nobody is working on it. `unfinished` says what its results leave out, and is
    empty if they are whole.
    """

    id: int
    command: str
    started_at: datetime
    product_version: str
    finished_at: datetime | None = None
    versions: Mapping[str, str] = field(default_factory=dict)
    is_stopped: bool = False
    unfinished: str = ""


@dataclass(frozen=True, slots=True)
class Origin:
    """How to reach an audited skill again: its folder, and the options that are no secret.

    `signature` shows the user who stored it that it is theirs, and has not been changed.
    """

    folder: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    signature: str = ""


@dataclass(frozen=True, slots=True)
class Checklist:
    """The rules that one skill was checked against in full, and those that left a gap."""

    checked: tuple[str, ...]
    not_checked: tuple[str, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> Self:
        gaps = {gap.rule for gap in verdict.not_checked}
        return cls(tuple(sorted(verdict.checked)), tuple(sorted(gaps)))


@dataclass(frozen=True, slots=True)
class RuleCount:
    """In skills. One that the rule does not apply to is in neither count."""

    checked: int = 0
    not_checked: int = 0


def count_rules(checklists: Iterable[tuple[Checklist, int]]) -> dict[str, RuleCount]:
    """By rule id, from each checklist and the number of skills that have it."""
    checked: Counter[str] = Counter()
    not_checked: Counter[str] = Counter()
    for checklist, skills in checklists:
        checked.update(dict.fromkeys(checklist.checked, skills))
        not_checked.update(dict.fromkeys(checklist.not_checked, skills))
    rules = sorted(checked | not_checked)
    return {rule: RuleCount(checked[rule], not_checked[rule]) for rule in rules}
