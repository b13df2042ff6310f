"""`skillsleuth status`: how far a crawl has got, from any shell."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import option
from skillsleuth.cli.output import write_result

if TYPE_CHECKING:
    from rich.console import Console

Format = Annotated[Literal["text", "json"], shared.format_option("The result's format.")]
WithSummary = Annotated[
    bool, option(shared.RESULTS, "--summary", "Add the findings by rule, category and developer.")
]


def status(
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    status_format: Format = "text",
    summary: WithSummary = False,
    verbose: shared.VerboseOption = False,
) -> None:
    """Show how far a crawl has got, who is working on it, and what went wrong."""
    from skillsleuth.reports.crawl_summary import print_status, print_summary, status_json
    from skillsleuth.workflows.crawl.summary import crawl_status, crawl_summary

    current = crawl_status(db, run)
    if status_format == "json":
        write_result(status_json(current), None)
    elif summary:
        whole = crawl_summary(db, current.run)
        print_for_people(lambda console: print_summary(whole, console, verbose=verbose))
    else:
        print_for_people(lambda console: print_status(current, console, verbose=verbose))


def print_for_people(show: Callable[["Console"], None]) -> None:
    """Through memory, not a scratch file: this is what tells the user that the disk is full."""
    from rich.console import Console

    from skillsleuth.reports.terminal.page import FILE_WIDTH

    like, text = Console(), io.StringIO()
    width = like.width if like.is_terminal else FILE_WIDTH
    show(Console(file=text, width=width, force_terminal=like.is_terminal))
    print(text.getvalue(), end="", flush=True)
