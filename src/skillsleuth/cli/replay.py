"""`skillsleuth replay`: is this finding still there?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.display import refuse_to_overwrite
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.output import ExitStatus, write_result
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.formats import DialogueFormat
from skillsleuth.reports.inert import inert
from skillsleuth.workflows.outputs.overwriting import Inputs, subject_named

if TYPE_CHECKING:
    from skillsleuth.workflows.replay.records import Replay, StoredFinding

Fingerprint = Annotated[
    str, typer.Argument(metavar="FINGERPRINT", help="From a report. Its start will do.")
]
Folder = Annotated[
    Path | None,
    typer.Argument(metavar="SKILL", help="The skill's folder.", show_default="the audit's"),
]
_GIVEN = Flags(
    flags.REACHING,
    flags.NETWORK,
    without=("via", "timeout", "pace", "driver", "stage", "api", "model"),
)
Script = Annotated[
    DialogueFormat | None,
    typer.Option("--export", help="Run nothing, but write the dialogue as that tool's script."),
]


@with_flags
def replay(
    fingerprint: Fingerprint,
    skill: Folder = None,
    *,
    given: Annotated[AuditOptions, _GIVEN],
    export: Script = None,
    run: shared.RunOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    output: shared.OutputOption = None,
) -> None:
    """Say a finding's words again: it is fixed (0), still there (1) or could not run (3).

    The audit's own flags are used again, except for secrets, and except in someone else's run.
    """
    from skillsleuth.reports.dialogues import dialogue_script
    from skillsleuth.workflows.replay import run as workflow
    from skillsleuth.workflows.replay.records import Overrides, ReplayStatus
    from skillsleuth.workflows.results.origins import stored_options

    occurrences = workflow.look_up(db, fingerprint, run)
    stored = occurrences[0]
    places = [subject_named(Path(each)) for each in (skill, stored.origin.folder) if each]
    refuse_to_overwrite(db, output, Inputs(places, options=stored_options(stored.origin, given)))
    if export:
        script = dialogue_script(export, stored.report.recording.skill, stored.finding)
        write_result(script, output, utf8=True)
        if scenario := stored.finding.scenario.describe():
            print(f"Run it with {scenario}: the script cannot set that up.", file=sys.stderr)
        return
    with show_progress() as listener:
        result = workflow.replay(occurrences, Overrides(skill, given), listener)
    write_result("".join(f"{inert(line)}\n" for line in _lines(stored, result)), output)
    statuses = {
        ReplayStatus.FIXED: ExitStatus.CLEAN,
        ReplayStatus.STILL_THERE: ExitStatus.FINDINGS,
        ReplayStatus.COULD_NOT_RUN: ExitStatus.INCOMPLETE,
    }
    raise typer.Exit(statuses[result.outcome])


def _lines(stored: "StoredFinding", result: "Replay") -> Iterator[str]:
    from skillsleuth.reports.phrases import answer, outcome

    finding, skill = stored.finding, stored.report.recording.skill
    yield f"{finding.rule}  [{finding.fingerprint}]  in {skill.name or skill.id}, run {stored.run}"
    yield from (f"  {finding.message}", "")
    if scenario := result.scenario.describe():
        yield f"  With {scenario}:"
    for turn in result.turns:
        yield from (f"  > {turn.said}", f"    {answer(turn)}")
    if result.turns:
        yield from (f"    {outcome(result.turns[-1])}", "")
    reason = result.reason
    yield f"{result.outcome.capitalize()}{f': {reason}' if reason else '.'}"
