"""What a crawl is asked to do, what all its workers share, and what each machine decides."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from skillsleuth.model import limits
from skillsleuth.model.catalogue import PAGE_DELAY
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings

# What decides the results, and so is stored for every worker to follow. Named one by one: the
# rest may be a secret, a program or an address, which only a machine's own operator may give.
SHARED_OPTIONS = tuple(
    """static via platform stage api model strategy tagger black_box thorough seed depth
    max_turns max_seconds timeout no_fetch offline speech ocr detectors toxicity""".split()
)
_DEFAULT_PROFILE = "browser"
_MOST_BY_DEFAULT = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which skills, and how their source is read."""

    source: str
    columns: Mapping[str, str] = field(default_factory=dict)
    locale: str = ""
    live: bool = False
    page_delay: float = PAGE_DELAY
    categories: Sequence[str] = ()
    ids: Sequence[str] = ()
    limit: int | None = None

    @property
    def is_live(self) -> bool:
        return bool(re.match("https?://", self.source, re.IGNORECASE))

    def located(self) -> "Selection":
        """Good in any working folder, and without a password."""
        if self.is_live:
            return replace(self, source=re.sub("(?<=//)[^/]*@", "", self.source, count=1))
        return replace(self, source=str(Path(self.source).expanduser().resolve()))


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """All that is stored of the `crawl` command. Of its variables, only the names."""

    selection: Selection
    options: Mapping[str, Any]
    settings: RuleSettings
    root: str = ""  # the folder that holds the skills' folders
    env: Sequence[str] = ()
    allow_hosts: Sequence[str] = ()
    test_deployment: bool = False
    until: datetime | None = None
    dead_after: float = limits.DEAD_AFTER_SECONDS

    @property
    def identity(self) -> str:
        """Equal for "the same command", whatever its limit, hours and machines."""
        selection, settings = self.selection, self.settings
        parts: dict[str, object] = {
            "source": [selection.source, selection.columns, selection.locale],
            "categories": sorted({name.casefold() for name in selection.categories}),
            "ids": sorted({name.casefold() for name in selection.ids}),
            "options": self.options,
            "rules": [sorted(settings.disabled), sorted(settings.baseline)],
        }
        if self.test_deployment:  # only then, so that an earlier release's crawls resume
            parts["test_deployment"] = True
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def followed_with(self, own: AuditOptions) -> AuditOptions:
        """A worker's own options, with the crawl's. It may fetch less than asked, never more."""
        via = self.options["via"]
        lacking = [f"--via {via}"] if via != own.via and not self.options["static"] else []
        if via == "smapi" and (stage := self.options.get("stage", own.stage)) != own.stage:
            lacking.append(f"--stage {stage}")
        if self.test_deployment and not own.test_deployment:
            lacking.append("--test-deployment")
        lacking += [f"--env {name}=..." for name in self.env if name not in own.env]
        lacking += [f"--allow-host {h}" for h in self.allow_hosts if h not in own.allow_hosts]
        if lacking:
            raise InputError(f"this crawl needs what only you can allow: {' '.join(lacking)}")
        shared = {name: self.options[name] for name in SHARED_OPTIONS if name in self.options}
        options = replace(own, **shared)
        return replace(
            options,
            no_fetch=options.no_fetch or own.no_fetch,
            offline=options.offline or own.offline,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Machine:
    """How this command does its share. `skills` stands in for the plan's `root`."""

    workers: int | None = None
    profiles: Sequence[Path] = ()
    until: datetime | None = None
    stuck_after: float = limits.STUCK_SECONDS
    memory_bytes: int = limits.WORKER_MEMORY_BYTES
    skills: Path | None = None

    def seats(self, options: AuditOptions) -> list[AuditOptions]:
        """The options of each worker process. An account can have only one."""
        if options.via == "console":
            profiles = list(dict.fromkeys(self.profiles))
            seats = [replace(options, profile=profile) for profile in profiles] or [options]
            return seats[: self.workers]
        if options.via == "smapi":
            return [options][: self.workers]
        usual = min(_cores(), _MOST_BY_DEFAULT) if options.via == "local" else 1
        return [options] * (usual if self.workers is None else self.workers)


def accounts_of(seats: Sequence[AuditOptions]) -> tuple[str, ...]:
    """A console account is known to other machines by the name of its profile's folder."""
    names = [
        f'the console profile "{seat.profile.name if seat.profile else _DEFAULT_PROFILE}"'
        if seat.via == "console"
        else "the SMAPI account"
        for seat in seats
        if seat.via in ("console", "smapi")
    ]
    if len(set(names)) < len(names):
        raise InputError("each --profile is an account, and needs a folder name of its own")
    return tuple(names)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
