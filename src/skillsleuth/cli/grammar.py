"""`skillsleuth grammar`: the smallest test set for a grammar or an interaction model."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Flags, option, panel_flags, with_flags
from skillsleuth.cli.options import FailOn
from skillsleuth.cli.output import ExitStatus, write_result
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Severity
from skillsleuth.model.grammar import (
    CoverMethod,
    CoverOptions,
    GrammarCover,
    GrammarFormat,
    GrammarRun,
)
from skillsleuth.transports.resolvers import ResolverOptions
from skillsleuth.workflows.outputs.overwriting import Inputs, check_outputs, code_named

_COVER = "The test set"
_cover = panel_flags(_COVER)

File = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="BNF, JSGF, SRGS (ABNF or XML), or an Alexa interaction model."
    ),
]
Start = Annotated[
    list[str] | None,
    option(
        _COVER,
        "--start",
        "Start at this rule or intent, not the root or the public rules. Repeatable.",
        "RULE",
    ),
]
_COVERING = {
    "method": _cover(
        CoverMethod, "--method", "An integer program, or Lewis's bottom-up procedure."
    ),
    "top": _cover(
        int | None, "--top", "Cover only the N heaviest or first of each list.", "N", min=1
    ),
    "share": _cover(
        float | None, "--share", "Cover only a random share of each list over 20 long.", "PERCENT"
    ),
    "at_least": _cover(int, "--at-least", "Pad the set to N sentences.", "N", min=0, max=100_000),
    "seed": Annotated[int, shared.seed_option(_COVER)],
    "seconds": _cover(float, "--max-seconds", "How long the solver may search.", "SECONDS", min=0),
}
Run = Annotated[
    str | None,
    typer.Option(
        metavar="local|smapi|FILE.py:NAME",
        help="Send the set to the local resolver, to Alexa's, or to your function or Resolver.",
    ),
]
ResultFormat = Annotated[GrammarFormat, shared.format_option("The result's format.")]
Output = Annotated[
    Path | None,
    shared.output_option("Write the result here, not to standard output. For botium, a folder."),
]


@with_flags
def grammar(
    file: File,
    start: Start = None,
    *,
    options: Annotated[CoverOptions, Flags(_COVERING)],
    run: Run = None,
    encoding: Annotated[str, shared.encoding_option(None, "a BNF, JSGF or SRGS file")] = "",
    resolving: Annotated[ResolverOptions, Flags(shared.RESOLVER)],
    result_format: ResultFormat = GrammarFormat.TEXT,
    output: Output = None,
    fail_on: shared.FailOnOption = FailOn.WARNING,
) -> None:
    """Find the fewest sentences that exercise a whole grammar or interaction model."""
    from skillsleuth.workflows.grammar import cover_file, run_tests

    share = options.share
    if options.top is not None and share is not None:
        raise InputError("give either --top or --share, not both")
    if share is not None and not 0 < share <= 100:
        raise InputError(f"--share {share:g}: expected a percentage above 0, up to 100")

    def refuse_to_overwrite(read: Path) -> None:
        if result_format is not GrammarFormat.BOTIUM:
            places = [("the grammar", read), *code_named("the code of --run", run or "")]
            check_outputs({"--output": output}, Inputs(places))

    covered = cover_file(file, options, start or (), refuse_to_overwrite, encoding)
    if result_format is GrammarFormat.ANNOTATIONS and covered.cover.tests[0].translation is None:
        raise InputError(f"{file}: an annotation set needs intents or translations; it has none")
    results = None
    if run is not None:
        with show_progress() as listener:
            results = run_tests(covered, run, resolving, listener)
    _show(covered.cover, results, result_format, output, file.stem)
    raise typer.Exit(_exit_status(covered.cover, results, fail_on))


def _show(
    cover: GrammarCover, run: GrammarRun | None, form: GrammarFormat, output: Path | None, name: str
) -> None:
    from skillsleuth.reports import grammar as report

    match form:
        case GrammarFormat.TEXT:
            write_result(report.as_table(cover, run), output)
        case GrammarFormat.JSON:
            write_result(report.as_json(cover, run), output, utf8=True)
        case GrammarFormat.CSV:
            write_result(report.as_csv(cover, run), output, utf8=True)
        case GrammarFormat.ANNOTATIONS:
            write_result(report.as_annotations(cover), output, utf8=True)
        case GrammarFormat.BOTIUM:
            _write_files(report.as_botium(cover, name), output)
    if output or form not in (GrammarFormat.TEXT, GrammarFormat.JSON):
        sys.stderr.write(report.summary(cover, run))


def _write_files(files: dict[str, str], folder: Path | None) -> None:
    if folder is None:
        if len(files) > 1:
            raise InputError(
                f"Botium needs a file for each of {len(files)} lists: give --output DIR"
            )
        write_result("".join(files.values()), None, utf8=True)
        return
    from skillsleuth.workflows.outputs.generated import check_unedited, note_generated

    check_unedited({folder / name: text for name, text in files.items()})
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    for name, text in files.items():
        write_result(text, folder / name)
        note_generated(folder / name)


def _exit_status(cover: GrammarCover, run: GrammarRun | None, fail_on: FailOn) -> ExitStatus:
    severities = [problem.severity for problem in cover.problems]
    if run and run.failures:
        severities.append(Severity.ERROR)
    return ExitStatus.FINDINGS if fail_on.is_reached_by(severities) else ExitStatus.CLEAN
