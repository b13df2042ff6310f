"""The word lists and thresholds by which a chatbot's answers are compared."""

import re
from functools import cache

from skillsleuth.corpora import load

_FILE = "answers/answers"


def nonsense() -> list[str]:
    return list(load.table(_FILE)["nonsense"])


@cache
def contrasts() -> dict[str, tuple[int, str]]:
    """For each word, the number of its kind of fact, and the value that it stands for."""
    return {
        word: (kind, value.partition("/")[0])
        for kind, values in enumerate(load.table(_FILE)["contrasts"])
        for value in values.split()
        for word in value.split("/")
    }


def word_list(name: str) -> frozenset[str]:
    return load.words(_FILE, "words", name)


def pattern(name: str) -> re.Pattern[str]:
    return load.pattern(_FILE, "patterns", name)


def threshold(name: str) -> float:
    return float(load.table(_FILE)["thresholds"][name])
