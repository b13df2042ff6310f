"""Watching one worker process, and replacing it when it fails."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from skillsleuth.model import limits
from skillsleuth.model.crawl import Job, Notice
from skillsleuth.model.errors import SkillSleuthError, first_line
from skillsleuth.storage.rows import JobResult
from skillsleuth.transports.registry import capabilities_of
from skillsleuth.workflows.crawl.messages import (
    CannotWork,
    JobFinished,
    Ready,
    SignOfLife,
    WorkerConfig,
)
from skillsleuth.workflows.crawl.process import WorkerProcess

# Listings take milliseconds each, so they are handed out about half a second's worth at a time.
BATCH_SECONDS, LARGEST_BATCH = 0.5, 50
_FEWEST_BEFORE_RETIRING = 20
_START_PATIENCE = 120


class WorkerMonitor:
    """`results` are for the supervisor to store. One with an `error` has given up."""

    def __init__(self, config: WorkerConfig, notify: Callable[[Notice], None]) -> None:
        self.process: WorkerProcess | None = None
        self.results: list[JobResult] = []
        self.error: SkillSleuthError | None = None
        self._config, self._machine, self._notify = config, config.machine, notify
        self._jobs: deque[Job] = deque()
        self._is_ready = False
        self._deadline = self._rests_until = self._given_at = 0.0
        self._given = self._done = self._outages = 0
        self._has_worked = False
        self._batch = 1

    @property
    def wanted(self) -> int:
        return self._batch if self._is_ready and not self._jobs else 0

    @property
    def in_hand(self) -> int:
        return len(self._jobs)

    def give(self, jobs: Sequence[Job]) -> None:
        assert self.process
        self._jobs.extend(jobs)
        self._given, self._given_at = len(jobs), time.monotonic()
        self._extend_deadline()
        self.process.send(jobs)

    def poll(self) -> None:
        """Take in what the process has said, and start or end it as need be."""
        if self.process is None:
            if not self.error and time.monotonic() >= self._rests_until:
                self._start()
            return
        try:
            while self.process and self.process.channel.poll():
                self._receive(self.process.channel.recv())
        except (EOFError, OSError):
            self._replace_failed("")
        if self.process:
            self._check(self.process.memory_bytes)

    def stop_process(self) -> str:
        """End the process, and put back its jobs as if never begun. Returns how it ended."""
        process, self.process = self.process, None
        has_account = capabilities_of(self._config.options.via).one_per_account
        gently = self._is_ready and not self._jobs and has_account  # so that its login is saved
        self.results += [JobResult(job.id) for job in self._jobs]
        self._jobs.clear()
        self._is_ready = False
        return process.end(gently=gently) if process else ""

    def _start(self) -> None:
        try:
            self.process = WorkerProcess(self._config)
        except OSError as error:
            cause = SkillSleuthError(f"cannot start a worker process: {error}")
            self._rest_or_give_up(CannotWork(cause, may_pass=True))
        self._done = 0
        self._extend_deadline(_START_PATIENCE)

    def _receive(self, message: Ready | SignOfLife | CannotWork | JobFinished | str) -> None:
        self._extend_deadline(message.patience if isinstance(message, SignOfLife) else 0)
        match message:
            case Ready():
                self._is_ready = True
            case str():
                self._replace_failed(f"failed: {message}")
            case CannotWork():
                self._rest_or_give_up(message)
            case JobFinished(result, outage):
                self._finish_job(self._jobs.popleft(), result, quietly=outage is not None)
                if outage:
                    self._rest_or_give_up(outage)
                else:
                    self._has_worked, self._outages = True, 0

    def _finish_job(self, job: Job, result: JobResult, *, quietly: bool = False) -> None:
        self.results.append(result)
        self._done += 1
        if result.problem and not quietly:
            again = f" Trying again in {result.retry_in:g} s." if result.retry_in else ""
            problem = first_line(result.problem).rstrip(".")
            self._notify(Notice(f"{job.name}: {problem}.{again}"))
        if not self._jobs:
            each = (time.monotonic() - self._given_at) / self._given
            can_batch = result.is_listing_only or self._config.options.static
            fitting = min(int(BATCH_SECONDS / max(each, 1e-6)), 2 * self._batch, LARGEST_BATCH)
            self._batch = max(fitting, 1) if can_batch else 1

    def _check(self, memory: int) -> None:
        machine, is_old = self._machine, self._done >= _FEWEST_BEFORE_RETIRING
        if memory > machine.memory_bytes:
            most = machine.memory_bytes // limits.MB
            self._replace_failed(f"used more than {most:,} MB of memory")
        elif not self.wanted and time.monotonic() > self._deadline:
            self._replace_failed(f"gave no sign of life for {machine.stuck_after:g} s")
        elif self.wanted and is_old and memory > limits.WORKER_RETIRES_AT_BYTES:
            self.stop_process()

    def _replace_failed(self, how: str) -> None:
        """Jobs are done in order, so the first of them is the one to blame."""
        job, was_ready = self._jobs.popleft() if self._jobs else None, self._is_ready
        self._is_ready = False
        ending = self.stop_process()
        problem = f"the worker process {how or ending}"
        if job and job.attempt < limits.MAX_ATTEMPTS:
            self._finish_job(job, self._config.retried(job, problem))
        elif job:
            from skillsleuth.workflows.crawl.failed_report import given_up  # slow, and rare

            self._finish_job(job, given_up(job, self._config, problem))
        elif not was_ready:
            self._outages += 1
            if self._outages >= limits.MAX_ATTEMPTS:
                self.error = SkillSleuthError(f"{problem} before it began to work")

    def _rest_or_give_up(self, outage: CannotWork) -> None:
        """What has never worked is more likely a mistake than an outage, so it is not waited on."""
        self.stop_process()
        self._outages += 1
        if outage.may_pass and self._has_worked and self._outages < limits.MAX_OUTAGES:
            wait = self._machine.back_off(self._outages)
            self._rests_until = time.monotonic() + wait
            self._notify(Notice(f"{outage.error}. Trying again in {wait:g} s."))
        else:
            self.error = outage.error

    def _extend_deadline(self, patience: float = 0) -> None:
        options = self._config.options
        slowest_turn = 0 if options.static else options.timeout + (options.pace or 0)
        self._deadline = time.monotonic() + self._machine.stuck_after + slowest_turn + patience
