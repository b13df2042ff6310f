"""`skillsleuth demo`: audit an example skill that comes with the package."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.audit import audit
from skillsleuth.cli.flag_groups import option

Name = Annotated[
    Literal["story-time", "pulse-diary", "tide-tables", "wichtelpost", "oyatsu-uranai"],
    typer.Argument(
        metavar="EXAMPLE",
        help="story-time (Python, for children), pulse-diary (Node, health), the clean "
        "tide-tables (Node), wichtelpost (German) or oyatsu-uranai (Japanese).",
    ),
]
CopyTo = Annotated[
    Path | None,
    option(None, "--copy-to", "Audit a copy made in this folder, which you can then mend.", "DIR"),
]


def demo(
    example: Name = "story-time",
    copy_to: CopyTo = None,
    offline: shared.OfflineOption = False,
    report_format: shared.FormatOption = None,
    output: shared.OutputOption = None,
    db: shared.DbOption = shared.DEFAULT_DB,
    fail_on: shared.FailOnOption = shared.FailOn.NEVER,
    verbose: shared.VerboseOption = False,
) -> None:
    """Audit a packaged example skill, to see what a report looks like."""
    from skillsleuth.workflows.setup.demo import copy_example, example_folder

    folder = copy_example(example, copy_to) if copy_to else example_folder(example)
    try:
        audit(
            skill=folder,
            no_fetch=True,  # their URLs are placeholders
            offline=offline,
            allow_unsandboxed=True,  # the examples are our own code, and a copy is always new
            report_format=report_format,
            output=output,
            db=db,
            fail_on=fail_on,
            verbose=verbose,
        )
    except typer.Exit:
        subject = shlex.quote(str(folder)) if copy_to else "path/to/your/skill"
        print(f"\nNext: skillsleuth audit {subject}", file=sys.stderr)
        raise
