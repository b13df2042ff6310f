"""The word lists by which privacy policies are read."""

import re
from collections.abc import Iterable
from functools import cache

from skillsleuth.corpora import load

_HYPHENS = str.maketrans(dict.fromkeys("-‐‑–_", " "))


def unhyphenated(text: str) -> str:
    """The text as the phrases expect it, with every offset unchanged."""
    return text.translate(_HYPHENS)


def phrases(key: str) -> list[str]:
    """A list by its dotted key, such as "verbs.collecting"."""
    entry = load.table("privacy/phrases")
    for name in key.split("."):
        entry = entry[name]
    return list(entry)


def any_of(expressions: Iterable[str]) -> str:
    """A regular expression for any of these, as whole words."""
    return rf"(?<!\w)(?:{'|'.join(expressions)})(?:(?<!\w)|(?!\w))"


def any_listed(*keys: str) -> str:
    return any_of(phrase for key in keys for phrase in phrases(key))


@cache
def pattern(*keys: str) -> re.Pattern[str]:
    return re.compile(any_listed(*keys), re.IGNORECASE)
