"""The flags that fill `AuditOptions`, panel by panel, and the groups that commands take."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Parsed, option
from skillsleuth.model.options import ChatApi
from skillsleuth.transports.registry import TRANSPORTS

_SKILL, _EXPLORING, _MEDIA = "The skill", "Exploring", "Media"
_CONSOLE, _CHAT = "Console", "Chat"


def _variable(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f"{assignment} is not NAME=VALUE", param_hint="--env")
    return name, value


Skill = Annotated[
    Path,
    typer.Argument(
        metavar="SKILL",
        help="The project's folder; for a live skill, also a saved store page or just a name.",
    ),
]
Locale = Annotated[str, shared.locale_option(_SKILL, "each that is listed", more=", or all")]
OneLocale = Annotated[str, shared.locale_option(_SKILL)]
Handler = Annotated[
    str,
    option(
        _SKILL,
        "--handler",
        "The entry point, such as lambda/index.handler; for a chatbot, bot.py:reply.",
        metavar="FILE.FUNCTION",
        show_default="detected",
    ),
]
Env = Annotated[
    list[str] | None,
    option(_SKILL, "--env", "Set a variable for the skill. Repeatable.", metavar="NAME=VALUE"),
    Parsed(lambda assignments: dict(map(_variable, assignments))),
]
Via: Any = Annotated[
    Literal[tuple(TRANSPORTS)],
    option(_SKILL, "--via", "Run its code here, or reach it where it runs."),
]
Url = Annotated[
    str,
    option(
        _SKILL,
        "--url",
        "The address of the endpoint, console or API.",
        metavar="URL",
        show_default=False,
    ),
]
Timeout = Annotated[
    float,
    option(
        _SKILL, "--timeout", "How long it may take to answer.", metavar="SECONDS", min=0.1, max=600
    ),
]
Pace = Annotated[
    float | None,
    option(
        _SKILL,
        "--pace",
        "The least time between live turns.",
        metavar="SECONDS",
        min=0,
        max=600,
        show_default="2; 0 on this machine",
    ),
]
TestDeployment = Annotated[
    bool,
    option(
        _SKILL,
        "--test-deployment",
        "Nothing that this live skill or bot does is real: agree to everything, purchases too.",
    ),
]
AllowUnsandboxed = Annotated[
    bool,
    option(
        _SKILL,
        "--allow-unsandboxed",
        "Where this machine has no sandbox, run the skill's code with your rights.",
    ),
]

Driver = Annotated[
    Literal["playwright", "selenium"], option(_CONSOLE, "--driver", "What drives the browser.")
]
GridUrl = Annotated[
    str,
    option(_CONSOLE, "--grid-url", "A remote Selenium Grid.", metavar="URL", show_default=False),
]
Browser = Annotated[
    Path | None,
    option(_CONSOLE, "--browser", "The Chromium program.", metavar="FILE", show_default="on PATH"),
]
Profile = Annotated[
    Path | None,
    option(_CONSOLE, "--profile", "The browser profile that `login` signed in to.", metavar="DIR"),
]
Selectors = Annotated[
    Path | None,
    option(_CONSOLE, "--selectors", "Your own selectors for the page.", metavar="FILE"),
]

Api = Annotated[ChatApi | None, option(_CHAT, "--api", "The kind of chat API.")]
Model = Annotated[
    str,
    option(_CHAT, "--model", "The model, for --api openai.", metavar="NAME", show_default=False),
]
Template = Annotated[
    Path | None,
    option(_CHAT, "--template", "Headers, request body and reply path, as JSON.", metavar="FILE"),
]

Strategy = Annotated[
    Literal["default", "paper"],
    option(_EXPLORING, "--strategy", "paper: SkillDetective's algorithm."),
]
Tagger = Annotated[
    Literal["spacy", "stanza"],
    option(_EXPLORING, "--tagger", "For --strategy paper. stanza is an extra."),
]
BlackBox = Annotated[
    bool,
    option(_EXPLORING, "--black-box", "Go by what the skill says alone, as on a store skill."),
]
Thorough = Annotated[
    bool, option(_EXPLORING, "--thorough", "More values, longer games, eight times the budget.")
]
Seed = Annotated[int, shared.seed_option(_EXPLORING)]
Depth = Annotated[
    int | None,
    option(_EXPLORING, "--depth", "The most turns in one dialogue.", metavar="N", min=1),
]
MaxTurns = Annotated[
    int | None,
    option(
        _EXPLORING,
        "--max-turns",
        "The turn budget. Help, stop and cancel are always tried.",
        metavar="N",
        min=1,
    ),
]
MaxSeconds = Annotated[
    float | None,
    option(_EXPLORING, "--max-seconds", "The time budget.", metavar="SECONDS", min=0.1),
]

NoFetch = Annotated[
    bool,
    option(shared.NETWORK, "--no-fetch", "Fetch none of the skill's URLs: policy, audio, images."),
]
AllowHost = Annotated[
    list[str] | None,
    option(
        shared.NETWORK,
        "--allow-host",
        "Let the skill reach this host. Repeatable.",
        metavar="HOST[:PORT]",
    ),
]
Policy = Annotated[
    Path | None,
    option(
        _MEDIA,
        "--policy",
        "Read the privacy policy from this HTML, PDF or text file.",
        metavar="FILE",
    ),
]
Assets = Annotated[
    Path | None,
    option(_MEDIA, "--assets", "Read audio and images from this folder.", metavar="DIR"),
]
Speech = Annotated[
    Literal["whisper", "sphinx"],
    option(_MEDIA, "--speech", "The speech engine. sphinx is an extra."),
]
Ocr = Annotated[
    Literal["rapidocr", "tesseract"],
    option(_MEDIA, "--ocr", "The image reader. tesseract is an extra."),
]
Platform = Annotated[
    Literal["alexa", "google"], option(shared.RULES, "--platform", "Whose policies apply.")
]

# Where the skill or chatbot is, and how it is reached.
TARGET = {
    "handler": Handler,
    "env": Env,
    "via": Via,
    "url": Url,
    "timeout": Timeout,
    "pace": Pace,
    "test_deployment": TestDeployment,
    "allow_unsandboxed": AllowUnsandboxed,
}
CONSOLE = {
    "driver": Driver,
    "grid_url": GridUrl,
    "browser": Browser,
    "profile": Profile,
    "selectors": Selectors,
}
SMAPI = {"skill_id": shared.SkillIdOption, "stage": shared.StageOption}
CHAT = {"api": Api, "model": Model, "template": Template}
REACHING = TARGET | CONSOLE | SMAPI | CHAT

NETWORK = {"no_fetch": NoFetch, "offline": shared.OfflineOption, "allow_hosts": AllowHost}
SUPPRESSING = {"disable": shared.DisableOption, "baseline": shared.BaselineOption}
EXPLORING = {
    "strategy": Strategy,
    "tagger": Tagger,
    "black_box": BlackBox,
    "thorough": Thorough,
    "seed": Seed,
    "depth": Depth,
    "max_turns": MaxTurns,
    "max_seconds": MaxSeconds,
}
MEDIA = {"policy": Policy, "assets": Assets, "speech": Speech, "ocr": Ocr}
RULES = {
    "platform": Platform,
    **SUPPRESSING,
    "detectors": shared.DetectorsOption,
    "toxicity": shared.ToxicityOption,
}
AUDITING = REACHING | EXPLORING | NETWORK | MEDIA | RULES
