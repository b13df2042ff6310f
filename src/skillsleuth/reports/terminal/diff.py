"""The difference between two runs, for people: the skills that matter most, then the totals."""

import heapq
from collections.abc import Iterable
from typing import BinaryIO

from rich.console import Console

from skillsleuth.model.difference import Comparison, FindingStatus, Presence, SkillDifference
from skillsleuth.model.finding import Severity
from skillsleuth.reports.diff import describe_side, dialogue, label, rule_rows, summary
from skillsleuth.reports.terminal.finding import COLOURS
from skillsleuth.reports.terminal.page import INDENT, TerminalPage, console_on
from skillsleuth.reports.text import counted

SKILLS_SHOWN, CHANGES_SHOWN, QUOTE_LIMIT = 20, 5, 200
_COLOURS = {FindingStatus.FIXED: "green", FindingStatus.UNVERIFIED: "dim"}


def write_text(
    comparison: Comparison, out: BinaryIO, *, like: Console | None = None, verbose: bool = False
) -> None:
    """`verbose` shows every skill, in the order of their ids, and shortens nothing."""
    page = TerminalPage(console_on(out, like), verbose)
    page.row("Before", describe_side(comparison.before))
    page.row("After", describe_side(comparison.after))
    shown: Iterable[SkillDifference] = comparison
    if not verbose:
        shown = heapq.nlargest(SKILLS_SHOWN, iter(comparison), key=_weight)
    for difference in shown:
        _print_skill(page, difference)
    if not verbose and (more := comparison.totals.skills.total() - SKILLS_SHOWN) > 0:
        page.gap()
        page.paragraph((f"And {counted(more, 'more skill')}: see -v, or --output diff.csv.", "dim"))
    _print_rules(page, comparison)
    page.heading("Total")
    for name, text in summary(comparison):
        page.row(name, text)
    for notice in comparison.notices:
        page.gap()
        page.paragraph((notice, "yellow"))


def _weight(difference: SkillDifference) -> tuple[int, ...]:
    regressions = map(difference.regressions.count, Severity)
    return (*regressions, difference.broke, len(difference.findings), len(difference.changes))


def _print_skill(page: TerminalPage, difference: SkillDifference) -> None:
    def detail(name: str, text: str, style: str = "") -> None:
        if text:
            page.row("", (f"{name} ", style or "dim"), (page.shortened(text, QUOTE_LIMIT), style))

    presence = difference.presence
    page.gap()
    page.title(difference.skill, ("" if presence is Presence.CHANGED else f"  {presence}", "cyan"))
    for change in difference.findings:
        finding = change.finding
        colour = _COLOURS.get(change.status) or COLOURS[finding.severity]
        title = (f"{finding.severity} {finding.rule}", "bold"), (f" [{finding.fingerprint}]", "dim")
        page.row(change.status.capitalize(), *title, label_style=colour)
        page.row("", finding.message)
        if page.verbose or change.is_regression:
            detail("Evidence:", finding.evidence.text)
            detail("Say:", dialogue(finding.reproduce))
        detail("Note:", change.note)
    changes = page.first(difference.changes, CHANGES_SHOWN)
    for edit in changes:
        after = f" after: {dialogue(edit.reproduce)}" if edit.reproduce else ""
        page.row("Changed", (label(edit), "bold"), (after, "dim"), label_style="cyan")
        detail("-", edit.before, "red")
        detail("+", edit.after, "green")
    if more := len(difference.changes) - len(changes):
        page.row("", (f"and {counted(more, 'more change')}", "dim"))


def _print_rules(page: TerminalPage, comparison: Comparison) -> None:
    if not (rows := rule_rows(comparison)):
        return
    width = max(len(rule) for rule, _ in rows)
    widths = [max(len(status), 6) for status in FindingStatus]

    def line(name: str, cells: Iterable[str]) -> str:
        return "  ".join([name.ljust(width), *map(str.rjust, cells, widths)])

    page.heading("By rule")
    page.paragraph((line("", FindingStatus), "dim"), indent=INDENT)
    for rule, counts in rows:
        page.paragraph(line(rule, (f"{n:,}" if n else "-" for n in counts)), indent=INDENT)
