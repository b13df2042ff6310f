"""`skillsleuth report`, and how every command that has results shows them and exits."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, NoReturn

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Flags, option, with_flags
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, write_result, write_whole
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.reports.formats import Format
from skillsleuth.reports.inert import inert
from skillsleuth.workflows.outputs.overwriting import Inputs, check_outputs, sources_of_run

if TYPE_CHECKING:
    from skillsleuth.reports.export import Export

Schema = Annotated[
    bool, option(shared.RESULTS, "--schema", "Print the JSON report's schema instead.")
]


@with_flags
def report(
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    report_format: shared.FormatOption = None,
    output: shared.OutputOption = None,
    fail_on: shared.FailOnOption = FailOn.WARNING,
    verbose: shared.VerboseOption = False,
    *,
    chosen: Annotated[Filter, Flags(shared.FILTERS)],
    pseudonymise: shared.PseudonymiseOption = False,
    schema: Schema = False,
) -> None:
    """Show or export the results of an earlier run."""
    from skillsleuth.reports.json_report import json_schema
    from skillsleuth.workflows.results.export import stored_run

    inputs = Inputs(far=() if schema else sources_of_run(db, run))
    display = Display.chosen(db, report_format, output, verbose, fail_on, inputs)
    if schema:
        write_result(json_schema(), output)
        return
    with stored_run(db, replace(chosen, run=run), pseudonymise) as export:
        print_run(export)
        display.show_and_exit(export)


def format_by_ending(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    return next((each for each in Format if each.suffix == suffix), Format.TEXT)


def refuse_to_overwrite(db: str, output: Path | None, inputs: Inputs) -> None:
    check_outputs({"--output": output}, replace(inputs, databases=(db, *inputs.databases)))


def print_run(export: "Export") -> None:
    """Say which run was picked: the latest with results may be older than the user thinks."""
    if run := export.citation.run:
        started = f"{run.started_at:%Y-%m-%d %H:%M} UTC"
        line = f"Run {run.id}: {run.command}, {started}, SkillSleuth {run.product_version}"
        if run.unfinished:
            line += f"; {run.unfinished}"
        print(inert(line), file=sys.stderr)


@dataclass(frozen=True, slots=True)
class Display:
    format: Format
    output: Path | None
    verbose: bool
    fail_on: FailOn

    @classmethod
    def chosen(
        cls,
        db: str,
        named: Format | None,
        output: Path | None,
        verbose: bool,
        fail_on: FailOn,
        inputs: Inputs,
    ) -> "Display":
        """Call it before the work begins, so that a mistake costs nothing."""
        refuse_to_overwrite(db, output, inputs)
        report_format = named or format_by_ending(output)
        if report_format is Format.XLSX and output is None and sys.stdout.isatty():
            raise typer.BadParameter("xlsx needs --output FILE", param_hint="--format")
        return cls(report_format, output, verbose, fail_on)

    def show(self, export: "Export") -> None:
        from skillsleuth.reports.writers import write

        if self.format is Format.TEXT:
            write_whole(partial(self._write_text, export), self.output, for_terminal=True)
        else:
            write_whole(partial(write, self.format, export), self.output)

    def show_and_exit(self, export: "Export") -> NoReturn:
        """The status is worked out as the reports go by, for runs too large to read twice."""
        from skillsleuth.reports.export import LazyReports

        statuses = {ExitStatus.INCOMPLETE if export.citation.shortfall else ExitStatus.CLEAN}

        def watched() -> Iterator[SkillReport]:
            for result in export.reports:
                statuses.add(exit_status([result], self.fail_on))
                yield result

        self.show(replace(export, reports=LazyReports(watched)))
        raise typer.Exit(ExitStatus.FINDINGS if ExitStatus.FINDINGS in statuses else max(statuses))

    def _write_text(self, export: "Export", out: BinaryIO) -> None:
        from rich.console import Console

        from skillsleuth.reports.terminal.audit import write_text

        write_text(export, out, like=None if self.output else Console(), verbose=self.verbose)


def exit_status(reports: Iterable[SkillReport], fail_on: FailOn) -> ExitStatus:
    status = ExitStatus.CLEAN
    for result in reports:
        if fail_on.is_reached_by(finding.severity for finding in result.verdict.findings):
            return ExitStatus.FINDINGS
        if result.recording.status is not Status.COMPLETE:
            status = ExitStatus.INCOMPLETE
    return status
