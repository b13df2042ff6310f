"""`crawl`, which plans a crawl and works on it, and `worker`, which only works."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from skillsleuth.detectors.registry import load_registry
from skillsleuth.model import limits
from skillsleuth.model.crawl import Notice
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.options import SHARED, AuditOptions, marked
from skillsleuth.model.transport import DEFAULT_TRANSPORT
from skillsleuth.reports.page import counted
from skillsleuth.storage import Store
from skillsleuth.storage.crawling import plans
from skillsleuth.storage.crawling.plans import NewJob, StoredCrawl
from skillsleuth.storage.crawling.queue import Queue, Role
from skillsleuth.storage.crawling.status import read_status
from skillsleuth.storage.database import DatabaseError
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.transports.registry import capabilities_of, connector_for
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.monitor import WorkerMonitor
from skillsleuth.workflows.crawl.options import (
    Machine,
    Plan,
    Selection,
)
from skillsleuth.workflows.crawl.planning import SourceScan, has_changed, write_jobs
from skillsleuth.workflows.crawl.supervisor import Supervisor, Watcher
from skillsleuth.workflows.results.provenance import audit_versions
from skillsleuth.workflows.results.settings import chosen_settings

BAD_ROWS_TOLD = 20
_POLL_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Ending:
    """`stop` is why this command left before the crawl was over."""

    run: int
    stop: SkillSleuthError | None = None

    @property
    def is_bad_input(self) -> bool:
        return isinstance(self.stop, InputError) and not isinstance(self.stop, DatabaseError)


@dataclass(frozen=True, slots=True)
class Resuming:
    """What becomes of earlier work. Each is the flag of the same name."""

    fresh: bool = False
    retry_failed: bool = False
    dead_after: float = limits.DEAD_AFTER_SECONDS


def crawl(
    db: str,
    selection: Selection,
    options: AuditOptions,
    machine: Machine,
    resuming: Resuming,
    watcher: Watcher,
) -> Ending:
    """Begin a crawl, or go on with the latest one that had the same source and options."""
    fresh, dead_after = resuming.fresh, resuming.dead_after
    _check(options)
    seats, accounts = _seats(options, machine, watcher)
    plan = replace(_plan(selection, options), until=machine.until, dead_after=dead_after)
    reading = SourceScan(selection, options)
    # Begun first, so that a wrong file leaves no database behind.
    jobs = None if selection.is_live else _begun(reading, ())
    with Store.open(db) as store:
        database = store.database
        earlier = None if fresh else plans.find_crawl(database, identity=plan.identity)
        if earlier and _is_outdated(store, earlier, SourceScan(selection, options)):
            watcher(Notice(f"The source has changed since run {earlier.run}, which is kept."))
            earlier, fresh = None, True
        if selection.is_live and not (earlier and _is_read(store, earlier, selection)):
            jobs = _begun(reading, plans.known_ids(database, earlier.run) if earlier else ())
        queue = Queue(database, Role(True, len(seats), accounts, dead_after))
        source, versions = plan.selection.source, audit_versions(options)
        plans.lead(queue, plan.identity, source, pack(plan), versions, fresh)
        orders = WorkerConfig(db, queue.run, plan, options, None, confined=False)
        supervisor = Supervisor(
            queue, _monitors(orders, seats, machine, watcher), plan.until, watcher
        )

        def prepare() -> None:
            if not (earlier and earlier.is_finished):
                supervisor.start_processes()
            added = 0
            if jobs:
                watcher(Notice(f"Reading {source}"))
                added = write_jobs(database, queue.run, reading, jobs, supervisor.check_time)
            if resuming.retry_failed:
                added += plans.redo_troubled(database, queue.run)
            elif options.allow_unsandboxed:
                added += plans.redo_troubled(database, queue.run, naming="--allow-unsandboxed")
            queue.publish()
            for line in (*_about(reading), _opening(queue.run, earlier, added)):
                watcher(Notice(line))

        return Ending(queue.run, supervisor.run(prepare))


def work(
    db: str, run: int | None, own: AuditOptions, machine: Machine, watcher: Watcher, *, wait: bool
) -> Ending | None:
    """Help with a crawl until it is over. None if there is none to help with."""
    if machine.skills and not machine.skills.is_dir():
        raise InputError(f"--skills {machine.skills}: no such folder")
    with Store.open(db, create=wait) as store:
        if (found := _await_crawl(store, run, wait, watcher)) is None:
            return None
        with store.database.explaining():
            plan = unpack(Plan, found.plan)
        options = plan.followed_with(own)
        seats, accounts = _seats(options, machine, watcher)
        queue = Queue(store.database, Role(False, len(seats), accounts, plan.dead_after))
        queue.join(found.run)
        watcher(Notice(f"Joined run {found.run}, of {plan.selection.source}"))
        orders = WorkerConfig(db, found.run, plan, options, machine.skills, confined=True)
        until = min(filter(None, (machine.until, plan.until)), default=None)
        supervisor = Supervisor(queue, _monitors(orders, seats, machine, watcher), until, watcher)
        return Ending(found.run, supervisor.run(supervisor.start_processes))


def _plan(selection: Selection, options: AuditOptions) -> Plan:
    selection = selection.located()
    path = Path(selection.source)
    return Plan(
        selection=selection,
        options={name: getattr(options, name) for name in marked(SHARED)},
        settings=chosen_settings(options),
        root="" if selection.is_live else str(path if path.is_dir() else path.parent),
        env=sorted(options.env),
        allow_hosts=options.allow_hosts,
        test_deployment=options.test_deployment and not options.static,
    )


def _begun(reading: SourceScan, known_ids: Collection[str]) -> Iterator[NewJob]:
    """The source's jobs, of which the first has been read: a source of no use raises here."""
    jobs = reading.jobs(known_ids)
    first = list(islice(jobs, 1))
    if not (first or known_ids):
        raise reading.nothing_found()
    return chain(first, jobs)


def _seats(
    options: AuditOptions, machine: Machine, watcher: Watcher
) -> tuple[list[AuditOptions], tuple[str, ...]]:
    """Refuses at once the options that would fail every skill of the night."""
    seats, accounts = machine.seats(options)
    if options.assets and not options.assets.is_dir():
        raise InputError(f"{options.assets}: no such folder of assets")
    for seat in () if options.static else seats:
        connector_for(replace(seat, url=seat.url.replace("{id}", "id"))).check_unattended()
    if machine.workers and len(seats) < machine.workers:
        fewer = counted(len(seats), "worker")
        watcher(Notice(f"Using {fewer}: an account holds one conversation at a time."))
    return seats, accounts


def _check(options: AuditOptions) -> None:
    if options.static and (options.via != DEFAULT_TRANSPORT or options.url or options.api):
        raise InputError("--static talks to no skill, so it takes no --via, --url or --api")
    for rule in options.disable:
        load_registry().find(rule)


def _monitors(
    orders: WorkerConfig, seats: Sequence[AuditOptions], machine: Machine, watcher: Watcher
) -> list[WorkerMonitor]:
    return [WorkerMonitor(replace(orders, options=seat), machine, watcher) for seat in seats]


def _is_outdated(store: Store, earlier: StoredCrawl, reading: SourceScan) -> bool:
    """A finished crawl is a record of its day, so what has changed since gets a new run."""
    if not earlier.is_finished or reading.selection.is_live:
        return False
    return has_changed(reading, plans.known_jobs(store.database, earlier.run))


def _is_read(store: Store, earlier: StoredCrawl, selection: Selection) -> bool:
    """A file is read again every time, but a store only if more is to be had from it."""
    limit = unpack(Plan, earlier.plan).selection.limit
    had_trouble = bool(read_status(store.database, earlier.run).bad_rows)
    return earlier.is_planned and limit == selection.limit and not had_trouble


def _about(reading: SourceScan) -> list[str]:
    lines = [f"{row.where}: {row.cause}" for row in reading.bad_rows[:BAD_ROWS_TOLD]]
    if (more := len(reading.bad_rows) - BAD_ROWS_TOLD) > 0:
        lines.append(f"{counted(more, 'more bad row')}; `skillsleuth status -v` lists them all.")
    options = reading.options
    if reading.without_code and capabilities_of(options.via).needs_folder and not options.static:
        lines.append(
            f"There is no code for {counted(reading.without_code, 'skill')}, so only the listing "
            "is checked, as with --static. To talk to store skills, use --via console."
        )
    return lines


def _opening(run: int, earlier: StoredCrawl | None, added: int) -> str:
    if earlier is None:
        return f"Starting run {run}, of {counted(added, 'skill')}."
    if earlier.is_finished and not added:
        return f"Run {run} has finished this crawl already. To crawl it again, add --fresh."
    return f"Resuming run {run}" + (f", with {added:,} more to do." if added else ".")


def _await_crawl(store: Store, run: int | None, wait: bool, watcher: Watcher) -> StoredCrawl | None:
    database, has_told = store.database, False
    while True:
        found = plans.find_crawl(database, run=run) if run else plans.find_unfinished(database)
        if run and not (found or wait):
            raise InputError(f"{database.name}: run {run} is not a crawl")
        if found and found.is_planned:
            return None if found.is_finished else found
        if not (found or wait):
            return None
        if not has_told:
            has_told = True
            watcher(Notice("Waiting for a crawl to read its source"))
        time.sleep(_POLL_SECONDS)
