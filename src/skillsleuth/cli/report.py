"""`skillsleuth report`."""

from dataclasses import replace
from typing import Annotated

from skillsleuth.cli import options as shared
from skillsleuth.cli.coverage_gate import MinCoverage
from skillsleuth.cli.display import DISPLAY_FLAGS, Display, print_run
from skillsleuth.cli.flag_groups import Flags, option, with_flags
from skillsleuth.cli.output import write_result
from skillsleuth.model.filter import Filter
from skillsleuth.workflows.outputs.overwriting import Inputs, sources_of_run

Schema = Annotated[
    bool, option(shared.RESULTS, "--schema", "Print the JSON report's schema instead.")
]


@with_flags
def report(
    *,
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    display: Annotated[Display, DISPLAY_FLAGS],
    chosen: Annotated[Filter, Flags(shared.FILTERS)],
    min_coverage: MinCoverage = None,
    pseudonymise: shared.PseudonymiseOption = False,
    schema: Schema = False,
) -> None:
    """Show or export the results of an earlier run."""
    from skillsleuth.reports.json_report import json_schema
    from skillsleuth.workflows.results.export import stored_run

    display.check(Inputs(far=() if schema else sources_of_run(db, run)))
    if schema:
        write_result(json_schema(), display.output)
        return
    with stored_run(db, replace(chosen, run=run), pseudonymise) as export:
        print_run(export)
        display.show_and_exit(export, min_coverage)
