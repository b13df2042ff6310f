"""`crawl`: planning a crawl, or bringing its plan up to date, and working on it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from skillsleuth.detectors.registry import load_registry
from skillsleuth.model import limits
from skillsleuth.model.crawl import Notice, Watcher
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import SHARED, AuditOptions, marked
from skillsleuth.reports.text import counted
from skillsleuth.storage import Store
from skillsleuth.storage.crawling import plans
from skillsleuth.storage.crawling.plans import NewJob, StoredCrawl
from skillsleuth.storage.crawling.queue import Queue, Registration
from skillsleuth.storage.crawling.status import read_status
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.transports.registry import capabilities_of
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.options import CrawlPlan, MachineOptions, Selection
from skillsleuth.workflows.crawl.planning import SourceScan, has_changed, write_jobs
from skillsleuth.workflows.crawl.supervisor import CrawlOutcome, Supervisor, checked_workers
from skillsleuth.workflows.results.provenance import audit_versions
from skillsleuth.workflows.results.settings import chosen_settings

BAD_ROWS_TOLD = 20


def crawl(
    db: str,
    selection: Selection,
    options: AuditOptions,
    machine: MachineOptions,
    watcher: Watcher,
    *,
    fresh: bool = False,
    retry_failed: bool = False,
    dead_after: float = limits.DEAD_AFTER_SECONDS,
) -> CrawlOutcome:
    """Begin a crawl, or go on with the latest one that had the same source and options."""
    is_remote = not capabilities_of(options.via).runs_here
    if options.static and (is_remote or options.url or options.api):
        raise InputError("--static talks to no skill, so it takes no --via, --url or --api")
    for rule in options.disable:
        load_registry().find(rule)
    workers, accounts = checked_workers(options, machine, watcher)
    plan = replace(_plan(selection, options), until=machine.until, dead_after=dead_after)
    scan = SourceScan(selection, options)
    # Read first, so that a wrong file leaves no database behind.
    jobs = None if selection.is_live else _first_read(scan, ())
    with Store.open(db) as store:
        database = store.database
        earlier = None if fresh else plans.find_crawl(database, identity=plan.identity)
        if earlier and _is_outdated(store, earlier, SourceScan(selection, options)):
            watcher(Notice(f"The source has changed since run {earlier.run}, which is kept."))
            earlier, fresh = None, True
        if selection.is_live and not (earlier and _is_read(store, earlier, selection)):
            jobs = _first_read(scan, plans.known_ids(database, earlier.run) if earlier else ())
        queue = Queue(database, Registration(True, len(workers), accounts, dead_after))
        source, versions = plan.selection.source, audit_versions(options)
        plans.begin_or_resume(queue, plan.identity, source, pack(plan), versions, fresh)
        config = WorkerConfig(db, queue.run, plan, options, machine, confined=False)
        supervisor = Supervisor(queue, config, workers, watcher)

        def prepare() -> None:
            if not (earlier and earlier.is_finished):
                supervisor.start_processes()
            added = 0
            if jobs:
                watcher(Notice(f"Reading {source}"))
                added = write_jobs(database, queue.run, scan, jobs, supervisor.check_time)
            if retry_failed:
                added += plans.redo_incomplete(database, queue.run)
            elif options.allow_unsandboxed:
                added += plans.redo_incomplete(database, queue.run, "--allow-unsandboxed")
            queue.publish()
            for line in (*_about(scan), _opening(queue.run, earlier, added)):
                watcher(Notice(line))

        return supervisor.run(prepare)


def _plan(selection: Selection, options: AuditOptions) -> CrawlPlan:
    selection = selection.located()
    path = Path(selection.source)
    return CrawlPlan(
        selection=selection,
        options={name: getattr(options, name) for name in marked(SHARED)},
        settings=chosen_settings(options),
        root="" if selection.is_live else str(path if path.is_dir() else path.parent),
        env=sorted(options.env),
        allow_hosts=options.allow_hosts,
        test_deployment=options.test_deployment and not options.static,
    )


def _first_read(scan: SourceScan, known_ids: Collection[str]) -> Iterator[NewJob]:
    """The source's jobs, of which the first has been read: a source of no use raises here."""
    jobs = scan.jobs(known_ids)
    first = list(islice(jobs, 1))
    if not (first or known_ids):
        raise scan.nothing_found()
    return chain(first, jobs)


def _is_outdated(store: Store, earlier: StoredCrawl, scan: SourceScan) -> bool:
    """A finished crawl is a record of its day, so what has changed since gets a new run."""
    if not earlier.is_finished or scan.selection.is_live:
        return False
    return has_changed(scan, plans.known_jobs(store.database, earlier.run))


def _is_read(store: Store, earlier: StoredCrawl, selection: Selection) -> bool:
    """A file is read again every time, but a store only if more is to be had from it."""
    limit = unpack(CrawlPlan, earlier.plan).selection.limit
    had_bad_rows = bool(read_status(store.database, earlier.run).bad_rows)
    return earlier.is_planned and limit == selection.limit and not had_bad_rows


def _about(scan: SourceScan) -> list[str]:
    lines = [f"{row.where}: {row.cause}" for row in scan.bad_rows[:BAD_ROWS_TOLD]]
    if (more := len(scan.bad_rows) - BAD_ROWS_TOLD) > 0:
        lines.append(f"{counted(more, 'more bad row')}; `skillsleuth status -v` lists them all.")
    options = scan.options
    if scan.without_code and capabilities_of(options.via).needs_folder and not options.static:
        lines.append(
            f"There is no code for {counted(scan.without_code, 'skill')}, so only the listing "
            "is checked, as with --static. To talk to store skills, use --via console."
        )
    return lines


def _opening(run: int, earlier: StoredCrawl | None, added: int) -> str:
    if earlier is None:
        return f"Starting run {run}, of {counted(added, 'skill')}."
    if earlier.is_finished and not added:
        return f"Run {run} has finished this crawl already. To crawl it again, add --fresh."
    return f"Resuming run {run}" + (f", with {added:,} more to do." if added else ".")
