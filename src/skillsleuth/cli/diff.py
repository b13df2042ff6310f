"""`skillsleuth diff`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, write_whole
from skillsleuth.cli.report import refuse_to_overwrite
from skillsleuth.reports.formats import Format
from skillsleuth.workflows.outputs.overwriting import Inputs

if TYPE_CHECKING:
    from skillsleuth.model.difference import Comparison

_FORMATS = (Format.TEXT, Format.JSON, Format.MARKDOWN, Format.CSV)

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
        metavar="AFTER",
        help="The later run, named in the same way.",
        show_default="the latest run",
    ),
]
DiffFormat = Annotated[
    Literal["text", "json", "markdown", "csv"] | None,
    typer.Option(
        "--format",
        help="The result's format.",
        show_default="by --output's ending, or text",
        rich_help_panel=shared.RESULTS,
    ),
]
FailOnNew = Annotated[
    FailOn,
    typer.Option(
        "--fail-on",
        help="Exit with status 1 for a new finding this severe or worse.",
        rich_help_panel=shared.RESULTS,
    ),
]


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
    from skillsleuth.reports.diff_terminal import write_text
    from skillsleuth.workflows.results.diff import compared, split_run

    sides = [split_run(name, db)[0] for name in (before, after) if name]
    refuse_to_overwrite(db, output, Inputs(databases=sides))
    chosen = Format(diff_format) if diff_format else _format_of(output)
    write = {
        Format.TEXT: partial(write_text, like=None if output else Console(), verbose=verbose),
        Format.JSON: partial(writers.write_json),
        Format.MARKDOWN: partial(writers.write_markdown),
        Format.CSV: partial(writers.write_csv),
    }[chosen]
    with compared(db, before, after) as comparison:
        write_whole(partial(write, comparison), output, for_terminal=chosen is Format.TEXT)
    raise typer.Exit(_exit_status(comparison, fail_on))


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    named = next((each for each in Format if each.suffix == suffix), Format.TEXT)
    if named not in _FORMATS:
        endings = ", ".join(each.suffix for each in _FORMATS)
        raise typer.BadParameter(f"a diff is written as one of {endings}", param_hint="--output")
    return named


def _exit_status(comparison: "Comparison", fail_on: FailOn) -> ExitStatus:

    if fail_on.is_reached_by(comparison.totals.regressions):
        return ExitStatus.FINDINGS
    is_whole = comparison.after.run.finished_at and not comparison.totals.broke
    return ExitStatus.CLEAN if is_whole else ExitStatus.INCOMPLETE
