"""The flags that say how `skillsleuth crawl` reads its catalogue."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillsleuth.model.catalogue import PAGE_DELAY

if TYPE_CHECKING:
    from skillsleuth.workflows.crawl_sources import SourceOptions


def _option(name: str, text: str, **more: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel="The catalogue", **more)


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
    _option(
        "--map",
        "Which column holds a field, such as name=Titel. Repeatable.",
        metavar="FIELD=COLUMN",
    ),
]
Locale = Annotated[
    str,
    _option(
        "--locale",
        "The listings' locale, such as es-MX; for projects, also all.",
        metavar="LOCALE",
        show_default="detected",
    ),
]
Live = Annotated[bool, _option("--live", "Fetch a store's pages, as far as its robots.txt allows.")]
Delay = Annotated[
    float,
    _option("--page-delay", "The wait between a live store's pages.", metavar="SECONDS", min=1),
]


def source_options(
    mapped: list[str] | None, locale: str = "", live: bool = False, delay: float = PAGE_DELAY
) -> "SourceOptions":
    from skillsleuth.workflows.crawl_sources import SourceOptions

    columns = {}
    for assignment in mapped or ():
        field, equals, column = assignment.partition("=")
        if not (field.strip() and equals):
            raise typer.BadParameter(f"{assignment} is not FIELD=COLUMN", param_hint="--map")
        columns[field.strip()] = column.strip()
    return SourceOptions(columns, locale, live, delay)
