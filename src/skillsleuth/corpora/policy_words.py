"""The words by which a policy is read without a parser. The English pack explains the layout."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import accumulate

from skillsleuth.corpora import packs
from skillsleuth.corpora.policy_phrases import TOPIC, pattern, unhyphenated

_LETTER = r"[\w\u0900-\u0963]"  # \w leaves out Devanagari's vowel signs
_ACCENTS = re.compile("[\u0300-\u036f\u093c\u0640\u064b-\u065f\u0670\u200c\u200d]")
_BETWEEN_ENTRIES = re.compile(r"(?<![\\\[]),\s+|\n")


class Role(StrEnum):
    """What a word does in a policy. Of two entries that match the same words, the first wins."""

    IGNORE = auto()
    YES = auto()
    NOTHING = auto()
    LIMIT = auto()
    CONTACT = auto()
    HELD = auto()
    TYPE = auto()
    PERSONAL = auto()
    DATA = auto()
    COLLECT = auto()
    USE = auto()
    KEEP = auto()
    NOR = auto()
    NO = auto()
    NOT = auto()
    EXCEPT = auto()
    BUT = auto()
    IF = auto()
    WHICH = auto()
    AND = auto()
    FOLLOWING = auto()
    NARROW = auto()
    OTHERS = auto()
    PURPOSE = auto()
    YOUR = auto()
    OF = auto()
    FILLER = auto()
    # No pack lists these.
    COMMA = auto()
    COLON = auto()
    VALUE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    """An `ambiguous` word has other meanings; a `coarse` one discloses no narrower type."""

    role: Role
    data_type: str | None = None
    ambiguous: bool = False
    coarse: bool = False


@dataclass(frozen=True, slots=True)
class Lexicon:
    patterns: tuple[tuple[re.Pattern[str], Entry], ...]
    verb_last: bool
    negation_follows: bool
    spellings: Mapping[str, str]

    def plain(self, text: str) -> str:
        """The text as the patterns expect it."""
        return _respelled(_folded(text), self.spellings)


def _folded(text: str) -> str:
    """Without the case, accents and hyphens in which writers differ."""
    return _unaccented(unhyphenated(text).casefold())


def is_listed(language: str) -> bool:
    return "words" in packs.table(language, TOPIC)


@cache
def lexicon(language: str) -> Lexicon:
    table = packs.table(language, TOPIC)
    listed = [(words, Entry(Role(role))) for role, words in table["words"].items()]
    for kind in ("types", "ambiguous", "coarse"):
        for name, words in table[kind].items():
            listed.append((words, Entry(Role.TYPE, name, kind != "types", kind == "coarse")))
    listed.sort(key=lambda pair: list(Role).index(pair[1].role))
    grammar = table["grammar"]
    spellings = grammar.get("spellings", {})
    patterns = (
        (_any_entry(language, _respelled(words, spellings), entry.role), entry)
        for words, entry in listed
    )
    return Lexicon(
        tuple(patterns),
        grammar.get("verb_last", False),
        grammar.get("negation_follows", False),
        spellings,
    )


def page_sign(kind: str, text: str, languages: Iterable[str]) -> str:
    """The words of an unhyphenated text that are listed under `defects.KIND`, if any."""
    signs = (_sign(kind, text, each) for each in languages if each in packs.languages(TOPIC))
    return next(filter(None, signs), "")


def _sign(kind: str, text: str, language: str) -> str:
    if not is_listed(language):
        found = pattern(f"defects.{kind}").search(text)
        return found[0] if found else ""
    signs = _any_entry(language, packs.table(language, TOPIC)["defects"][kind])
    found = signs.search(_folded(text))
    if not found:
        return ""
    # Folding moves offsets, and a finding quotes the page as it is written.
    starts = [0, *accumulate(len(_folded(letter)) for letter in text)]
    return text[bisect_right(starts, found.start()) - 1 : bisect_right(starts, found.end()) - 1]


@cache
def _any_entry(language: str, words: str, role: Role | None = None) -> re.Pattern[str]:
    """Matches these entries in folded text, with the clitics that the language joins to them."""
    grammar = packs.table(language, TOPIC)["grammar"]
    entries = sorted(filter(None, _BETWEEN_ENTRIES.split(words)), key=len, reverse=True)
    either = "|".join(entries).replace("*", r"\w{0,14}")
    if role not in grammar.get("bare", ()):
        either = f"{grammar.get('prefix', '')}(?:{either})"
    # A match may begin or end anywhere but between two letters.
    letter = grammar.get("letter", _LETTER)
    edge = f"(?:(?<!{letter})|(?!{letter}))"
    return re.compile(edge + _unaccented(f"(?:{either})").replace(r"\w", _LETTER) + edge)


def _respelled(text: str, spellings: Mapping[str, str]) -> str:
    for variant, usual in spellings.items():
        text = text.replace(variant, usual)
    return text


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    # A letter at a time: normalising takes time with the square of a run of accents.
    return "".join(map(_plain_letter, text))


@lru_cache(maxsize=4096)
def _plain_letter(letter: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", letter)))
