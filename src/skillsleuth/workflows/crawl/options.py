"""What a crawl is asked to do, what all its workers share, and what each machine decides."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from skillsleuth.model import limits
from skillsleuth.model.catalogue import PAGE_DELAY
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import SHARED, AuditOptions, marked
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.stored import added_later
from skillsleuth.transports.registry import capabilities_of

_LONGEST_WAIT = 600.0
_UNITS = {"s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which skills, and how their source is read."""

    source: str
    columns: Mapping[str, str] = field(default_factory=dict)
    locale: str = ""
    encoding: str = added_later("")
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
class CrawlPlan:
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
        if selection.encoding:
            parts["encoding"] = selection.encoding
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def followed_with(self, own: AuditOptions) -> AuditOptions:
        """A worker's own options, with the crawl's. It may fetch less than asked, never more."""
        via = self.options["via"]
        lacking = [f"--via {via}"] if via != own.via and not self.options["static"] else []
        stage = self.options.get("stage", own.stage)
        if stage != own.stage and capabilities_of(via).by_skill_id:
            lacking.append(f"--stage {stage}")
        if self.test_deployment and not own.test_deployment:
            lacking.append("--test-deployment")
        lacking += [f"--env {name}=..." for name in self.env if name not in own.env]
        lacking += [f"--allow-host {h}" for h in self.allow_hosts if h not in own.allow_hosts]
        if lacking:
            raise InputError(f"this crawl needs what only you can allow: {' '.join(lacking)}")
        shared = {name: self.options[name] for name in marked(SHARED) if name in self.options}
        shared |= {name: True for name in ("no_fetch", "offline") if getattr(own, name)}
        return replace(own, **shared)


@dataclass(frozen=True, slots=True, kw_only=True)
class MachineOptions:
    """How this command does its share. `skills` stands in for the plan's `root`."""

    workers: int | None = None
    profiles: Sequence[Path] = ()
    until: datetime | None = None
    stuck_after: float = limits.STUCK_SECONDS
    memory_bytes: int = limits.WORKER_MEMORY_BYTES
    skills: Path | None = None
    first_wait: float = 2.0

    def back_off(self, failures: int) -> float:
        """Seconds to wait after that many failures in a row: four times as long after each."""
        return float(min(self.first_wait * 4 ** min(failures - 1, 10), _LONGEST_WAIT))


def read_until(text: str, now: datetime) -> datetime:
    """The next time that the local clock shows `text`, or a date and time, or a span from now."""
    text = text.strip()
    with suppress(ValueError, OverflowError):
        if span := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh])", text):
            return now.astimezone() + timedelta(seconds=float(span[1]) * _UNITS[span[2]])
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
            # Without a zone until the day is known, since the clocks may change overnight.
            local = now.astimezone().replace(tzinfo=None)
            hour, _, rest = text.partition(":")
            moment = datetime.combine(local, time.fromisoformat(f"{hour:0>2}:{rest}"))
            return (moment if moment > local else moment + timedelta(days=1)).astimezone()
        if (moment := datetime.fromisoformat(text).astimezone()) > now.astimezone():
            return moment
        raise InputError(f"--until {text}: that is in the past")
    raise InputError(f"--until {text}: expected 07:00, 2030-01-31T07:00, or a span such as 8h")
