"""The report on a skill that could not even be judged."""

from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.crawl import Job
from skillsleuth.model.finding import NotChecked, SkillReport, Verdict
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Coverage, Method, Recording, Status, StopReason
from skillsleuth.model.transport import LISTING_ONLY
from skillsleuth.storage.crawling.queue import JobResult
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.saving import report_rows
from skillsleuth.workflows.crawl.listed import origin_of_entry
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.timing import back_off


def failed_recording(entry: Entry, options: AuditOptions, problem: str) -> Recording:
    return Recording(
        entry.skill,
        coverage=Coverage(stop_reason=StopReason.FAULT),
        status=Status.FAILED,
        method=Method(LISTING_ONLY if options.static else options.via, seed=options.seed),
        problem=problem,
    )


def retried(job: Job, problem: str) -> JobResult:
    return JobResult(job.id, problem=problem, retry_in=back_off(job.attempt))


def given_up(job: Job, orders: WorkerConfig, problem: str) -> JobResult:
    """No rule is run, since judging may be the very thing that failed."""
    entry, settings = unpack(Entry, job.entry), orders.plan.settings
    problem = f"{problem} (tried {job.attempt} times)"
    rules = [rule for rule in catalogue() if rule not in settings.disabled]
    verdict = Verdict(not_checked=tuple(NotChecked(rule, "the audit failed") for rule in rules))
    report = SkillReport(failed_recording(entry, orders.options, problem), verdict)
    origin = origin_of_entry(entry, orders.plan.selection, orders.options)
    return JobResult(job.id, report_rows(report, pack(settings), origin), problem)
