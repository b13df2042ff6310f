"""`skillsleuth crawl`: audit many skills, and lose none."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import crawl_flags, source_flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.cli.report import Display
from skillsleuth.cli.status import print_for_people
from skillsleuth.model import limits
from skillsleuth.model.catalogue import PAGE_DELAY
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.unforeseen import describe
from skillsleuth.workflows.outputs.overwriting import Inputs, listed_in

if TYPE_CHECKING:
    from skillsleuth.workflows.crawl.supervisor import CrawlOutcome


@with_flags
def crawl(
    source: source_flags.Source,
    *,
    mapped: source_flags.Map = None,
    locale: source_flags.Locale = "",
    encoding: source_flags.Encoding = "",
    live: source_flags.Live = False,
    page_delay: source_flags.Delay = PAGE_DELAY,
    category: crawl_flags.Categories = None,
    ids: crawl_flags.Ids = None,
    limit: crawl_flags.Limit = None,
    workers: crawl_flags.Workers = None,
    until: crawl_flags.Until = "",
    fresh: crawl_flags.Fresh = False,
    retry_failed: crawl_flags.RetryFailed = False,
    stuck_after: crawl_flags.StuckAfter = limits.STUCK_SECONDS,
    max_memory: crawl_flags.MaxMemory = crawl_flags.MAX_MEMORY,
    dead_after: crawl_flags.DeadAfter = limits.DEAD_AFTER_SECONDS,
    options: Annotated[
        AuditOptions,
        Flags(
            {"static": crawl_flags.Static},
            flags.AUDITING,
            without=("profile", "skill_id", "policy"),
        ),
    ],
    profile: crawl_flags.Profiles = None,
    report_format: shared.FormatOption = None,
    output: shared.OutputOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    fail_on: shared.FailOnOption = FailOn.WARNING,
    verbose: shared.VerboseOption = False,
) -> None:
    """Audit every skill of a catalogue or folder. The same command resumes.

    It ends with a summary; --format or --output gives the whole report as well.
    """
    from skillsleuth.cli.crawl_progress import show_crawl
    from skillsleuth.workflows.crawl import run as crawling
    from skillsleuth.workflows.crawl.options import Selection

    selection = Selection(
        source=source,
        columns=source_flags.mapped_columns(mapped),
        locale=locale,
        encoding=encoding,
        live=live,
        page_delay=page_delay,
        categories=category or (),
        ids=ids or (),
        limit=limit,
    )
    places = [("the catalogue", Path(os.path.expanduser(source)))]  # noqa: PTH111 - never raises
    places += [("the profile", folder) for folder in profile or ()]
    inputs = Inputs(places, options=options, far=listed_in(source, selection.columns, encoding))
    display = Display.chosen(db, report_format, output, verbose, fail_on, inputs)
    machine = crawl_flags.machine(workers, profile, until, stuck_after, max_memory)
    try:
        with show_crawl() as watcher:
            outcome = crawling.crawl(
                db,
                selection,
                options,
                machine,
                watcher,
                fresh=fresh,
                retry_failed=retry_failed,
                dead_after=dead_after,
            )
    except MemoryError as error:
        # Skills are audited in other processes, so this one holds nothing large but the source.
        raise SkillSleuthError(
            f"{source}: {describe(error)} while reading it. Split it, or allow more memory"
        ) from None
    raise typer.Exit(_conclude(db, outcome, display, wants_report=bool(report_format or output)))


def _conclude(
    db: str, outcome: "CrawlOutcome", display: Display, *, wants_report: bool
) -> ExitStatus:
    from rich.console import Console

    from skillsleuth.model.filter import Filter
    from skillsleuth.reports.crawl_summary import print_summary
    from skillsleuth.workflows.crawl.summary import crawl_summary

    if outcome.stop:
        print_error(f"the crawl stopped: {outcome.stop}")
    summary = crawl_summary(db, outcome.run, str(outcome.stop or ""))
    status = summary.status

    def show(console: Console) -> None:
        print_summary(summary, console, verbose=display.verbose)

    if wants_report and display.output is None:
        show(Console(stderr=True))
    else:
        print_for_people(show)
    if wants_report and status.progress.done:
        from skillsleuth.workflows.results.export import stored_run

        with stored_run(db, Filter(outcome.run), pseudonymise=False) as export:
            display.show(export)
    elif wants_report:
        print("No skill is done, so there is no report.", file=sys.stderr)
    if outcome.is_bad_input:
        return ExitStatus.BAD_INPUT
    if display.fail_on.is_reached_by(status.progress.findings):
        return ExitStatus.FINDINGS
    is_whole = status.finished_at and not (status.incomplete or status.bad_rows)
    return ExitStatus.CLEAN if is_whole else ExitStatus.INCOMPLETE
