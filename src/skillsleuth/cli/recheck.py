"""`skillsleuth recheck`: today's rules on a stored run."""

import sys

from skillsleuth.cli.options import (
    DEFAULT_DB,
    BaselineOption,
    DbOption,
    DetectorsOption,
    DisableOption,
    FailOn,
    FailOnOption,
    FormatOption,
    OfflineOption,
    OutputOption,
    RunOption,
    ToxicityOption,
    VerboseOption,
)
from skillsleuth.cli.progress import show_progress
from skillsleuth.cli.report import Display, print_run
from skillsleuth.workflows.outputs.overwriting import Inputs, sources_of_run


def recheck(
    db: DbOption = DEFAULT_DB,
    run: RunOption = None,
    report_format: FormatOption = None,
    output: OutputOption = None,
    fail_on: FailOnOption = FailOn.WARNING,
    verbose: VerboseOption = False,
    disable: DisableOption = None,
    baseline: BaselineOption = None,
    detectors: DetectorsOption = None,
    toxicity: ToxicityOption = None,
    offline: OfflineOption = False,
) -> None:
    """Judge a stored run again with today's rules, without running its skills."""
    from skillsleuth.model.filter import Filter
    from skillsleuth.workflows.results.export import stored_export
    from skillsleuth.workflows.results.recheck import recheck as judge_again

    inputs = Inputs([("the baseline", baseline)], far=sources_of_run(db, run))
    display = Display.chosen(db, report_format, output, verbose, fail_on, inputs)
    with show_progress() as listener:
        result = judge_again(
            db,
            run,
            disable=disable or (),
            baseline=baseline,
            detectors=detectors,
            toxicity=toxicity,
            offline=offline,
            listener=listener,
        )
    with stored_export(db, Filter(result.run)) as export:
        print_run(export)
        print(f"Since it was last judged: {result.new} new, {result.gone} gone", file=sys.stderr)
        display.show_and_exit(export)
