"""Reading back how a crawl stands, and what it has found."""

from dataclasses import replace

from skillsleuth.model.crawl import CrawlState, CrawlStatus
from skillsleuth.model.errors import InputError
from skillsleuth.model.filter import Filter
from skillsleuth.reports.crawl_summary import Group, Summary
from skillsleuth.storage import Store
from skillsleuth.storage.crawling.plans import find_crawl
from skillsleuth.storage.crawling.status import read_status
from skillsleuth.storage.queries import Grouping


def crawl_status(db: str, run: int | None = None) -> CrawlStatus:
    """Of that run, or else of the latest crawl."""
    with Store.open(db, create=False) as store:
        if (found := find_crawl(store.database, run=run)) is None:
            problem = "no crawl is stored yet" if run is None else f"run {run} is not a crawl"
            raise InputError(f"{store.database.name}: {problem}")
        return read_status(store.database, found.run)


def crawl_summary(db: str, run: int, stopped_by: str = "") -> Summary:
    """`stopped_by` is the caller's own reason, which a full disk may have kept it from storing."""
    whole = Filter(run)
    with Store.open(db, create=False) as store:

        def groups(by: Grouping) -> list[Group]:
            totals = store.totals(whole, by)
            return [Group(str(t.key), t.skills, t.counts.by_severity()) for t in totals]

        totals = groups("rule"), groups("category"), groups("developer")
        status = read_status(store.database, run)
        if stopped_by and not status.finished_at:
            status = replace(status, state=CrawlState.STOPPED, reason=stopped_by, workers=())
        return Summary(status, *totals, store.rule_counts(whole))
