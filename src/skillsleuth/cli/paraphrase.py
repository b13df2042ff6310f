"""`skillsleuth paraphrase`: which other wordings of its samples a skill misunderstands."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from skillsleuth.cli import audit_flags
from skillsleuth.cli import options as shared
from skillsleuth.cli import paraphrase_flags as flags
from skillsleuth.cli.display import DISPLAY_FLAGS, Display
from skillsleuth.cli.flag_groups import Flags, option, with_flags
from skillsleuth.cli.output import write_whole
from skillsleuth.cli.paraphrase_chat import Questions, ask_questions
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.outputs.overwriting import Inputs, subject_named
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions

_TESTING, _REPAIR = "Testing", "Repair"
_file = partial(option, metavar="FILE", readable=False)

Subject = Annotated[
    Path,
    typer.Argument(
        metavar="SKILL_OR_MODEL",
        help="A skill's folder or an interaction model; with --questions, also a chatbot's name.",
    ),
]
Seeds = Annotated[
    int, option(_TESTING, "--max-seeds", "The most samples of an intent to paraphrase.", "N", min=1)
]
Intents = Annotated[
    list[str] | None, option(_TESTING, "--intent", "Only this intent. Repeatable.", "NAME")
]
Annotations = Annotated[
    Path | None,
    _file(_TESTING, "--annotations", "Test this annotation set instead: Amazon's JSON or CSV."),
]
Encoding = Annotated[str, shared.encoding_option(_TESTING, "--annotations or --questions")]
Export = Annotated[
    Path | None,
    _file(
        _TESTING, "--export-annotations", "Save the wordings as an annotation set: .json or .csv."
    ),
]
Fix = Annotated[
    bool, option(_REPAIR, "--fix", "Write a repaired copy of the model, and show the diff.")
]
Fewest = Annotated[
    bool, option(_REPAIR, "--fewest", "Repair only what fails, and not what barely passes.")
]
FixOutput = Annotated[
    Path | None,
    _file(
        _REPAIR,
        "--fix-output",
        "Where to write it.",
        show_default="en-US.fixed.json, numbered if that is taken",
    ),
]
_REACH = Flags(
    {"locale": audit_flags.OneLocale},
    audit_flags.REACHING,
    audit_flags.NETWORK,
    audit_flags.SUPPRESSING,
    {"seed": flags.PHRASING["seed"]},
)


@with_flags
def paraphrase(
    subject: Subject,
    *,
    seeds: Seeds = 3,
    intent: Intents = None,
    annotations: Annotations = None,
    encoding: Encoding = "",
    export_annotations: Export = None,
    fix: Fix = False,
    fewest: Fewest = False,
    fix_output: FixOutput = None,
    phrasing: Annotated[PhrasingOptions, Flags(flags.PHRASING)],
    questions: Questions = None,
    reach: Annotated[AuditOptions, _REACH],
    resolver: shared.ResolverOption = "local",
    display: Annotated[Display, DISPLAY_FLAGS],
) -> None:
    """Find the wordings that a skill or chatbot misunderstands, and repair the model."""
    places = [subject_named(subject), ("the questions", questions)]
    display.check(Inputs(places, options=reach))
    if questions:
        _refuse(
            "tests a model, and cannot go with --questions",
            fix=fix or fewest or fix_output,
            intent=intent,
            resolver=resolver != "local",
            annotations=annotations,
            export_annotations=export_annotations,
        )
        ask_questions(subject, questions, encoding, reach, phrasing, display)
    _refuse(
        "needs --questions FILE",
        via=reach.via != "local",
        api=reach.api,
        handler=reach.handler,
        model=reach.model,
    )

    from skillsleuth.transports.resolvers import ResolverOptions
    from skillsleuth.workflows.paraphrase.run import ParaphraseOptions, fresh_export, run_paraphrase

    options = ParaphraseOptions(
        phrasing=phrasing,
        resolver=resolver,
        smapi=ResolverOptions(reach.offline, reach.skill_id, reach.stage, reach.url),
        locale=reach.locale,
        seeds=seeds,
        intents=intent or (),
        annotations=annotations,
        encoding=encoding,
        export_annotations=export_annotations,
        fix=fix,
        fewest=fewest,
        fix_output=fix_output,
        output=display.output,
        disable=reach.disable,
        baseline=reach.baseline,
    )
    outcomes = []
    try:
        with show_progress() as listener:
            for outcome in run_paraphrase(subject, options, display.db, _write, listener):
                outcomes.append(outcome)  # kept if storing it fails
    except (Exception, KeyboardInterrupt):
        if outcomes:
            display.show(fresh_export(outcomes[0], display.db))
        raise
    display.show_and_exit(fresh_export(outcomes[0], display.db))


def _refuse(because: str, **given: object) -> None:
    for name, value in given.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} {because}")


def _write(path: Path, content: bytes) -> None:
    write_whole(lambda out: out.write(content), path)
