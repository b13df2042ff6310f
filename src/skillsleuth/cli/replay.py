"""`skillsleuth replay`: is this finding still there?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.output import ExitStatus, write_result
from skillsleuth.cli.progress import show_progress
from skillsleuth.cli.report import refuse_to_overwrite
from skillsleuth.reports.formats import DialogueFormat
from skillsleuth.reports.inert import inert

if TYPE_CHECKING:
    from skillsleuth.workflows.replay import Replay, Sighting

Fingerprint = Annotated[
    str, typer.Argument(metavar="FINGERPRINT", help="From a report. Its start will do.")
]
Folder = Annotated[
    Path | None,
    typer.Argument(metavar="SKILL", help="The skill's folder.", show_default="the audit's"),
]
Env = Annotated[
    list[str] | None,
    typer.Option(
        "--env", metavar="NAME=VALUE", help="Give the audit's variables again. Repeatable."
    ),
]
Url = Annotated[
    str,
    typer.Option("--url", metavar="URL", help="The skill's address.", show_default="the audit's"),
]
Script = Annotated[
    DialogueFormat | None,
    typer.Option("--export", help="Run nothing, but write the dialogue as that tool's script."),
]


def replay(
    fingerprint: Fingerprint,
    skill: Folder = None,
    env: Env = None,
    url: Url = "",
    offline: shared.OfflineOption = False,
    export: Script = None,
    run: shared.RunOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    output: shared.OutputOption = None,
) -> None:
    """Say a finding's words again: it is fixed (0), still there (1) or could not run (3)."""
    from skillsleuth.reports.dialogues import dialogue_script
    from skillsleuth.workflows import replay as workflow

    refuse_to_overwrite(db, output)
    seen = workflow.look_up(db, fingerprint, run)
    if export:
        script = dialogue_script(export, seen.report.recording.skill, seen.finding)
        write_result(script, output, utf8=True)
        if scenario := seen.finding.scenario.describe():
            print(f"Run it with {scenario}: the script cannot set that up.", file=sys.stderr)
        return
    overrides = workflow.Overrides(skill, shared.variables(env), url, offline)
    with show_progress() as listener:
        result = workflow.replay(seen, overrides, listener)
    write_result("".join(f"{inert(line)}\n" for line in _lines(seen, result)), output)
    statuses = {
        workflow.Outcome.FIXED: ExitStatus.CLEAN,
        workflow.Outcome.STILL_THERE: ExitStatus.FINDINGS,
        workflow.Outcome.COULD_NOT_RUN: ExitStatus.INCOMPLETE,
    }
    raise typer.Exit(statuses[result.outcome])


def _lines(seen: "Sighting", result: "Replay") -> Iterator[str]:
    from skillsleuth.reports.wording import answer, outcome

    finding, skill = seen.finding, seen.report.recording.skill
    yield f"{finding.rule}  [{finding.fingerprint}]  in {skill.name or skill.id}, run {seen.run}"
    yield from (f"  {finding.message}", "")
    if scenario := finding.scenario.describe():
        yield f"  With {scenario}:"
    for turn in result.turns:
        yield from (f"  > {turn.said}", f"    {answer(turn)}")
    if result.turns:
        yield from (f"    {outcome(result.turns[-1])}", "")
    reason = result.finding.message if result.finding else result.reason
    yield f"{result.outcome.capitalize()}{f': {reason}' if reason else '.'}"
