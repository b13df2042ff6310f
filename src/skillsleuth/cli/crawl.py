"""`skillsleuth crawl`: audit many skills, and lose none."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import crawl_flags, selection_flags
from skillsleuth.cli.display import DISPLAY_FLAGS, Display
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.cli.status import print_for_people
from skillsleuth.model import limits
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.unforeseen import describe
from skillsleuth.workflows.crawl.options import Selection
from skillsleuth.workflows.outputs.overwriting import Inputs, listed_in

if TYPE_CHECKING:
    from skillsleuth.workflows.crawl.supervisor import CrawlOutcome


@with_flags
def crawl(
    *,
    selection: Annotated[Selection, Flags(selection_flags.SELECTION)],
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
    display: Annotated[Display, DISPLAY_FLAGS],
) -> None:
    """Audit every skill of a catalogue or folder. The same command resumes.

    It ends with a summary; --format or --output gives the whole report as well.
    """
    from skillsleuth.cli.crawl_progress import show_crawl
    from skillsleuth.workflows.crawl import run as crawling

    source = selection.source
    places = [("the catalogue", Path(os.path.expanduser(source)))]  # noqa: PTH111 - never raises
    places += [("the profile", folder) for folder in profile or ()]
    listed = listed_in(source, selection.columns, selection.encoding)
    display.check(Inputs(places, options=options, far=listed))
    machine = crawl_flags.machine(workers, profile, until, stuck_after, max_memory)
    try:
        with show_crawl() as watcher:
            outcome = crawling.crawl(
                display.db,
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
    raise typer.Exit(_conclude(outcome, display))


def _conclude(outcome: "CrawlOutcome", display: Display) -> ExitStatus:
    from rich.console import Console

    from skillsleuth.model.filter import Filter
    from skillsleuth.reports.crawl_summary import print_summary
    from skillsleuth.workflows.crawl.summary import crawl_summary

    if outcome.stop:
        print_error(f"the crawl stopped: {outcome.stop}")
    summary = crawl_summary(display.db, outcome.run, str(outcome.stop or ""))
    status, wants_report = summary.status, display.report_format or display.output
    show = partial(print_summary, summary, verbose=display.verbose)
    if wants_report and display.output is None:
        show(Console(stderr=True))
    else:
        print_for_people(show)
    if wants_report and status.progress.done:
        from skillsleuth.workflows.results.export import stored_run

        with stored_run(display.db, Filter(outcome.run), pseudonymise=False) as export:
            display.show(export)
    elif wants_report:
        print("No skill is done, so there is no report.", file=sys.stderr)
    if outcome.is_bad_input:
        return ExitStatus.BAD_INPUT
    if display.fail_on.is_reached_by(status.progress.findings):
        return ExitStatus.FINDINGS
    is_whole = status.finished_at and not (status.incomplete or status.bad_rows)
    return ExitStatus.CLEAN if is_whole else ExitStatus.INCOMPLETE
