"""Text as Alexa hears it: words, without case or punctuation."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from skillsleuth.language.numbers import NUMBER_WORDS, parse_ordinal
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.language.text import tidy

# In a script without spaces, each character counts as a word.
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u064b-\u0652\u0900-\u0963])"
_WORD = re.compile(
    rf"(?:(?<!\S)-)?\d+(?:[:.,/]\d+)+(?:[ap]m\b)?|(?<!\S)-\d+"  # 7:30, 1,000, -4
    rf"|[{UNSPACED}]|{_LETTER}+(?:'{_LETTER}+)*(?:\+\+|#)?|&"
)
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
    def of(cls, text: str) -> "Phrase":
        text = tidy(text).lower()
        found = list(_WORD.finditer(text))
        return cls(text, tuple([_key(w[0]) for w in found]), tuple([w.span() for w in found]))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def heard(self) -> str:
        return self.text[self.spans[0][0] : self.spans[-1][1]] if self.spans else ""

    def part(self, start: int, end: int) -> "Phrase":
        return Phrase(self.text, self.keys[start:end], self.spans[start:end])


@lru_cache(maxsize=16384)
def keys_of(text: str) -> Keys:
    plain = text.lower() if text.isascii() else tidy(text).lower()
    return tuple(map(_key, _WORD.findall(plain)))


@lru_cache(maxsize=65536)
def _key(word: str) -> str:
    if NUMBER_WORDS.get(word, 100) < 100:
        return str(NUMBER_WORDS[word])
    if (position := parse_ordinal(word)) is not None:
        return f"{position}th"
    unaccented = re.sub("[\u0300-\u036f\u064b-\u0652']", "", unicodedata.normalize("NFD", word))
    return _SAME_WORD.get(word) or unicodedata.normalize("NFC", unaccented).casefold()
