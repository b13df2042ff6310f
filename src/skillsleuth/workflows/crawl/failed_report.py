"""The report on a skill that could not even be judged."""

from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.crawl import Job
from skillsleuth.model.finding import NotChecked, SkillReport, Verdict
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Coverage, Method, Recording, Status, StopReason
from skillsleuth.model.transport import LISTING_ONLY
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.rows import JobResult, report_rows
from skillsleuth.workflows.crawl.listed import origin_of_entry
from skillsleuth.workflows.crawl.messages import WorkerConfig


def failed_recording(entry: Entry, options: AuditOptions, problem: str) -> Recording:
    return Recording(
        entry.skill,
        coverage=Coverage(stop_reason=StopReason.FAULT),
        status=Status.FAILED,
        method=Method(LISTING_ONLY if options.static else options.via, seed=options.seed),
        problem=problem,
    )


def given_up(job: Job, config: WorkerConfig, problem: str) -> JobResult:
    """No rule is run, since judging may be the very thing that failed."""
    entry, settings = unpack(Entry, job.entry), config.plan.settings
    problem = f"{problem} (tried {job.attempt} times)"
    rules = [rule for rule in catalogue() if rule not in settings.disabled]
    verdict = Verdict(not_checked=tuple(NotChecked(rule, "the audit failed") for rule in rules))
    report = SkillReport(failed_recording(entry, config.options, problem), verdict)
    origin = origin_of_entry(entry, config.plan.selection, config.options)
    return JobResult(job.id, report_rows(report, pack(settings), origin), problem)
