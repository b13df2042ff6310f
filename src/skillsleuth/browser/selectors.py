"""The console's selectors, log titles and time limits: the packaged ones, or the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.files.structured import parse_toml
from skillsleuth.model.errors import InputError

_SHAPES = {
    "page": "a CSS selector or a list of them",
    "log": "some words",
    "seconds": "a number from 1 to 3600",
}


@dataclass(frozen=True, slots=True)
class Selectors:
    page: Mapping[str, Sequence[str]]
    log: Mapping[str, str]
    seconds: Mapping[str, float]


def parse_selectors(overrides: str = "", origin: str = "") -> Selectors:
    """Each key of the TOML in `overrides` replaces the packaged one; `origin` names its file."""
    tables = {name: dict(keys) for name, keys in load.table("console/selectors").items()}
    for table, entries in parse_toml(overrides, origin).items():
        if table not in tables or not isinstance(entries, dict):
            raise InputError(f"{origin}: {table} is not one of the tables {', '.join(tables)}")
        for key, value in entries.items():
            if key not in tables[table]:
                known = ", ".join(tables[table])
                raise InputError(f"{origin}: [{table}] has no {key}; it has {known}")
            entry = [value] if table == "page" and isinstance(value, str) else value
            if not _fits(table, entry):
                raise InputError(f"{origin}: {table}.{key} should be {_SHAPES[table]}")
            tables[table][key] = entry
    return Selectors(**tables)


def _fits(table: str, value: Any) -> bool:
    if table == "seconds":
        return type(value) in (int, float) and 1 <= value <= 3600
    texts = value if table == "page" else [value]
    return isinstance(texts, list) and all(isinstance(t, str) and t.strip() for t in texts or [""])
