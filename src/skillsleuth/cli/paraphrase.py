"""`skillsleuth paraphrase`: which other wordings of its samples a skill misunderstands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from skillsleuth.cli import audit_flags
from skillsleuth.cli import options as shared
from skillsleuth.cli import paraphrase_flags as flags
from skillsleuth.cli.flag_groups import Flags, option, with_flags
from skillsleuth.cli.output import write_whole
from skillsleuth.cli.paraphrase_chat import Questions, ask_questions
from skillsleuth.cli.progress import show_progress
from skillsleuth.cli.report import Display
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.outputs.overwriting import Inputs, subject_named
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions


def _option(name: str, text: str, panel: str = "Testing", **more: Any) -> Any:
    return option(panel, name, text, **more)


def _file(name: str, text: str, panel: str = "Testing", **more: Any) -> Any:
    return _option(name, text, panel, metavar="FILE", readable=False, **more)


Subject = Annotated[
    Path,
    typer.Argument(
        metavar="SKILL_OR_MODEL",
        help="A skill's folder or an interaction model; with --questions, also a chatbot's name.",
    ),
]
Seeds = Annotated[
    int, _option("--max-seeds", "The most samples of an intent to paraphrase.", metavar="N", min=1)
]
Intents = Annotated[
    list[str] | None, _option("--intent", "Only this intent. Repeatable.", metavar="NAME")
]
Annotations = Annotated[
    Path | None, _file("--annotations", "Test this annotation set instead: Amazon's JSON or CSV.")
]
Encoding = Annotated[str, shared.encoding_option("Testing", "--annotations or --questions")]
Export = Annotated[
    Path | None,
    _file("--export-annotations", "Save the wordings as an annotation set: .json or .csv."),
]
Fix = Annotated[
    bool, _option("--fix", "Write a repaired copy of the model, and show the diff.", "Repair")
]
Fewest = Annotated[
    bool, _option("--fewest", "Repair only what fails, and not what barely passes.", "Repair")
]
FixOutput = Annotated[
    Path | None,
    _file(
        "--fix-output",
        "Where to write it.",
        "Repair",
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
    report_format: shared.FormatOption = None,
    output: shared.OutputOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    fail_on: shared.FailOnOption = shared.FailOn.WARNING,
    verbose: shared.VerboseOption = False,
) -> None:
    """Find the wordings that a skill or chatbot misunderstands, and repair the model."""
    places = [subject_named(subject), ("the questions", questions)]
    display = Display.chosen(
        db, report_format, output, verbose, fail_on, Inputs(places, options=reach)
    )
    if questions:
        _refuse(
            "tests a model, and cannot go with --questions",
            fix=fix or fewest or fix_output,
            intent=intent,
            resolver=resolver != "local",
            annotations=annotations,
            export_annotations=export_annotations,
        )
        ask_questions(subject, questions, encoding, reach, phrasing, db, display)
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
        output=output,
        disable=reach.disable,
        baseline=reach.baseline,
    )
    outcomes = []
    try:
        with show_progress() as listener:
            for outcome in run_paraphrase(subject, options, db, _write, listener):
                outcomes.append(outcome)  # kept if storing it fails
    except (Exception, KeyboardInterrupt):
        if outcomes:
            display.show(fresh_export(outcomes[0], db))
        raise
    display.show_and_exit(fresh_export(outcomes[0], db))


def _refuse(because: str, **given: object) -> None:
    for name, value in given.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} {because}")


def _write(path: Path, content: bytes) -> None:
    write_whole(lambda out: out.write(content), path)
