"""The flags that fill a crawl's `Selection`: which skills, and how their catalogue is read."""

from typing import Annotated

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Parsed, panel_flags

_CATALOGUE = "The catalogue"
_catalogue, _which = panel_flags(_CATALOGUE), panel_flags("Which skills")


def _column(assignment: str) -> tuple[str, str]:
    field, equals, column = assignment.partition("=")
    if not (field.strip() and equals):
        raise typer.BadParameter(f"{assignment} is not FIELD=COLUMN", param_hint="--map")
    return field.strip(), column.strip()


SELECTION = {
    "source": Annotated[
        str,
        typer.Argument(
            metavar="CATALOGUE",
            help="A CSV, TSV, XLSX, JSON or JSON Lines file of listings or of conversations; a "
            "folder of projects or saved store pages; or, with --live, a category's URL.",
        ),
    ],
    "columns": Annotated[
        _catalogue(
            list[str] | None,
            "--map",
            "Which column holds a field, such as name=Titel. Repeatable.",
            "FIELD=COLUMN",
        ),
        Parsed(lambda assignments: dict(map(_column, assignments))),
    ],
    "locale": Annotated[
        str, shared.locale_option(_CATALOGUE, "detected", "; for projects, also all")
    ],
    "encoding": Annotated[str, shared.encoding_option(_CATALOGUE, "the catalogue")],
    "live": _catalogue(bool, "--live", "Fetch a store's pages, as far as its robots.txt allows."),
    "page_delay": _catalogue(
        float, "--page-delay", "The wait between a live store's pages.", "SECONDS", min=1
    ),
    "categories": _which(
        list[str] | None, "--category", "Only categories with these words. Repeatable.", "NAME"
    ),
    "ids": _which(list[str] | None, "--id", "Only this skill. Repeatable.", "ID"),
    "limit": _which(int | None, "--limit", "Only the first N that fit.", "N", min=1),
}
