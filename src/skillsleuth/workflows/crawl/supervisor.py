"""Keeping this machine's worker processes fed, and their results stored."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from multiprocessing.connection import wait

from skillsleuth.model import limits
from skillsleuth.model.crawl import Notice, Watcher
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.text import counted
from skillsleuth.storage.crawling.queue import Queue
from skillsleuth.storage.crawling.status import read_progress
from skillsleuth.storage.errors import DatabaseError
from skillsleuth.transports.registry import capabilities_of, connector_for
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.monitor import WorkerMonitor
from skillsleuth.workflows.crawl.options import MachineOptions

_MOST_BY_DEFAULT = 8  # processes
TICK_SECONDS = 0.1
ROUND_SECONDS = 1  # between looks for dead workers, and at a queue that was empty
HEARTBEAT_SECONDS = 5
_PROGRESS_SHARE = 0.01  # of the time, at most, goes on counting
# Waking for every listing of a batch would take a core from the workers.
_PLENTY_IN_HAND, _NAP_SECONDS = 3, 0.01
_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class StoppedError(SkillSleuthError):
    """The user asked for the crawl to stop: now, or at this hour."""


@dataclass(frozen=True, slots=True)
class CrawlOutcome:
    """`stop` is why this command left before the crawl was over."""

    run: int
    stop: SkillSleuthError | None = None

    @property
    def is_bad_input(self) -> bool:
        return isinstance(self.stop, InputError) and not isinstance(self.stop, DatabaseError)


def checked_workers(
    options: AuditOptions, machine: MachineOptions, watcher: Watcher
) -> tuple[list[AuditOptions], tuple[str, ...]]:
    """The options of each worker process, and the names of the accounts that they hold.

    Options that would fail every skill of the night are refused.
    """
    transport = capabilities_of(options.via)
    if transport.one_per_account:
        accounts = connector_for(options).accounts(machine.profiles)
        names = tuple(accounts)[: machine.workers]
        workers = [accounts[name] for name in names]
    else:
        usual = min(_cores(), _MOST_BY_DEFAULT) if transport.runs_here else 1
        workers, names = [options] * (usual if machine.workers is None else machine.workers), ()
    if workers and options.assets and not options.assets.is_dir():
        raise InputError(f"{options.assets}: no such folder of assets")
    for each in () if options.static else workers:
        connector_for(replace(each, url=each.url.replace("{id}", "id"))).check_unattended()
    if machine.workers and len(workers) < machine.workers:
        fewer = counted(len(workers), "worker")
        watcher(Notice(f"Using {fewer}: an account holds one conversation at a time."))
    return workers, names


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Supervisor:
    """It is the only one on its machine to write results, so SQLite's lock is never fought over."""

    def __init__(
        self, queue: Queue, config: WorkerConfig, workers: Sequence[AuditOptions], watcher: Watcher
    ) -> None:
        self._queue, self._machine, self._watcher = queue, config.machine, watcher
        self._monitors = [WorkerMonitor(replace(config, options=each), watcher) for each in workers]
        self._until = min(filter(None, (config.machine.until, config.plan.until)), default=None)
        self._next_round = self._next_progress = 0.0
        self._outages = 0
        self._given_up: set[WorkerMonitor] = set()
        self._interrupted = self._was_empty = False

    def run(self, prepare: Callable[[], None]) -> CrawlOutcome:
        """Until no job is left, if it can. `prepare` runs while processes start."""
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
                self._shut_down(str(stop or ""))
        return CrawlOutcome(self._queue.run, stop)

    def start_processes(self) -> None:
        for monitor in self._monitors:
            monitor.poll()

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
                if self._tick():
                    return
            except DatabaseError as error:
                self._wait_out(error)

    def _tick(self) -> bool:
        """True when the crawl is over."""
        self.check_time()
        if all(monitor.in_hand > _PLENTY_IN_HAND for monitor in self._monitors):
            time.sleep(_NAP_SECONDS)
        wait([each.process.channel for each in self._monitors if each.process], TICK_SECONDS)
        for monitor in self._monitors:
            monitor.poll()
        self._report_stopped_workers()
        is_round = time.monotonic() >= self._next_round
        for monitor in self._monitors:
            is_hungry = monitor.wanted and (is_round or monitor.results or not self._was_empty)
            if is_hungry or (is_round and monitor.results):
                self._commit_and_claim(monitor)
        self._show_progress()
        if not is_round:
            return False
        self._next_round = time.monotonic() + ROUND_SECONDS
        return self._queue.is_over()

    def _commit_and_claim(self, monitor: WorkerMonitor) -> None:
        jobs = self._queue.commit_and_claim(monitor.results, monitor.wanted)
        if monitor.wanted:
            self._was_empty = not jobs
            if monitor.results and not jobs:
                self._next_round = 0  # those may have been the last
        monitor.results = []
        if jobs:
            monitor.give(jobs)

    def _report_stopped_workers(self) -> None:
        """One signed-out account does not stop the others."""
        for monitor in self._monitors:
            if monitor.error and monitor not in self._given_up:
                self._given_up.add(monitor)
                if len(self._given_up) == len(self._monitors):
                    raise monitor.error
                self._watcher(Notice(f"A worker stopped: {monitor.error}"))

    def _show_progress(self) -> None:
        if (began := time.monotonic()) >= self._next_progress:
            self._watcher(read_progress(self._queue.database, self._queue.run))
            self._next_progress = began + max((time.monotonic() - began) / _PROGRESS_SHARE, 1)

    def _wait_out(self, error: DatabaseError) -> None:
        """Others may take our jobs and accounts while we are away, so the work in hand ends."""
        self._outages += 1
        if not error.may_pass or self._outages >= limits.MAX_OUTAGES:
            raise error
        for monitor in self._monitors:
            monitor.stop_process()
            monitor.results = []
        seconds = self._machine.back_off(self._outages)
        self._watcher(Notice(f"{error}. Trying again in {seconds:g} s."))
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.check_time()
            time.sleep(TICK_SECONDS)

    def _shut_down(self, reason: str) -> None:
        for monitor in self._monitors:
            monitor.stop_process()
        # On a full disk even this may fail. The next run then takes us for killed, which is safe.
        with suppress(DatabaseError):
            results = [result for monitor in self._monitors for result in monitor.results]
            self._queue.commit_and_claim(results, 0)
        with suppress(DatabaseError):
            self._queue.leave(reason)

    @contextmanager
    def _heartbeats(self) -> Iterator[None]:
        """From a thread, since reading a source can keep this one busy for long."""
        ending = threading.Event()

        def beat() -> None:
            while not ending.wait(min(HEARTBEAT_SECONDS, self._queue.registration.dead_after / 4)):
                with suppress(DatabaseError):  # the next transaction meets it too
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
