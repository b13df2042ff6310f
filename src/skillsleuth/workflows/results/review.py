"""What the review app's pages show, gathered from the database."""

import tempfile
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Severity, SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.model.review import Review
from skillsleuth.model.run import RuleCount, Run
from skillsleuth.reports.formats import Format
from skillsleuth.reports.html.summary import AXES, MAX_BARS, Chart, Headline, chart, run_headline
from skillsleuth.reports.writers import write
from skillsleuth.storage import Store, browsing
from skillsleuth.storage.queries import Grouping, Page, Total
from skillsleuth.storage.reviews import earlier_reviews
from skillsleuth.workflows.results.export import stored_export

LATEST_SHOWN = 5
INCOMPLETE_SHOWN = 10


@dataclass(frozen=True, slots=True)
class RunRow:
    """`statuses` counts audits, of which a skill has one for each locale."""

    run: Run
    skills: int
    statuses: Counter[Status]
    first: list[browsing.StoredAudit]


@dataclass(frozen=True, slots=True)
class Overview:
    """`incomplete` are the first audits that are not complete, each with the reason."""

    headline: Headline
    skills: int
    statuses: Counter[Status]
    findings: int
    charts: list[Chart]
    rules: Mapping[str, RuleCount]
    latest: list[browsing.StoredAudit]
    incomplete: list[tuple[browsing.StoredAudit, str]]


@dataclass(frozen=True, slots=True)
class Audit:
    """`earlier` holds the reviews that Undo would bring back."""

    run: int
    report: SkillReport
    fingerprints: set[str]
    reviews: Mapping[str, Review]
    earlier: Mapping[str, Review]
    locales: list[browsing.StoredAudit]
    also_found_in: Mapping[tuple[int, str], list[str]]


def list_runs(store: Store, offset: int, limit: int) -> Page[RunRow]:
    runs, database = store.runs(), store.database
    shown = runs[offset : offset + limit]
    statuses = browsing.run_statuses(database, [run.id for run in shown])
    rows = [
        RunRow(
            run,
            browsing.count_skills(database, Filter(run.id)),
            statuses[run.id],
            browsing.stored(database, Filter(run.id), limit=1),
        )
        for run in shown
    ]
    return Page(rows, len(runs))


def overview(store: Store, run: Run) -> Overview:
    whole = Filter(run.id)
    charts, severities = [], Counter[Severity]()

    def totals_by(axis: Grouping) -> list[Total]:
        # One more than is drawn shows that the chart is cut. Every depth is drawn.
        return store.totals(whole, axis, None if axis == "depth" else MAX_BARS + 1)

    # Each reads every finding of the run, and the database lets them do so side by side.
    with ThreadPoolExecutor(len(AXES)) as pool:
        all_totals = list(pool.map(totals_by, AXES))
    for axis, totals in zip(AXES, all_totals, strict=True):
        counts = {total.key: total.counts.by_severity() for total in totals}
        if counts:
            charts.append(chart(axis, counts))
        if axis == "depth":
            severities = sum(counts.values(), severities)
    statuses = browsing.run_statuses(store.database, [run.id])[run.id]
    rules = store.rule_counts(whole)
    suppressed = browsing.count_suppressed(store.database, run.id)
    return Overview(
        run_headline(severities, statuses, suppressed, rules, run.unfinished),
        browsing.count_skills(store.database, whole),
        statuses,
        severities.total(),
        charts,
        rules,
        browsing.stored(store.database, whole, LATEST_SHOWN, latest=True),
        _incomplete(store, run.id),
    )


def _incomplete(store: Store, run: int) -> list[tuple[browsing.StoredAudit, str]]:
    chosen = Filter(run, statuses=(Status.FAILED, Status.PARTIAL))
    return [
        (audit, report.recording.problem)
        for audit in browsing.stored(store.database, chosen, INCOMPLETE_SHOWN)
        for report in store.judged([audit.audit])
    ]


def find_audit(store: Store, key: int) -> Audit | None:
    run, report = browsing.run_of(store.database, key), store.report(key)
    if run is None or report is None:
        return None
    fingerprints = {finding.fingerprint for finding in report.verdict.all_findings}
    return Audit(
        run,
        report,
        fingerprints,
        store.reviews(fingerprints),
        earlier_reviews(store.database, fingerprints),
        browsing.locales_of(store.database, [key])[key],
        browsing.also_found_in(store.database, [key]),
    )


def export_file(
    store: Store, chosen: Filter, report_format: Format, pseudonymise: bool
) -> BinaryIO:
    """A temporary file, written before any of it is sent: a download is whole or fails."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - whoever sends it closes it
    try:
        with stored_export(store, chosen, pseudonymise) as export:
            write(report_format, export, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return file
