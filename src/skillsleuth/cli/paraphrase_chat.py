"""`skillsleuth paraphrase BOT --questions FILE`."""

from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO, NoReturn

import typer

from skillsleuth.cli.display import Display, exit_status
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.options import AuditOptions
from skillsleuth.reports.formats import Format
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
    options: AuditOptions,
    phrasing: PhrasingOptions,
    display: Display,
) -> NoReturn:
    """Text, JSON and CSV hold every answer. The other formats hold the findings, as an audit's."""
    from skillsleuth.listings.questions import read_questions
    from skillsleuth.model.filter import Filter
    from skillsleuth.reports.chatbot import ANSWER_WRITERS
    from skillsleuth.reports.terminal.chatbot import print_answers
    from skillsleuth.reports.terminal.page import console_on
    from skillsleuth.storage import Store
    from skillsleuth.workflows.chatbot.run import evaluate_questions
    from skillsleuth.workflows.chatbot.target import ChatbotTarget
    from skillsleuth.workflows.results.export import stored_export

    asked, target = read_questions(questions, encoding), ChatbotTarget(bot, options)
    target.read()  # so that a mistake makes no database
    with Store.open(display.db) as store:
        with show_progress() as listener:
            run = evaluate_questions(target, asked, phrasing, store, listener)
        with stored_export(store, Filter(run)) as export:
            (report,) = export.reports

            def write_text(out: BinaryIO) -> None:
                print_answers(report, console_on(out, display.terminal), verbose=display.verbose)

            if display.format is Format.TEXT:
                display.write(write_text)
            elif display.format in ANSWER_WRITERS:
                display.write(partial(ANSWER_WRITERS[display.format], report))
            else:
                display.show(export)
    raise typer.Exit(exit_status([report], display.fail_on))
