"""`skillsleuth recheck`: today's rules on a stored run."""

import sys
from typing import Annotated

from skillsleuth.cli import options as shared
from skillsleuth.cli.display import DISPLAY_FLAGS, Display, print_run
from skillsleuth.cli.flag_groups import with_flags
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.filter import Filter
from skillsleuth.workflows.outputs.overwriting import Inputs, sources_of_run


@with_flags
def recheck(
    *,
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    display: Annotated[Display, DISPLAY_FLAGS],
    disable: shared.DisableOption = None,
    baseline: shared.BaselineOption = None,
    detectors: shared.DetectorsOption = None,
    toxicity: shared.ToxicityOption = None,
    offline: shared.OfflineOption = False,
) -> None:
    """Judge a stored run again with today's rules, without running its skills."""
    from skillsleuth.workflows.results.export import stored_export
    from skillsleuth.workflows.results.recheck import recheck as judge_again

    display.check(Inputs([("the baseline", baseline)], far=sources_of_run(db, run)))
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
