"""The word lists and thresholds of the paraphrase test."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@cache
def _load() -> dict[str, Any]:
    path = files("skillsleuth.corpora") / "data" / "trials" / "trials.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_load()["words"][name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_load()["patterns"][name], re.VERBOSE)


def threshold(name: str) -> float:
    return float(_load()["thresholds"][name])


def natural_values(kind: str, slot_name: str) -> tuple[str, ...]:
    """English words that suit a built-in slot of this kind and name; empty if any would do."""
    named = {word.lower() for word in _NAME_WORD.findall(slot_name)}
    for entry in _load()["values"]:
        suits = "names" not in entry or named.intersection(entry["names"].split())
        if suits and kind in entry["kinds"].split():
            return tuple(entry["say"])
    return ()
