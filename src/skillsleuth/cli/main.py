"""The `skillsleuth` command. Commands import their workflows late, so that --help is quick."""

import gc
from typing import Annotated

import typer

from skillsleuth.cli.audit import audit
from skillsleuth.cli.crawl import crawl
from skillsleuth.cli.demo import demo
from skillsleuth.cli.diff import diff
from skillsleuth.cli.doctor import doctor
from skillsleuth.cli.ending import Commands, run_to_the_end
from skillsleuth.cli.equivalent import equivalent
from skillsleuth.cli.explain import explain
from skillsleuth.cli.grammar import grammar
from skillsleuth.cli.login import login
from skillsleuth.cli.match import match
from skillsleuth.cli.paraphrase import paraphrase
from skillsleuth.cli.recheck import recheck
from skillsleuth.cli.replay import replay
from skillsleuth.cli.report import report
from skillsleuth.cli.rules import rules
from skillsleuth.cli.serve import serve
from skillsleuth.cli.simulator import simulator
from skillsleuth.cli.status import status
from skillsleuth.cli.worker import worker

app = typer.Typer(
    cls=Commands,
    help="Explore a voice app and report what breaks store policy or would fail certification.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _panel, _commands in {
    "Audit": (audit, replay, demo),
    "Crawl": (crawl, status, worker, diff),
    "Results": (report, recheck, serve),
    "Test wordings": (paraphrase, grammar),
    "Look inside": (rules, explain, match, equivalent),
    "Set up": (simulator, login, doctor),
}.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)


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
    # Imports and recordings make many objects and little garbage, so collecting often is a waste.
    gc.set_threshold(50_000)
    run_to_the_end(lambda: app(prog_name="skillsleuth"))
