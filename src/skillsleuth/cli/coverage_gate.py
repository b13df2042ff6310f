"""`--min-coverage`: failing a run that reached too little of a skill's code."""

from collections.abc import Iterable
from typing import Annotated

from skillsleuth.cli.flag_groups import option
from skillsleuth.cli.options import RESULTS
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.model.finding import SkillReport

MinCoverage = Annotated[
    float | None,
    option(
        RESULTS,
        "--min-coverage",
        "Exit with status 1 if less of the skill's code was reached.",
        "PERCENT",
        min=0,
        max=100,
    ),
]


def coverage_statuses(reports: Iterable[SkillReport], least: float) -> set[ExitStatus]:
    """A skill's locales count together. Lines that were not measured never pass."""
    from skillsleuth.reports.code_lines import lines_reached
    from skillsleuth.reports.locales import by_skill

    statuses = set()
    for locales in by_skill(reports):
        skill, code = locales.main.recording.skill, locales.code
        if code is None:
            print_error(f"{skill.name or skill.id}: no line coverage was measured")
            statuses.add(ExitStatus.INCOMPLETE)
        elif not 100 * code.reached >= least * code.lines:
            print_error(f"{skill.name or skill.id}: {lines_reached(code)}, below {least:g}%")
            statuses.add(ExitStatus.FINDINGS)
    return statuses
