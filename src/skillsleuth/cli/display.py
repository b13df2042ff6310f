"""How every command that has results shows them, and the status with which it ends."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NoReturn

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.coverage_gate import coverage_statuses
from skillsleuth.cli.flag_groups import Flags
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, write_whole
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.reports.export import Export, LazyReports
from skillsleuth.reports.formats import Format
from skillsleuth.reports.inert import inert
from skillsleuth.reports.writers import write
from skillsleuth.workflows.outputs.overwriting import Inputs, check_outputs

if TYPE_CHECKING:
    from rich.console import Console


def refuse_to_overwrite(db: str, output: Path | None, inputs: Inputs) -> None:
    check_outputs({"--output": output}, replace(inputs, databases=(db, *inputs.databases)))


def print_run(export: Export) -> None:
    """Say which run was picked: the latest with results may be older than the user thinks."""
    if run := export.citation.run:
        started = f"{run.started_at:%Y-%m-%d %H:%M} UTC"
        line = f"Run {run.id}: {run.command}, {started}, SkillSleuth {run.product_version}"
        if run.unfinished:
            line += f"; {run.unfinished}"
        print(inert(line), file=sys.stderr)


@dataclass(frozen=True, slots=True)
class Display:
    """Where a command's results go. Each field is a flag."""

    report_format: Format | None = None
    output: Path | None = None
    db: str = shared.DEFAULT_DB
    fail_on: FailOn = FailOn.WARNING
    verbose: bool = False

    @property
    def format(self) -> Format:
        suffix = self.output.suffix.lower() if self.output else ""
        suffix = ".info" if suffix == ".lcov" else suffix
        by_ending = next((each for each in Format if each.suffix == suffix), Format.TEXT)
        return self.report_format or by_ending

    @property
    def terminal(self) -> "Console | None":
        """Whose width and colours a text takes. One for a file is plain."""
        from rich.console import Console

        return None if self.output else Console()

    def check(self, inputs: Inputs) -> None:
        """Call it before the work begins, so that a mistake costs nothing."""
        refuse_to_overwrite(self.db, self.output, inputs)
        if self.format is Format.XLSX and self.output is None and sys.stdout.isatty():
            raise typer.BadParameter("xlsx needs --output FILE", param_hint="--format")

    def write(self, writer: Callable[[BinaryIO], object]) -> None:
        write_whole(writer, self.output, for_terminal=self.format is Format.TEXT)

    def show(self, export: Export) -> None:
        if self.format is Format.TEXT:
            from skillsleuth.reports.terminal.audit import write_text

            self.write(partial(write_text, export, like=self.terminal, verbose=self.verbose))
        else:
            self.write(partial(write, self.format, export))

    def show_and_exit(self, export: Export, min_coverage: float | None = None) -> NoReturn:
        """The status is worked out as the reports go by, for runs too large to read twice."""
        statuses = {ExitStatus.INCOMPLETE if export.citation.shortfall else ExitStatus.CLEAN}

        def watched() -> Iterator[SkillReport]:
            for result in export.reports:
                statuses.add(exit_status([result], self.fail_on))
                yield result

        self.show(replace(export, reports=LazyReports(watched)))
        if min_coverage is not None or self.format is Format.LCOV:  # an empty file is no result
            statuses |= coverage_statuses(export.reports, min_coverage or 0)
        raise typer.Exit(ExitStatus.FINDINGS if ExitStatus.FINDINGS in statuses else max(statuses))


DISPLAY_FLAGS = Flags(
    {
        "report_format": shared.FormatOption,
        "output": shared.OutputOption,
        "db": shared.DbOption,
        "fail_on": shared.FailOnOption,
        "verbose": shared.VerboseOption,
    }
)


def exit_status(reports: Iterable[SkillReport], fail_on: FailOn) -> ExitStatus:
    status = ExitStatus.CLEAN
    for result in reports:
        if fail_on.is_reached_by(finding.severity for finding in result.verdict.findings):
            return ExitStatus.FINDINGS
        if result.recording.status is not Status.COMPLETE:
            status = ExitStatus.INCOMPLETE
    return status
