"""How a crawl stands and what it has found, for people and as JSON."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from skillsleuth.model.crawl import CrawlState, CrawlStatus, Progress
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status
from skillsleuth.model.run import RuleCount
from skillsleuth.reports.inert import inert
from skillsleuth.reports.phrases import tally, worst
from skillsleuth.reports.terminal.finding import COLOURS
from skillsleuth.reports.terminal.page import INDENT, Piece, TerminalPage
from skillsleuth.reports.text import ELLIPSIS, counted, head

ROWS_SHOWN = 10
_PROBLEM_LENGTH = 200
_NUMBERS = ("skills", "errors", "warnings", "notes")
_NUMBER_WIDTH, _WIDEST_NAME, _NARROWEST_NAME = 9, 44, 12
_STATE_COLOURS = {
    CrawlState.RUNNING: "cyan",
    CrawlState.FINISHED: "green",
    CrawlState.STOPPED: "yellow",
    CrawlState.KILLED: "red",
}


@dataclass(frozen=True, slots=True)
class Group:
    """The findings of one rule, category or developer, and how many skills they are in."""

    name: str
    skills: int
    findings: Mapping[Severity, int]


@dataclass(frozen=True, slots=True)
class Summary:
    status: CrawlStatus
    rules: Sequence[Group]
    categories: Sequence[Group]
    developers: Sequence[Group]
    coverage: Mapping[str, RuleCount]


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes:02} min" if hours else f"{minutes} min"


def pace(progress: Progress) -> str:
    """Empty until there is a rate."""
    if not (progress.per_minute and progress.seconds_left):
        return ""
    rate = f"{progress.per_minute:,.{0 if progress.per_minute >= 10 else 1}f} a minute"
    return f"{rate}, about {duration(progress.seconds_left)} left"


def progress_line(progress: Progress) -> str:
    done = f"{progress.done:,} of {counted(progress.total, 'skill')}"
    return "; ".join(filter(None, (done, pace(progress), tally(Counter(progress.findings)))))


def print_status(status: CrawlStatus, console: Console, *, verbose: bool = False) -> None:
    page = TerminalPage(console, verbose)
    _print_state(page, status)
    _print_problems(page, status)
    if status.state in (CrawlState.STOPPED, CrawlState.KILLED):
        page.gap()
        page.paragraph("Nothing that is done is lost. The same `crawl` command goes on from here.")


def print_summary(summary: Summary, console: Console, *, verbose: bool = False) -> None:
    page, status = TerminalPage(console, verbose), summary.status
    _print_state(page, status)
    _print_groups(page, "By rule", summary.rules, None)
    breakdowns = {"By category": summary.categories, "By developer": summary.developers}
    for title, groups in breakdowns.items():
        if any(group.name for group in groups):
            _print_groups(page, title, groups, None if verbose else ROWS_SHOWN)
    _print_gaps(page, summary.coverage)
    _print_problems(page, status)
    page.gap()
    progress, found = status.progress, Counter(status.progress.findings)
    colour = COLOURS[level] if (level := worst(found)) else "yellow"
    sentence = f"Found {tally(found)}" if found else "No findings"
    page.paragraph((f"{sentence} in {counted(progress.done, 'skill')}.", f"bold {colour}"))
    if status.state is not CrawlState.FINISHED:
        page.paragraph(f"{progress.left:,} left to do: the same command goes on from here.")
    if progress.done:
        page.paragraph(("Read each with `skillsleuth report` or `skillsleuth serve`.", "dim"))


def status_json(status: CrawlStatus) -> str:
    progress = status.progress
    document = {
        "schema_version": 1,
        "run": status.run,
        "source": status.source,
        "state": status.state,
        "reason": status.reason or None,
        "source_read": status.is_planned,
        "started_at": _stamp(status.started_at),
        "finished_at": status.finished_at and _stamp(status.finished_at),
        "skills": {
            "total": progress.total,
            "done": progress.done,
            "left": progress.left,
            "retrying": status.retrying,
            "listing_only": status.listings_only,
            **{each.value: status.statuses.get(each, 0) for each in Status},
        },
        "findings": {level.value: progress.findings.get(level, 0) for level in Severity},
        "per_minute": progress.per_minute and round(progress.per_minute, 2),
        "seconds_left": progress.seconds_left and round(progress.seconds_left),
        "workers": [asdict(worker) for worker in status.workers],
        "troubles": [asdict(audit) for audit in status.incomplete],
        "bad_rows": [asdict(row) for row in status.bad_rows],
    }
    return json.dumps(document, indent=2) + "\n"


def _print_state(page: TerminalPage, status: CrawlStatus) -> None:
    progress, state = status.progress, status.state
    page.paragraph((f"Run {status.run}", "bold"), (f"  {status.source}", "dim"))
    started = f"{status.started_at.astimezone():%Y-%m-%d %H:%M}"
    detail = {
        CrawlState.RUNNING: f", since {started}" if status.is_planned else ": reading its source",
        CrawlState.STOPPED: f": {status.reason}",
        CrawlState.KILLED: ": its processes are gone",
    }.get(state, "")
    if status.finished_at:
        took = duration((status.finished_at - status.started_at).total_seconds())
        detail = f", {took} after it began at {started}"
    page.row("State", (state.value, f"bold {_STATE_COLOURS[state]}"), detail)
    counts = {
        "failed": status.statuses.get(Status.FAILED, 0),
        "partial": status.statuses.get(Status.PARTIAL, 0),
        "by the listing alone, with no conversation": status.listings_only,
    }
    of_which = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    page.row(
        "Skills",
        f"{progress.done:,} of {progress.total:,} done",
        f" ({of_which})" if of_which else "",
        f"; {status.retrying:,} to be tried again" if status.retrying else "",
    )
    if rate := pace(progress):
        page.row("Rate", rate)
    page.row("Findings", tally(Counter(progress.findings)))
    for worker in status.workers:
        held = ", ".join(head(name, 40) for name in worker.skills[: worker.processes])
        processes = f"{worker.processes} process{'es' * (worker.processes != 1)}"
        page.row(
            "Worker",
            f"{worker.host}, pid {worker.pid}, {processes}",
            (f": {held}" if held else "", "dim"),
        )


def _print_groups(
    page: TerminalPage, title: str, groups: Sequence[Group], most: int | None
) -> None:
    if not groups:
        return
    names = [inert(group.name) or "(not given)" for group in groups[:most]]
    room = page.width - len(INDENT) - _NUMBER_WIDTH * len(_NUMBERS)
    width = max(min(room, _WIDEST_NAME), _NARROWEST_NAME)
    page.heading(title)
    page.line(" " * width, *((f"{label:>{_NUMBER_WIDTH}}", "dim") for label in _NUMBERS))
    for name, group in zip(names, groups, strict=False):
        if cell_len(name) > width:
            name = set_cell_size(name, width - len(ELLIPSIS)) + ELLIPSIS
        counts = [_number(group.findings[level], COLOURS[level]) for level in Severity]
        page.line(set_cell_size(name, width), _number(group.skills, ""), *counts)
    page.more(len(groups) - len(names))


def _number(count: int, style: str) -> Piece:
    return (f"{count:>{_NUMBER_WIDTH},}", style) if count else (f"{'-':>{_NUMBER_WIDTH}}", "dim")


def _print_gaps(page: TerminalPage, coverage: Mapping[str, RuleCount]) -> None:
    """A rule that is missing from the table above has not thereby passed."""
    gaps = {rule: count for rule, count in coverage.items() if count.not_checked}
    kinds = {
        "Every skill": [rule for rule, count in gaps.items() if not count.checked],
        "Some skills": [f"{rule} ({n.not_checked:,})" for rule, n in gaps.items() if n.checked],
    }
    if gaps:
        page.heading("Not fully checked", "yellow")
    for label, rules in kinds.items():
        shown = page.first(rules, ROWS_SHOWN)
        more = f" and {len(rules) - len(shown)} more (see --verbose)" * (shown != rules)
        if rules:
            page.row(label, ", ".join(shown), (more, "dim"))


def _print_problems(page: TerminalPage, status: CrawlStatus) -> None:
    lists = {
        "Failed or partial": [(audit.name, audit.problem) for audit in status.incomplete],
        "Bad rows": [(row.where, row.cause) for row in status.bad_rows],
    }
    for title, rows in lists.items():
        shown = page.first(rows, ROWS_SHOWN)
        if rows:
            page.heading(f"{title} ({len(rows):,})", "red")
        for what, why in shown:
            why = page.shortened(why, _PROBLEM_LENGTH)
            page.paragraph((what, "bold"), f": {why}", indent=INDENT)
        page.more(len(rows) - len(shown))


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
