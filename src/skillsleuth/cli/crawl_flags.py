"""The flags that `skillsleuth crawl` and `skillsleuth worker` add to an audit's."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from skillsleuth.cli.flag_groups import option
from skillsleuth.model import limits
from skillsleuth.workflows.crawl.options import MachineOptions, read_until

_RUNNING = "Running"
MAX_MEMORY = limits.WORKER_MEMORY_BYTES // limits.MB

Static = Annotated[
    bool,
    option(_RUNNING, "--static", "Check listings, permissions and policies; talk to no skill."),
]
Workers = Annotated[
    int | None,
    option(
        _RUNNING,
        "--workers",
        "How many processes work on this machine. With 0 it only watches.",
        "N",
        min=0,
        max=256,
        show_default="one a core, up to 8; one for each account or service",
    ),
]
Until = Annotated[
    str,
    option(
        _RUNNING,
        "--until",
        "Stop at this local time, such as 07:00, or after a span, such as 8h.",
        "TIME",
    ),
]
Fresh = Annotated[
    bool, option(_RUNNING, "--fresh", "Begin a new run, and keep the earlier one for `diff`.")
]
RetryFailed = Annotated[
    bool, option(_RUNNING, "--retry-failed", "Redo the skills that failed or were partial.")
]
StuckAfter = Annotated[
    float,
    option(_RUNNING, "--stuck-after", "End a process that is silent so long.", "SECONDS", min=1),
]
MaxMemory = Annotated[
    int,
    option(_RUNNING, "--max-memory", "End a process that uses more.", "MB", min=200),
]
DeadAfter = Annotated[
    float,
    option(
        _RUNNING,
        "--dead-after",
        "Take back the jobs of a machine that is silent so long.",
        "SECONDS",
        min=2,
        max=86_400,
    ),
]
Skills = Annotated[
    Path | None,
    option(
        _RUNNING,
        "--skills",
        "This machine's copy of the crawl's folder. No code outside it is run.",
        "DIR",
    ),
]
Wait = Annotated[bool, option(_RUNNING, "--wait", "If no crawl has begun, wait for one.")]
Profiles = Annotated[
    list[Path] | None,
    option(
        "Console",
        "--profile",
        "A browser profile that `login` signed in to. Each is one worker. Repeatable.",
        "DIR",
    ),
]


def machine(
    workers: int | None,
    profiles: list[Path] | None,
    until: str,
    stuck_after: float,
    max_memory: int,
    skills: Path | None = None,
) -> MachineOptions:
    return MachineOptions(
        workers=workers,
        profiles=profiles or (),
        until=read_until(until, datetime.now()) if until else None,
        stuck_after=stuck_after,
        memory_bytes=max_memory * limits.MB,
        skills=skills,
    )
