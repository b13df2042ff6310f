"""`skillsleuth doctor`: what is present, what is missing, and how to get it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli.flag_groups import Flags, option, with_flags
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.options import AuditOptions

if TYPE_CHECKING:
    from skillsleuth.model.doctor import Check
    from skillsleuth.reports.terminal.page import TerminalPage


Download = Annotated[
    bool, option(None, "--download", "Fetch missing or damaged models now, for --offline use.")
]
Install = Annotated[
    list[str] | None,
    option(None, "--install", "Install an extra, or the model detoxify. Repeatable.", "EXTRA"),
]
Url = Annotated[
    str,
    option(None, "--url", "A console's test page: check the selectors against it instead.", "URL"),
]


@with_flags
def doctor(
    *,
    download: Download = False,
    install: Install = None,
    url: Url = "",
    console: Annotated[AuditOptions, Flags(flags.CONSOLE)],
) -> None:
    """Show which programs, models and extras are present, and how to get the rest."""
    from rich.console import Console

    from skillsleuth.reports.terminal.page import TerminalPage
    from skillsleuth.workflows.setup.doctor import examine
    from skillsleuth.workflows.setup.extras import install_extras
    from skillsleuth.workflows.setup.models import MODELS, OPTIONAL_MODELS, download_models

    if extras := [name for name in install or () if name not in OPTIONAL_MODELS]:
        install_extras(extras)
    wanted = list(MODELS) if download else []
    wanted += (model for name, model in OPTIONAL_MODELS.items() if name in (install or ()))
    with show_progress() as listener:
        failures = download_models(listener, wanted)
    if url or console.selectors:
        from skillsleuth.transports.console.diagnosis import check_console

        place, results = "that page", {"Selectors": check_console(replace(console, url=url))}
    else:
        place, results = "this machine", examine()
    page = TerminalPage(Console())
    page.paragraph((f"What SkillSleuth can use on {place}", "bold"))
    missing = []
    for heading, checks in results.items():
        page.heading(heading)
        for check in checks:
            _print_check(page, check)
        missing += [check for check in checks if not check.present]
    for failure in failures:
        print_error(failure)
    if failures or any(check.essential for check in missing):
        raise typer.Exit(ExitStatus.INCOMPLETE)


def _print_check(page: "TerminalPage", check: "Check") -> None:
    if check.present:
        page.row(check.name, ("ok", "green"), "  ", check.detail, label_style="bold")
        return
    state = "damaged" if check.damaged else "missing", "red" if check.essential else "yellow"
    page.row(check.name, state, "  ", check.detail, label_style="bold")
    page.row("", ("for  ", "dim"), check.needed_for)
    if check.remedy:
        page.command("get  ", check.remedy)
