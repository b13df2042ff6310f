"""`skillsleuth diff`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.display import Display
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus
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
    from skillsleuth.reports import diff as writers
    from skillsleuth.reports.terminal.diff import write_text
    from skillsleuth.workflows.results.diff import compared, split_run

    sides = [split_run(name, db)[0] for name in (before, after) if name]
    display = Display(Format(diff_format) if diff_format else None, output, db)
    display.check(Inputs(databases=sides))
    formats: dict[Format, Callable[..., None]] = {
        Format.TEXT: partial(write_text, like=display.terminal, verbose=verbose),
        Format.JSON: writers.write_json,
        Format.MARKDOWN: writers.write_markdown,
        Format.CSV: writers.write_csv,
    }
    if display.format not in formats:
        endings = ", ".join(each.suffix for each in formats)
        raise typer.BadParameter(f"a diff is written as one of {endings}", param_hint="--output")
    with compared(db, before, after) as comparison:
        display.write(partial(formats[display.format], comparison))
    if fail_on.is_reached_by(comparison.totals.regressions):
        raise typer.Exit(ExitStatus.FINDINGS)
    if comparison.totals.broke or not comparison.after.run.finished_at:
        raise typer.Exit(ExitStatus.INCOMPLETE)
