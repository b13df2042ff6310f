"""What a supervisor and its worker processes tell each other."""

from dataclasses import dataclass

from skillsleuth.model.crawl import Job
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.model.options import AuditOptions
from skillsleuth.storage.rows import JobResult
from skillsleuth.workflows.crawl.options import CrawlPlan, MachineOptions


@dataclass(frozen=True, slots=True)
class WorkerConfig:
    """The first message to a process.

    One that is not `confined` to `machine.skills` was started by whoever chose the catalogue.
    """

    db: str
    run: int
    plan: CrawlPlan
    options: AuditOptions
    machine: MachineOptions
    confined: bool

    def retried(self, job: Job, problem: str) -> JobResult:
        return JobResult(job.id, problem=problem, retry_in=self.machine.back_off(job.attempt))


@dataclass(frozen=True, slots=True)
class Ready:
    pass


@dataclass(frozen=True, slots=True)
class SignOfLife:
    """`patience` is how much longer than usual the next may take."""

    patience: float = 0


@dataclass(frozen=True, slots=True)
class CannotWork:
    """This process can audit nothing, for a while if the cause `may_pass`."""

    error: SkillSleuthError
    may_pass: bool = False


@dataclass(frozen=True, slots=True)
class JobFinished:
    result: JobResult
    cannot_work: CannotWork | None = None
