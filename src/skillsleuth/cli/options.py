"""Options that mean the same in every command that has them."""

import codecs
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from skillsleuth.cli.flag_groups import option
from skillsleuth.model.finding import Severity
from skillsleuth.reports.formats import Format

DEFAULT_DB = "skillsleuth.db"
RESULTS, RULES, NETWORK, _FILTERS, _SMAPI = "Results", "Rules", "Network", "Filters", "SMAPI"


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"

    def is_reached_by(self, severities: Iterable[Severity]) -> bool:
        return self is not FailOn.NEVER and any(
            each.rank >= Severity(self).rank for each in severities
        )


FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"One of {', '.join(Format)}.",
        show_default="by --output's ending, or text",
        rich_help_panel=RESULTS,
    ),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the result here, not to standard output.",
        readable=False,
        rich_help_panel=RESULTS,
    ),
]
DbOption = Annotated[
    str,
    typer.Option(
        "--db", metavar="FILE_OR_URL", help="The database of results.", rich_help_panel=RESULTS
    ),
]
RunOption = Annotated[
    int | None,
    option(RESULTS, "--run", "A stored run's number.", metavar="N", show_default="the latest"),
]
FailOnOption = Annotated[
    FailOn,
    typer.Option(
        "--fail-on",
        help="Exit with status 1 for a finding this severe or worse.",
        rich_help_panel=RESULTS,
    ),
]
VerboseOption = Annotated[
    bool,
    typer.Option(
        "--verbose", "-v", help="Shorten nothing in the text report.", rich_help_panel=RESULTS
    ),
]
PseudonymiseOption = Annotated[
    bool,
    typer.Option(
        "--pseudonymise",
        help="Hide skills' and developers' names, ids and addresses.",
        rich_help_panel=RESULTS,
    ),
]


def encoding_option(panel: str | None, what: str) -> Any:
    def checked(name: str) -> str:
        try:
            b"\xff".decode(name or "utf-8", "replace")  # not every codec is for text
        except (LookupError, ValueError):
            raise typer.BadParameter(f"{name} is not a known encoding, such as cp1252") from None
        return name and codecs.lookup(name).name

    text = f"The encoding of {what}, if it is not UTF-8."
    return option(
        panel, "--encoding", text, metavar="NAME", show_default="detected", callback=checked
    )


def seed_option(panel: str) -> Any:
    return option(panel, "--seed", "Seeds every random choice.", metavar="N", min=0, max=2**31)


def locale_option(panel: str | None, default: str = "English", more: str = "") -> Any:
    text = f"A locale such as en-GB{more}."
    return option(panel, "--locale", text, metavar="LOCALE", show_default=default)


def _only(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=f"Only {text}. Repeatable.", rich_help_panel=_FILTERS
    )


RuleOption = Annotated[list[str] | None, _only("--rule", "RULE", "this rule's findings")]
SeverityOption = Annotated[
    list[Severity] | None, _only("--severity", "error|warning|note", "findings of this severity")
]
CategoryOption = Annotated[list[str] | None, _only("--category", "NAME", "skills in this category")]
DeveloperOption = Annotated[
    list[str] | None, _only("--developer", "NAME", "this developer's skills")
]
OfflineOption = Annotated[
    bool, option(NETWORK, "--offline", "Fetch, install and download nothing, and ask no service.")
]
SkillIdOption = Annotated[
    str,
    typer.Option(
        "--skill-id",
        metavar="ID",
        help="Your deployed skill: amzn1.ask.skill...",
        show_default=False,
        rich_help_panel=_SMAPI,
    ),
]
SmapiUrlOption = Annotated[
    str,
    typer.Option(
        "--url",
        metavar="URL",
        help="SMAPI's address.",
        show_default="Amazon's",
        rich_help_panel=_SMAPI,
    ),
]
StageOption = Annotated[
    Literal["development", "live"],
    typer.Option("--stage", help="Which version of the deployed skill.", rich_help_panel=_SMAPI),
]
DisableOption = Annotated[
    list[str] | None,
    typer.Option(
        "--disable", metavar="RULE", help="Switch a rule off. Repeatable.", rich_help_panel=RULES
    ),
]
BaselineOption = Annotated[
    Path | None,
    typer.Option(
        "--baseline",
        metavar="FILE",
        help="An earlier JSON report: show only the findings that are new.",
        rich_help_panel=RULES,
    ),
]
DetectorsOption = Annotated[
    Literal["default", "paper"] | None,
    typer.Option(
        "--detectors",
        help="paper: the keyword detectors of the SkillDetective paper.",
        rich_help_panel=RULES,
    ),
]
ToxicityOption = Annotated[
    Literal["default", "detoxify"] | None,
    typer.Option(
        "--toxicity", help="The toxicity model. detoxify is an extra.", rich_help_panel=RULES
    ),
]


ResolverOption = Annotated[
    Literal["local", "smapi"],
    option(_SMAPI, "--resolver", "smapi: Alexa's own, on your deployed model."),
]
PortOption = Annotated[
    int,
    typer.Option(
        "--port", metavar="N", min=0, max=65535, help="Where to listen. 0 takes a free port."
    ),
]


def variables(assignments: list[str] | None) -> dict[str, str]:
    return dict(map(_variable, assignments or ()))


def _variable(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f"{assignment} is not NAME=VALUE", param_hint="--env")
    return name, value
