"""The flags that say how `skillsleuth crawl` reads its catalogue."""

from typing import Annotated

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import option

_CATALOGUE = "The catalogue"

Source = Annotated[
    str,
    typer.Argument(
        metavar="CATALOGUE",
        help="A CSV, TSV, XLSX, JSON or JSON Lines file of listings or of conversations; a folder "
        "of projects or saved store pages; or, with --live, a category's URL.",
    ),
]
Map = Annotated[
    list[str] | None,
    option(
        _CATALOGUE,
        "--map",
        "Which column holds a field, such as name=Titel. Repeatable.",
        metavar="FIELD=COLUMN",
    ),
]
Locale = Annotated[str, shared.locale_option(_CATALOGUE, "detected", "; for projects, also all")]
Encoding = Annotated[str, shared.encoding_option(_CATALOGUE, "the catalogue")]
Live = Annotated[
    bool, option(_CATALOGUE, "--live", "Fetch a store's pages, as far as its robots.txt allows.")
]
Delay = Annotated[
    float,
    option(
        _CATALOGUE,
        "--page-delay",
        "The wait between a live store's pages.",
        metavar="SECONDS",
        min=1,
    ),
]


def mapped_columns(mapped: list[str] | None) -> dict[str, str]:
    columns = {}
    for assignment in mapped or ():
        field, equals, column = assignment.partition("=")
        if not (field.strip() and equals):
            raise typer.BadParameter(f"{assignment} is not FIELD=COLUMN", param_hint="--map")
        columns[field.strip()] = column.strip()
    return columns
