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
BY_ENDING = "by --output's ending, or text"
RESULTS, RULES, NETWORK, _SMAPI = "Results", "Rules", "Network", "SMAPI"


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"

    def is_reached_by(self, severities: Iterable[Severity]) -> bool:
        return self is not FailOn.NEVER and any(
            each.rank >= Severity(self).rank for each in severities
        )


def format_option(text: str, **more: Any) -> Any:
    return option(RESULTS, "--format", text, **more)


def output_option(text: str, **more: Any) -> Any:
    return typer.Option(
        "--output", "-o", metavar="FILE", help=text, rich_help_panel=RESULTS, **more
    )


def fail_on_option(finding: str) -> Any:
    return option(RESULTS, "--fail-on", f"Exit with status 1 for {finding} this severe or worse.")


def encoding_option(panel: str | None, what: str) -> Any:
    def checked(name: str) -> str:
        try:
            b"\xff".decode(name or "utf-8", "replace")  # not every codec is for text
        except (LookupError, ValueError):
            raise typer.BadParameter(f"{name} is not a known encoding, such as cp1252") from None
        return name and codecs.lookup(name).name

    text = f"The encoding of {what}, if it is not UTF-8."
    return option(panel, "--encoding", text, "NAME", show_default="detected", callback=checked)


def jsonl_option(example: str) -> Any:
    return option(None, "--jsonl", f"Answer each {example} line of standard input.")


def seed_option(panel: str) -> Any:
    return option(panel, "--seed", "Seeds every random choice.", "N", min=0, max=2**31)


def locale_option(panel: str | None, default: str = "English", more: str = "") -> Any:
    text = f"A locale such as en-GB{more}."
    return option(panel, "--locale", text, "LOCALE", show_default=default)


FormatOption = Annotated[
    Format | None,
    format_option(f"One of {', '.join(Format)}.", metavar="FORMAT", show_default=BY_ENDING),
]
OutputOption = Annotated[
    Path | None, output_option("Write the result here, not to standard output.", readable=False)
]
DbOption = Annotated[str, option(RESULTS, "--db", "The database of results.", "FILE_OR_URL")]
RunOption = Annotated[
    int | None,
    option(RESULTS, "--run", "A stored run's number.", "N", show_default="the latest"),
]
FailOnOption = Annotated[FailOn, fail_on_option("a finding")]
VerboseOption = Annotated[
    bool,
    typer.Option(
        "--verbose", "-v", help="Shorten nothing in the text report.", rich_help_panel=RESULTS
    ),
]
PseudonymiseOption = Annotated[
    bool,
    option(RESULTS, "--pseudonymise", "Hide skills' and developers' names, ids and addresses."),
]


def _only(kind: type, flag: str, metavar: str, text: str) -> Any:
    repeated = list[kind] | None  # type: ignore[valid-type]
    return Annotated[repeated, option("Filters", flag, f"Only {text}. Repeatable.", metavar)]


FILTERS = {
    "rules": _only(str, "--rule", "RULE", "this rule's findings"),
    "severities": _only(Severity, "--severity", "error|warning|note", "findings of this severity"),
    "categories": _only(str, "--category", "NAME", "skills in this category"),
    "developers": _only(str, "--developer", "NAME", "this developer's skills"),
}
OfflineOption = Annotated[
    bool, option(NETWORK, "--offline", "Fetch, install and download nothing, and ask no service.")
]
SkillIdOption = Annotated[
    str,
    option(_SMAPI, "--skill-id", "Your deployed skill: amzn1.ask.skill...", "ID"),
]
StageOption = Annotated[
    Literal["development", "live"],
    option(_SMAPI, "--stage", "Which version of the deployed skill."),
]
RESOLVER = {
    "skill_id": SkillIdOption,
    "stage": StageOption,
    "url": Annotated[
        str, option(_SMAPI, "--url", "SMAPI's address.", "URL", show_default="Amazon's")
    ],
    "offline": OfflineOption,
}
ResolverOption = Annotated[
    Literal["local", "smapi"],
    option(_SMAPI, "--resolver", "smapi: Alexa's own, on your deployed model."),
]
DisableOption = Annotated[
    list[str] | None, option(RULES, "--disable", "Switch a rule off. Repeatable.", "RULE")
]
BaselineOption = Annotated[
    Path | None,
    option(
        RULES, "--baseline", "An earlier JSON report: show only the findings that are new.", "FILE"
    ),
]
DetectorsOption = Annotated[
    Literal["default", "paper"] | None,
    option(RULES, "--detectors", "paper: the keyword detectors of the SkillDetective paper."),
]
ToxicityOption = Annotated[
    Literal["default", "detoxify"] | None,
    option(RULES, "--toxicity", "detoxify: that model judges English (a 440 MB download)."),
]
PortOption = Annotated[
    int,
    option(None, "--port", "Where to listen. 0 takes a free port.", "N", min=0, max=65535),
]
