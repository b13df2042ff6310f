"""The word classes and patterns of a pack's questions.toml, prepared when first used."""

import re
from functools import cache

from skillsleuth.corpora.questions import section
from skillsleuth.language.scripts import OPTIONAL_MARKS

_NEVER = "(?!)"
NUMBER = r"(?<![\d.:])(\d{1,9})(?![.:]?\d)"
# Spellings that writers use for one another: a letter with or without its hamza or its dot.
_VARIANTS = str.maketrans("أإآ", "ااا", "\u093c")
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")


def folded(text: str) -> str:
    """One spelling of those that mean the same. Case is kept."""
    return text if text.isascii() else _OPTIONAL.sub("", text).translate(_VARIANTS)


@cache
def word_class(name: str, language: str) -> tuple[str, ...]:
    listed = section("words", language).get(name, "")
    return tuple(filter(None, (entry.strip() for entry in listed.split(","))))


@cache
def cue(name: str, language: str, table: str = "patterns") -> re.Pattern[str]:
    """For `folded` text. It never matches if the pack lacks it."""
    pattern = section(table, language).get(name, _NEVER)
    return re.compile(folded(pattern).replace("{n}", NUMBER), re.IGNORECASE)


def as_the_user(words: str, language: str) -> str:
    """Reported speech as it would be said: "if your bus is late" to "is my bus late"."""
    if cue("direct_question", language).match(words):
        return words
    for pattern, replacement in section("rewording", language).items():
        words = re.sub(pattern, replacement, words, flags=re.IGNORECASE)
    return words
