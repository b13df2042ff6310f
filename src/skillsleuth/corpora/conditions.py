"""What the names in a skill's conditions stand for."""

import re
from collections.abc import Iterable
from functools import lru_cache

from skillsleuth.corpora import load

_FILE = "code/conditions"
_LONGEST_NAME = 80


def means(kind: str, *names: str) -> bool:
    """Whether any of the names is listed for this kind."""
    return any(kind in _entries("code", name) for name in names)


def calendar_parts(names: Iterable[str]) -> set[str]:
    """Some libraries count months from zero, and call the weekday `day()`."""
    names = set(names)
    names -= {"month", "day"} & {name.removesuffix("()") for name in names if "(" in name}
    return {part for name in names for part in _entries("calendar", name)}


def depended_on(names: Iterable[str]) -> str:
    """What of the surroundings these names are about, in words; empty if nothing."""
    found = {entry for name in names for entry in _entries("depends", name)}
    return next((entry for entry in load.entry(_FILE, "depends") if entry in found), "")


@lru_cache(maxsize=16384)
def _entries(table: str, name: str) -> frozenset[str]:
    flags = re.NOFLAG if table == "calendar" else re.IGNORECASE
    keys = load.entry(_FILE, table) if len(name) <= _LONGEST_NAME else ()
    return frozenset(k for k in keys if load.pattern(_FILE, table, k, flags=flags).fullmatch(name))
