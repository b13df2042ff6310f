"""The `skillsleuth` command. Commands import their workflows late, so that --help is quick."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer

from skillsleuth.cli.ending import ErrorCarryingGroup, run_to_the_end

# Each command is the function of that name, in this package's module of that name.
_PANELS = {
    "Audit": ("audit", "replay", "demo"),
    "Crawl": ("crawl", "status", "worker", "diff"),
    "Results": ("report", "recheck", "serve"),
    "Test wordings": ("paraphrase", "grammar"),
    "Look inside": ("rules", "explain", "match", "equivalent"),
    "Set up": ("simulator", "login", "doctor"),
}
_PANEL_OF = {name: panel for panel, names in _PANELS.items() for name in names}


@cache
def _command(name: str) -> Any:
    alone = typer.Typer(add_completion=False)
    register = alone.command(rich_help_panel=_PANEL_OF[name])
    register(getattr(import_module(f"skillsleuth.cli.{name}"), name))
    return typer.main.get_command(alone)


class _LazyCommands(Mapping[str, Any]):
    """Importing and building them all would take longer than many a command does."""

    def __getitem__(self, name: str) -> Any:
        return _command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_PANEL_OF)

    def __len__(self) -> int:
        return len(_PANEL_OF)


class _Group(ErrorCarryingGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _LazyCommands()
        super().__init__(**settings)


app = typer.Typer(
    cls=_Group,
    help="Explore a voice app and report what breaks store policy or would fail certification.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"skillsleuth {version('skillsleuth')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    run_to_the_end(lambda: app(prog_name="skillsleuth"))
