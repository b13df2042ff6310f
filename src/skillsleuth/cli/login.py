"""`skillsleuth login`: sign in to the developer console by hand, once."""

from dataclasses import replace
from typing import Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.output import write_result
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.options import AuditOptions

Url = Annotated[str, typer.Option("--url", metavar="URL", help="The console's test page.")]


@with_flags
def login(url: Url, options: Annotated[AuditOptions, Flags(flags.CONSOLE)]) -> None:
    """Open a browser for you to sign in to the developer console. No password is stored."""
    from skillsleuth.transports.console.login import log_in

    with show_progress() as listener:
        folder = log_in(replace(options, url=url), listener)
    write_result(f"Signed in. The session is kept in {folder}; delete that to forget it.\n", None)
