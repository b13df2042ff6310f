"""`worker`: helping with a crawl that another command has planned."""

import time

from skillsleuth.model.crawl import Notice, Watcher
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.storage import Store
from skillsleuth.storage.crawling import plans
from skillsleuth.storage.crawling.plans import StoredCrawl
from skillsleuth.storage.crawling.queue import Queue, Registration
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.options import CrawlPlan, MachineOptions
from skillsleuth.workflows.crawl.supervisor import CrawlOutcome, Supervisor, checked_workers

_POLL_SECONDS = 0.5


def work(
    db: str,
    run: int | None,
    own: AuditOptions,
    machine: MachineOptions,
    watcher: Watcher,
    *,
    wait: bool,
) -> CrawlOutcome | None:
    """Help with a crawl until it is over. None if there is none to help with."""
    if machine.skills and not machine.skills.is_dir():
        raise InputError(f"--skills {machine.skills}: no such folder")
    with Store.open(db, create=wait) as store:
        if (found := _await_crawl(store, run, wait, watcher)) is None:
            return None
        plan = store.database.unpack(CrawlPlan, found.plan)
        options = plan.followed_with(own)
        workers, accounts = checked_workers(options, machine, watcher)
        queue = Queue(store.database, Registration(False, len(workers), accounts, plan.dead_after))
        queue.join(found.run)
        watcher(Notice(f"Joined run {found.run}, of {plan.selection.source}"))
        config = WorkerConfig(db, found.run, plan, options, machine, confined=True)
        supervisor = Supervisor(queue, config, workers, watcher)
        return supervisor.run(supervisor.start_processes)


def _await_crawl(store: Store, run: int | None, wait: bool, watcher: Watcher) -> StoredCrawl | None:
    database, has_told = store.database, False
    while True:
        found = plans.find_crawl(database, run=run) if run else plans.find_unfinished(database)
        if found and found.is_planned:
            return None if found.is_finished else found
        if not (found or wait):
            if run:
                raise InputError(f"{database.name}: run {run} is not a crawl")
            return None
        if not has_told:
            has_told = True
            watcher(Notice("Waiting for a crawl to read its source"))
        time.sleep(_POLL_SECONDS)
