"""The packs' patterns for what a sentence does (prompts.toml) and what it says (rules.toml)."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora import packs

PROMPTS, RULES = "prompts", "rules"
_NUKTA = "\u093c"
# Arabic is written with or without its vowel marks, and with several forms of alef. Hindi is
# written with or without its nukta, and with either of two signs for a nasal.
_BARE = str.maketrans(
    dict.fromkeys("أإآ", "\u0627")
    | dict.fromkeys(map(chr, (0x640, *range(0x64B, 0x653), ord(_NUKTA))))
    | {chr(code): unicodedata.normalize("NFD", chr(code))[0] for code in range(0x958, 0x960)}
    | {"\u0901": "\u0902", "’": "'", "\u00a0": " ", "\u202f": " "}
)


@dataclass(frozen=True, slots=True)
class Writing:
    """The English pack's rules.toml explains these."""

    signs: Mapping[str, str]
    like_code: list[str]
    capital_nouns: bool


@cache
def writing(language: str) -> Writing:
    """As in English, for a language that has no pack."""
    table = packs.table(language, RULES) or packs.table(packs.DEFAULT_LANGUAGE, RULES)
    return Writing(**table["writing"])


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """As the patterns meet it. No character becomes two."""
    return text if text.isascii() else text.translate(_BARE)


@cache
def compiled(topic: str, name: str, languages: frozenset[str]) -> re.Pattern[str]:
    """An entry is a list of alternatives, or a string with one on each line."""
    listed: list[str] = []
    for language in sorted(languages):
        entry = packs.table(language, topic).get(name, ())
        listed += entry.splitlines() if isinstance(entry, str) else entry
    return re.compile(bare("|".join(listed)) or "(?!)", re.IGNORECASE)


def has_wording(name: str, language: str) -> bool:
    return name in packs.table(language, RULES)


@cache
def worded_languages() -> tuple[str, ...]:
    """Those whose pack has wording for the rules."""
    return tuple(each for each in packs.languages(RULES) if each in packs.languages(PROMPTS))
