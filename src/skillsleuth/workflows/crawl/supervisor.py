"""Keeping this machine's worker processes fed, and their results stored."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from multiprocessing.connection import wait

from skillsleuth.model import limits
from skillsleuth.model.crawl import Notice, Progress
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.storage.crawling.queue import Queue
from skillsleuth.storage.crawling.status import read_progress
from skillsleuth.storage.database import DatabaseError
from skillsleuth.workflows.crawl.monitor import WorkerMonitor
from skillsleuth.workflows.crawl.timing import back_off

Watcher = Callable[[Notice | Progress], None]

TICK_SECONDS = 0.1
ROUND_SECONDS = 1  # between looks for dead workers, and at a queue that was empty
HEARTBEAT_SECONDS = 5
_PROGRESS_SHARE = 0.01  # of the time, at most, goes on counting
# Waking for every listing of a batch would take a core from the workers.
_PLENTY_IN_HAND, _NAP_SECONDS = 3, 0.01
_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class StoppedError(SkillSleuthError):
    """The user asked for the crawl to stop: now, or at this hour."""


class Supervisor:
    """It is the only one on its machine to write results, so SQLite's lock is never fought over."""

    def __init__(
        self, queue: Queue, slots: Sequence[WorkerMonitor], until: datetime | None, watcher: Watcher
    ) -> None:
        self._queue, self._slots, self._until, self._watcher = queue, slots, until, watcher
        self._next_round = self._next_progress = 0.0
        self._outages = 0
        self._given_up: set[WorkerMonitor] = set()
        self._interrupted = self._was_empty = False

    def run(self, prepare: Callable[[], None]) -> SkillSleuthError | None:
        """Until no job is left, or else returns why not. `prepare` runs while processes start."""
        stop: SkillSleuthError | None = None
        try:
            with self._heartbeats():
                prepare()
                with self._between_transactions():
                    self._work()
        except KeyboardInterrupt:
            stop = StoppedError("it was interrupted")
        except SkillSleuthError as error:
            stop = error
        finally:
            with self._between_transactions():
                self._wind_up(str(stop or ""))
        return stop

    def start_processes(self) -> None:
        for slot in self._slots:
            slot.tend()

    def check_time(self) -> None:
        if self._interrupted:
            raise KeyboardInterrupt
        if self._until and datetime.now(UTC) >= self._until:
            raise StoppedError(f"it was to run until {self._until.astimezone():%H:%M}")

    def _work(self) -> None:
        while True:
            try:
                if self._outages:
                    self._queue.join(self._queue.run)
                    self._outages = 0
                if self._turn():
                    return
            except DatabaseError as error:
                self._sit_out(error)

    def _turn(self) -> bool:
        """True when the crawl is over."""
        self.check_time()
        if all(slot.in_hand > _PLENTY_IN_HAND for slot in self._slots):
            time.sleep(_NAP_SECONDS)
        wait([slot.process.channel for slot in self._slots if slot.process], TICK_SECONDS)
        for slot in self._slots:
            slot.tend()
        self._mind_the_fallen()
        is_round = time.monotonic() >= self._next_round
        for slot in self._slots:
            is_hungry = slot.wanted and (is_round or slot.results or not self._was_empty)
            if is_hungry or (is_round and slot.results):
                self._trade(slot)
        self._show_progress()
        if not is_round:
            return False
        self._next_round = time.monotonic() + ROUND_SECONDS
        return self._queue.is_over()

    def _trade(self, slot: WorkerMonitor) -> None:
        jobs = self._queue.commit_and_claim(slot.results, slot.wanted)
        if slot.wanted:
            self._was_empty = not jobs
            if slot.results and not jobs:
                self._next_round = 0  # those may have been the last
        slot.results = []
        if jobs:
            slot.give(jobs)

    def _mind_the_fallen(self) -> None:
        """One signed-out account does not stop the others."""
        for slot in self._slots:
            if slot.error and slot not in self._given_up:
                self._given_up.add(slot)
                if len(self._given_up) == len(self._slots):
                    raise slot.error
                self._watcher(Notice(f"A worker stopped: {slot.error}"))

    def _show_progress(self) -> None:
        if (began := time.monotonic()) >= self._next_progress:
            self._watcher(read_progress(self._queue.database, self._queue.run))
            self._next_progress = began + max((time.monotonic() - began) / _PROGRESS_SHARE, 1)

    def _sit_out(self, error: DatabaseError) -> None:
        """Others may take our jobs and accounts while we are away, so the work in hand ends."""
        self._outages += 1
        if not error.may_pass or self._outages >= limits.MAX_OUTAGES:
            raise error
        for slot in self._slots:
            slot.vacate()
            slot.results = []
        seconds = back_off(self._outages)
        self._watcher(Notice(f"{error}. Trying again in {seconds:g} s."))
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.check_time()
            time.sleep(TICK_SECONDS)

    def _wind_up(self, reason: str) -> None:
        for slot in self._slots:
            slot.vacate()
        # On a full disk even this may fail. The next run then takes us for killed, which is safe.
        with suppress(DatabaseError):
            self._queue.commit_and_claim(
                [result for slot in self._slots for result in slot.results], 0
            )
        with suppress(DatabaseError):
            self._queue.leave(reason)

    @contextmanager
    def _heartbeats(self) -> Iterator[None]:
        """From a thread, since reading a source can keep this one busy for long."""
        ending = threading.Event()

        def beat() -> None:
            while not ending.wait(min(HEARTBEAT_SECONDS, self._queue.role.dead_after / 4)):
                with suppress(DatabaseError):  # the next trade meets it too
                    self._queue.beat()

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            ending.set()

    @contextmanager
    def _between_transactions(self) -> Iterator[None]:
        """Puts Ctrl-C off until the top of the loop, so that no finished result is dropped."""

        def note(*_: object) -> None:
            self._interrupted = True

        is_main = threading.current_thread() is threading.main_thread()
        signals = [n for n in _STOPPING if is_main and signal.getsignal(n) is not signal.SIG_IGN]
        earlier = {number: signal.signal(number, note) for number in signals}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)
