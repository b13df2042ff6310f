"""The word lists and thresholds of the paraphrase test."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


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
