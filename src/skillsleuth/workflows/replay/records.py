"""What a replay is given, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from skillsleuth.model.finding import Finding, SkillReport
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Turn


class ReplayStatus(StrEnum):
    FIXED = "fixed"
    STILL_THERE = "still there"
    COULD_NOT_RUN = "could not run"


@dataclass(frozen=True, slots=True)
class StoredFinding:
    """A finding, in the latest run that had it."""

    run: int
    report: SkillReport
    finding: Finding
    origin: Origin
    settings: RuleSettings


@dataclass(frozen=True, slots=True)
class Replay:
    """`turns` are a dialogue as it went this time, and `finding` the fault as it now is."""

    outcome: ReplayStatus
    reason: str = ""
    turns: Sequence[Turn] = ()
    finding: Finding | None = None
    scenario: Scenario = Scenario()


@dataclass(frozen=True, slots=True)
class Overrides:
    """What is never stored, what may have changed, and what a database may not decide."""

    folder: Path | None = None
    options: AuditOptions = field(default_factory=AuditOptions)
