"""What a supervisor and its worker processes tell each other."""

from dataclasses import dataclass
from pathlib import Path

from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.model.options import AuditOptions
from skillsleuth.storage.crawling.queue import JobResult
from skillsleuth.workflows.crawl.options import Plan


@dataclass(frozen=True, slots=True)
class WorkerConfig:
    """The first message to a process. `skills` is where it may find skills' folders.

    A process that is not `confined` to that folder was started by whoever chose the catalogue.
    """

    db: str
    run: int
    plan: Plan
    options: AuditOptions
    skills: Path | None
    confined: bool


@dataclass(frozen=True, slots=True)
class Ready:
    pass


@dataclass(frozen=True, slots=True)
class Pulse:
    """A sign of life. `patience` is how much longer than usual the next may take."""

    patience: float = 0


@dataclass(frozen=True, slots=True)
class Halt:
    """This process can audit nothing, for a while if the cause `may_pass`."""

    error: SkillSleuthError
    may_pass: bool = False


@dataclass(frozen=True, slots=True)
class JobFinished:
    result: JobResult
    halt: Halt | None = None
