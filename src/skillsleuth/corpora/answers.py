"""The word lists and thresholds by which a chatbot's answers are compared."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _load() -> dict[str, Any]:
    path = files("skillsleuth.corpora") / "data" / "answers" / "answers.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def nonsense() -> list[str]:
    return list(_load()["nonsense"])


@cache
def contrasts() -> dict[str, tuple[int, str]]:
    """For each word, the number of its kind of fact, and the value that it stands for."""
    return {
        word: (kind, value.partition("/")[0])
        for kind, values in enumerate(_load()["contrasts"])
        for value in values.split()
        for word in value.split("/")
    }


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_load()["words"][name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_load()["patterns"][name], re.IGNORECASE)


def threshold(name: str) -> float:
    return float(_load()["thresholds"][name])
