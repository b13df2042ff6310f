"""Text as Alexa hears it: words, without case or punctuation."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise

from skillsleuth.corpora.builtins import grammar_of
from skillsleuth.language.numbers import parse_number, parse_ordinal
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS, UNSPACED
from skillsleuth.language.text import tidy

# In a script without spaces each character is a key, and about this many make a word.
CHARACTERS_A_WORD = 3
_LETTER = rf"(?:[^\W_〇{UNSPACED}]|[{MARKS}{OPTIONAL_MARKS}])"
_FIGURES = r"(?:(?<!\S)-)?\d+(?:[:.,/]\d+)+(?:[ap]m\b)?|(?<!\S)-\d+"  # 7:30, 1,000, -4
_WORD = rf"[〇一二三四五六七八九十百千]+|[{UNSPACED}]|{_LETTER}+(?:'{_LETTER}+)*(?:\+\+|#)?|&"
_UNHEARD = re.compile(f"[\u0300-\u036f{OPTIONAL_MARKS}']")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ONE_WORD = re.compile("[\u30a1-\u30fc]{2}|[\u3005\u3400-\u9fff]{2}|.[ぁぃぅぇぉゃゅょー]")
_IDLE_SPACE = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_SAME_WORD = {"&": "and", "okay": "ok"}

Keys = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """`keys` are the words in the form they are compared in: "1" for "one", "cafe" for "café"."""

    text: str
    keys: Keys
    spans: tuple[tuple[int, int], ...]

    @classmethod
    @lru_cache(maxsize=16384)
    def of(cls, text: str, locale: str) -> "Phrase":
        text = tidy(text).lower()
        found = list(_word_pattern(locale).finditer(text))
        keys = tuple([key_of(word[0], locale) for word in found])
        return cls(text, keys, tuple([word.span() for word in found]))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def heard(self) -> str:
        return self.text[self.spans[0][0] : self.spans[-1][1]] if self.spans else ""

    @property
    def written(self) -> str:
        """Without the spaces that a Japanese sample has around its slots."""
        return _IDLE_SPACE.sub("", self.heard)

    @property
    def cuts_a_word(self) -> bool:
        """Whether it begins or ends in what looks like one word, such as a run of katakana."""
        edges = self.spans[0][0], self.spans[-1][1]
        return any(_ONE_WORD.fullmatch(self.text, at - 1, at + 1) for at in edges if at)

    def part(self, start: int, end: int) -> "Phrase":
        return Phrase(self.text, self.keys[start:end], self.spans[start:end])


@lru_cache(maxsize=16384)
def keys_of(text: str, locale: str) -> Keys:
    plain = text.lower() if text.isascii() else tidy(text).lower()
    return tuple([key_of(word, locale) for word in _word_pattern(locale).findall(plain)])


@lru_cache(maxsize=65536)
def key_of(word: str, locale: str) -> str:
    grammar = grammar_of(locale)
    if word.endswith("'"):
        return grammar.elided.get(word[:-1], word)
    if word.isdecimal():
        return word if word.isascii() else "".join(str(int(digit)) for digit in word)
    # Not "une" or "eine", which are mostly articles.
    is_spelt = not any(map(str.isdecimal, word)) and word not in grammar.function_words
    if is_spelt and (number := parse_number(word, locale)) is not None and number < 100:
        return str(number)
    if (position := parse_ordinal(word, locale)) is not None:
        return f"{position}th"
    key = unicodedata.normalize("NFC", _UNHEARD.sub("", unicodedata.normalize("NFD", word)))
    for pattern, replacement in grammar.respell:
        key = pattern.sub(replacement, key)
    return _SAME_WORD.get(word) or key.casefold() or word


def is_unspaced(key: str) -> bool:
    return not key.isascii() and bool(_UNSPACED.match(key))


def word_count(keys: Sequence[str]) -> int:
    characters = sum(map(is_unspaced, keys))
    return len(keys) - characters + math.ceil(characters / CHARACTERS_A_WORD)


def terms(keys: Keys) -> list[Keys]:
    """The least that means something: each word, or each pair of characters in an unspaced run."""
    found: list[Keys] = []
    for are_characters, group in groupby(keys, is_unspaced):
        run = list(group)
        found += pairwise(run) if are_characters and len(run) > 1 else zip(run)
    return found


@cache
def _word_pattern(locale: str) -> re.Pattern[str]:
    elided = "".join(f"{re.escape(word)}'|" for word in grammar_of(locale).elided)
    return re.compile(f"{_FIGURES}|{elided}{_WORD}")
