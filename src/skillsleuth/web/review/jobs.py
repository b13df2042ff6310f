"""Long work, done beside the requests so that a page can show how far it has got."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.events import Counting, Downloading, Event, Listener, Working
from skillsleuth.reports.unforeseen import describe

# Work that ends within this time needs no page of progress.
QUICK_SECONDS = 0.7
STOP_SECONDS = 15

Work = Callable[[Listener], Sequence[str] | None]


@dataclass(slots=True)
class BackgroundJob:
    """`subject` is the key of what it works on. It ends with `notices`, or with an `error`."""

    subject: int
    kind: str
    progress: Counting = field(default_factory=lambda: Counting("Starting", 0, 0))
    notices: Sequence[str] = ()
    error: str = ""
    is_stopping: bool = False
    started: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_running(self) -> bool:
        return not self.ended.is_set()

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)

    def run(self, work: Work) -> None:
        try:
            self.notices = work(self._hear) or ()
        except KeyboardInterrupt:
            self.notices = ("Stopped.",)
        except SkillSleuthError as error:
            self.error = str(error)
        except Exception as error:
            self.error = describe(error)
        finally:
            self.ended.set()

    def _hear(self, event: Event) -> None:
        match event:
            case Counting():
                self.progress = event
            case Working(stage):
                self.progress = Counting(stage, 0, 0)
            case Downloading(name):
                self.progress = Counting(f"Downloading {name}", 0, 0)
        if self.is_stopping and isinstance(event, Counting):
            raise KeyboardInterrupt  # which a workflow takes as it takes Ctrl-C


class JobRunner:
    """One at a time: two would skew each other's response times, and double a live bot's pace."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: BackgroundJob | None = None

    def start(self, subject: int, kind: str, work: Work) -> None:
        with self._lock:
            if (busy := self._latest) and busy.is_running:
                if (busy.subject, busy.kind) == (subject, kind):
                    return  # a double click
                raise InputError("Other work is still going on. Wait for it, or stop it.")
            self._latest = job = BackgroundJob(subject, kind)
        threading.Thread(target=job.run, args=[work], daemon=True).start()
        job.ended.wait(QUICK_SECONDS)

    def latest(self, subject: int) -> BackgroundJob | None:
        job = self._latest
        return job if job and job.subject == subject else None

    def forget(self, subject: int) -> None:
        """Its outcome has been seen."""
        with self._lock:
            if (job := self.latest(subject)) and not job.is_running:
                self._latest = None

    def stop(self, wait: float = STOP_SECONDS) -> None:
        if (job := self._latest) and job.is_running:
            job.is_stopping = True
            job.ended.wait(wait)
