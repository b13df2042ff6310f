"""A crawl as it stands: its jobs, who is working on them, and how far they have got."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from skillsleuth.model.catalogue import BadRow
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status


class CrawlState(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"  # on purpose, or by a fault that it could write down
    KILLED = "killed"  # its processes are gone, and none said why


@dataclass(frozen=True, slots=True)
class Job:
    """One skill to audit. `entry` is its packed Entry; `attempt` counts from 1."""

    id: int
    name: str
    attempt: int
    is_sensitive: bool
    entry: bytes


@dataclass(frozen=True, slots=True)
class Worker:
    """A `crawl` or `worker` command that is alive, and the skills that its processes hold."""

    host: str
    pid: int
    processes: int
    skills: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Progress:
    """`per_minute` is the recent rate of all workers together, if there is one yet."""

    total: int
    done: int
    findings: Mapping[Severity, int] = field(default_factory=dict)
    per_minute: float | None = None

    @property
    def left(self) -> int:
        return self.total - self.done

    @property
    def seconds_left(self) -> float | None:
        return 60 * self.left / self.per_minute if self.per_minute else None


@dataclass(frozen=True, slots=True)
class IncompleteAudit:
    """A skill whose audit failed or was cut short."""

    skill_id: str
    name: str
    problem: str


@dataclass(frozen=True, slots=True)
class CrawlStatus:
    """`is_planned` once the whole source has been read. `reason` says why it last stopped."""

    run: int
    source: str
    state: CrawlState
    reason: str
    is_planned: bool
    started_at: datetime
    finished_at: datetime | None
    progress: Progress
    statuses: Mapping[Status, int]
    listings_only: int
    retrying: int
    workers: tuple[Worker, ...]
    incomplete: tuple[IncompleteAudit, ...]
    bad_rows: tuple[BadRow, ...]


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that happened in a crawl, worth a line of its own."""

    text: str


Watcher = Callable[[Notice | Progress], None]
