"""The flags that say how `skillsleuth crawl` reads its catalogue."""

from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import option
from skillsleuth.model.catalogue import PAGE_DELAY

if TYPE_CHECKING:
    from skillsleuth.listings.source import SourceOptions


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


def source_options(
    mapped: list[str] | None, locale: str = "", live: bool = False, delay: float = PAGE_DELAY
) -> "SourceOptions":
    from skillsleuth.listings.source import SourceOptions

    columns = {}
    for assignment in mapped or ():
        field, equals, column = assignment.partition("=")
        if not (field.strip() and equals):
            raise typer.BadParameter(f"{assignment} is not FIELD=COLUMN", param_hint="--map")
        columns[field.strip()] = column.strip()
    return SourceOptions(columns, locale, live, delay)
