"""`skillsleuth diff`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, write_whole
from skillsleuth.cli.report import format_by_ending, refuse_to_overwrite
from skillsleuth.reports.formats import Format
from skillsleuth.workflows.outputs.overwriting import Inputs

Before = Annotated[
    str,
    typer.Argument(
        metavar="BEFORE",
        help="A run's number, a database, or both: old.db#3.",
        show_default="the run before the latest",
    ),
]
After = Annotated[
    str,
    typer.Argument(
        metavar="AFTER", help="The later run, named in the same way.", show_default="the latest run"
    ),
]
DiffFormat = Annotated[
    Literal["text", "json", "markdown", "csv"] | None,
    shared.format_option("The result's format.", show_default=shared.BY_ENDING),
]
FailOnNew = Annotated[FailOn, shared.fail_on_option("a new finding")]


def diff(
    before: Before = "",
    after: After = "",
    db: shared.DbOption = shared.DEFAULT_DB,
    diff_format: DiffFormat = None,
    output: shared.OutputOption = None,
    fail_on: FailOnNew = FailOn.WARNING,
    verbose: shared.VerboseOption = False,
) -> None:
    """Compare two runs: new findings, fixed ones, and changed behaviour."""
    from rich.console import Console

    from skillsleuth.reports import diff as writers
    from skillsleuth.reports.terminal.diff import write_text
    from skillsleuth.workflows.results.diff import compared, split_run

    sides = [split_run(name, db)[0] for name in (before, after) if name]
    refuse_to_overwrite(db, output, Inputs(databases=sides))
    formats: dict[Format, Callable[..., None]] = {
        Format.TEXT: partial(write_text, like=None if output else Console(), verbose=verbose),
        Format.JSON: writers.write_json,
        Format.MARKDOWN: writers.write_markdown,
        Format.CSV: writers.write_csv,
    }
    chosen = Format(diff_format or format_by_ending(output))
    if chosen not in formats:
        endings = ", ".join(each.suffix for each in formats)
        raise typer.BadParameter(f"a diff is written as one of {endings}", param_hint="--output")
    with compared(db, before, after) as comparison:
        write = partial(formats[chosen], comparison)
        write_whole(write, output, for_terminal=chosen is Format.TEXT)
    if fail_on.is_reached_by(comparison.totals.regressions):
        raise typer.Exit(ExitStatus.FINDINGS)
    if comparison.totals.broke or not comparison.after.run.finished_at:
        raise typer.Exit(ExitStatus.INCOMPLETE)
