"""`skillsleuth paraphrase BOT --questions FILE`, and the flags that say how to reach the bot.

The route takes the flags of `audit`: build an AuditOptions from --via, --api, --url, --handler,
--model, --template and the rest of cli/audit_flags.py.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from skillsleuth.cli.report import Display

if TYPE_CHECKING:
    from skillsleuth.workflows.audit_options import AuditOptions
    from skillsleuth.workflows.paraphrasing import PhrasingOptions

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
    route: "AuditOptions",
    phrasing: "PhrasingOptions",
    db: str,
    display: Display,
) -> NoReturn:
    """Evaluate the bot, show the result and exit with its status."""
    from skillsleuth.cli.chat_results import evaluate_and_exit

    evaluate_and_exit(bot, questions, route, phrasing, db, display)
