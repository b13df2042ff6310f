"""The word lists by which a policy is read with the parser."""

import re
from collections.abc import Iterable
from functools import cache

from skillsleuth.corpora import load, packs

TOPIC = "policy"
_HYPHENS = str.maketrans(dict.fromkeys("-‐‑–_", " "))


def unhyphenated(text: str) -> str:
    """The text as the phrases expect it, with every offset unchanged."""
    return text.translate(_HYPHENS)


def phrases(key: str) -> list[str]:
    """A list by its dotted key, such as "verbs.collecting"."""
    return list(load.entry(f"languages/{packs.DEFAULT_LANGUAGE}/{TOPIC}", *key.split(".")))


def any_of(expressions: Iterable[str]) -> str:
    """A regular expression for any of these, as whole words."""
    return rf"(?<!\w)(?:{'|'.join(expressions)})(?:(?<!\w)|(?!\w))"


def any_listed(*keys: str) -> str:
    return any_of(phrase for key in keys for phrase in phrases(key))


@cache
def pattern(*keys: str) -> re.Pattern[str]:
    return re.compile(any_listed(*keys), re.IGNORECASE)


def negations(text: str) -> list[re.Match[str]]:
    """The words that negate, which the "not" of "including but not limited to" does not."""
    return list(pattern("negation.words").finditer(without_idioms(text)))


def without_idioms(text: str) -> str:
    return pattern("negation.idioms").sub(lambda match: "~" * len(match[0]), text)
