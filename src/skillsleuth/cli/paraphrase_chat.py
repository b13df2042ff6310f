"""`skillsleuth paraphrase BOT --questions FILE`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, NoReturn

import typer

from skillsleuth.cli.output import write_whole
from skillsleuth.cli.progress import show_progress
from skillsleuth.cli.report import Display, exit_status
from skillsleuth.reports.formats import Format

if TYPE_CHECKING:
    from skillsleuth.model.finding import SkillReport
    from skillsleuth.model.options import AuditOptions
    from skillsleuth.workflows.paraphrase.generate import PhrasingOptions

Questions = Annotated[
    Path | None,
    typer.Option(
        "--questions",
        metavar="FILE",
        help="Send these questions and their paraphrases, and compare the answers. "
        "Text, CSV, TSV, XLSX, JSON or JSON Lines.",
        rich_help_panel="Questions",
    ),
]


def ask_questions(
    bot: Path,
    questions: Path,
    encoding: str,
    options: "AuditOptions",
    phrasing: "PhrasingOptions",
    db: str,
    display: Display,
) -> NoReturn:
    """Text, JSON and CSV hold every answer. The other formats hold the findings, as an audit's."""
    from skillsleuth.listings.questions import read_questions
    from skillsleuth.model.filter import Filter
    from skillsleuth.reports.chatbot import write_answers_csv, write_answers_json
    from skillsleuth.storage import Store
    from skillsleuth.workflows.chatbot.run import evaluate_questions
    from skillsleuth.workflows.chatbot.target import ChatbotTarget
    from skillsleuth.workflows.results.export import stored_export

    asked, target = read_questions(questions, encoding), ChatbotTarget(bot, options)
    target.read()  # so that a mistake makes no database
    with Store.open(db) as store:
        with show_progress() as listener:
            run = evaluate_questions(target, asked, phrasing, store, listener)
        with stored_export(store, Filter(run)) as export:
            (report,) = export.reports
            match display.format:
                case Format.TEXT:
                    text = partial(_write_text, report, display)
                    write_whole(text, display.output, for_terminal=True)
                case Format.JSON:
                    write_whole(partial(write_answers_json, report), display.output)
                case Format.CSV:
                    write_whole(partial(write_answers_csv, report), display.output)
                case _:
                    display.show(export)
    raise typer.Exit(exit_status([report], display.fail_on))


def _write_text(report: "SkillReport", display: Display, out: BinaryIO) -> None:
    from rich.console import Console

    from skillsleuth.reports.terminal.audit import console_on
    from skillsleuth.reports.terminal.chatbot import print_answers

    console = console_on(out, like=None if display.output else Console())
    print_answers(report, console, verbose=display.verbose)
