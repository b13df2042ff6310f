"""A paraphrase test on a terminal: the confusion matrix, overlaps, the repair and the totals."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from skillsleuth.model.paraphrase_test import ParaphraseTest, Repair, TrialResult
from skillsleuth.model.recording import Recording
from skillsleuth.reports import paraphrases
from skillsleuth.reports.inert import inert
from skillsleuth.reports.paraphrases import ConfusionRow
from skillsleuth.reports.terminal.page import INDENT, LABEL_WIDTH, Piece, TerminalPage
from skillsleuth.reports.text import counted

OVERLAPS_SHOWN = 6
LONGEST_NAME = 28
DIFF_LINE_LIMIT = 400  # a model may be one long line
_MORE_THAN_NEEDED = "Many shore up wordings that barely pass; --fewest leaves those out."
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_test(page: TerminalPage, recording: Recording, test: ParaphraseTest) -> None:
    if page.verbose:
        _print_wordings(page, test)
    if test.failures:
        _print_confusion(page, paraphrases.confusion_rows(test))
    if test.overlaps:
        _print_overlaps(page, test)
    page.heading("Paraphrases")
    for label, text in paraphrases.facts(test):
        page.row(label, text)
    page.notices(recording.notices)
    if test.repair:
        _print_repair(page, test.repair)


def _print_wordings(page: TerminalPage, test: ParaphraseTest) -> None:
    page.heading("Wordings")
    above = None
    for trial in test.trials:
        probe = trial.probe
        if above != (above := (probe.intent, probe.seed)):
            page.paragraph((probe.intent, "bold"), probe.seed and f': "{probe.seed}"')
        if trial.result is TrialResult.PASSED:
            page.row("passed", probe.said)
        else:
            label, style = ("failed", "red") if trial.result.is_failure else ("set aside", "yellow")
            why = f"  {paraphrases.happened(trial)}"
            page.row(label, probe.said, (why, "dim"), label_style=style)


def _print_confusion(page: TerminalPage, rows: list[ConfusionRow]) -> None:
    """Only intents that drew strays get a column. Those that do not fit go in further blocks."""
    page.heading("Confusion")
    columns = paraphrases.stray_columns(rows)
    legend = ", or the intent of that number" if columns else ""
    page.paragraph(
        (f"How many of each intent's wordings reached it, none{legend}.", "dim"), indent=INDENT
    )
    room = page.room + LABEL_WIDTH
    digits = len(str(len(rows)))
    width = min(max(cell_len(inert(row.intent)) for row in rows), LONGEST_NAME, room // 3)
    cell = 1 + max(2, digits, *(len(str(n)) for row in rows for n in row.strays.values()))
    free, is_first = room - digits - 1 - width, True
    while is_first or columns:
        fit = max(1, (free - 18 * is_first) // cell)
        block, columns = columns[:fit], columns[fit:]
        totals = "".join(f"{name:>6}" for name in ("said", "own", "none") if is_first)
        numbers = "".join(f"{number:>{cell}}" for number in block)
        page.gap()
        page.line((" " * (digits + 1 + width) + totals + numbers, "dim"))
        for row in rows:
            if is_first or not row.strays.keys().isdisjoint(block):
                name = (f"{row.number:>{digits}} ", "dim"), _fitted(row.intent, width)
                page.line(*name, *_totals(row) * is_first, *_strays(row, block, cell))
        is_first = False


def _totals(row: ConfusionRow) -> list[Piece]:
    return [_cell(row.tested, 6, ""), _cell(row.own, 6, "green"), _cell(row.none, 6, "yellow")]


def _strays(row: ConfusionRow, block: Sequence[int], width: int) -> list[Piece]:
    return [_cell(row.strays.get(number, 0), width, "bold red") for number in block]


def _cell(count: int, width: int, style: str) -> Piece:
    return f"{count or '.':>{width}}", style if count else "dim"


def _fitted(name: str, width: int) -> str:
    name = inert(name)
    if cell_len(name) > width:
        name = name.removesuffix("Intent")
    fits = cell_len(name) <= width
    return set_cell_size(name, width) if fits else f"{set_cell_size(name, width - 1)}~"


def _print_overlaps(page: TerminalPage, test: ParaphraseTest) -> None:
    page.heading("Overlapping intents")
    shown = page.first(test.overlaps, OVERLAPS_SHOWN)
    for overlap in shown:
        strays = f", {counted(overlap.strays, 'wording')} crossed" if overlap.strays else ""
        page.paragraph((" and ".join(overlap.intents), "bold"), strays, indent=INDENT)
        samples = " and ".join(f'"{sample}"' for sample in overlap.samples)
        page.paragraph(samples, (f" are {overlap.likeness:.2f} alike", "dim"), indent=INDENT * 2)
    page.more(len(test.overlaps) - len(shown))


def _print_repair(page: TerminalPage, repair: Repair) -> None:
    page.heading("Repair")
    for line in repair.diff.split("\n") if repair.diff else ():
        page.verbatim((page.shortened(line, DIFF_LINE_LIMIT), _DIFF_STYLES.get(line[:1], "")))
    for label, text in paraphrases.repair_facts(repair):
        page.row(label, text)
        if label == "Added" and len(repair.added) > 2 * repair.before:
            page.row("", (_MORE_THAN_NEEDED, "dim"))
        for refused in repair.refused if page.verbose and label == "Refused" else ():
            page.row("", f'"{refused.sample}"', (f" for {refused.intent}: {refused.reason}", "dim"))
