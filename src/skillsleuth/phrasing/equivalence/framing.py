"""A request in plain words, and without its courtesies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from skillsleuth.corpora.equivalence import wording
from skillsleuth.language.numbers import NUMBER_WORDS, parse_number, parse_ordinal
from skillsleuth.language.text import tidy, words
from skillsleuth.model.limits import MAX_COMMAND_CHARACTERS

_LONGEST_NUMBER = 8
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# What punctuation means between digits has to be kept before the punctuation goes.
_FIGURES = (
    (re.compile(r"(?<=\d):00\b|(?<=\d),(?=\d{3}\b)|(?<=\d):(?=\d\d)"), ""),
    (re.compile(r"(?<=\d)\.(?=\d)"), " point "),
    (re.compile(r"(?<!\S)-(?=\d)"), "minus "),
)


def plain_words(text: str) -> str:
    """Lower case, with no punctuation or contractions, and with numbers in digits."""
    text = tidy(text[:MAX_COMMAND_CHARACTERS]).translate(wording().symbols)
    for pattern, replacement in _FIGURES:
        text = pattern.sub(replacement, text)
    text = " ".join(words(unicodedata.normalize("NFKD", text).translate(_NO_ACCENTS)))
    for pattern, replacement in wording().rewrites:
        text = pattern.sub(replacement, text)
    return " ".join(_with_digits(text.split()))


def core(plain: str) -> str:
    """ "play jazz" of "could you play jazz for me please". A word is always left."""
    while closing := wording().closing.search(plain):
        plain = plain[: closing.start()]
    while opening := wording().opening.match(plain):
        plain = plain[opening.end() :]
    return plain


def _with_digits(said: Sequence[str]) -> Iterator[str]:
    at = 0
    while at < len(said):
        length, word = _number_at(said, at) or (1, said[at])
        yield word
        at += length


def _number_at(said: Sequence[str], at: int) -> tuple[int, str] | None:
    """The longest number that begins here: how many words it has, and its digits."""
    first = said[at]
    if first not in NUMBER_WORDS and not first.isdecimal():
        # "second" is as often a unit of time, but then it follows a number or "a".
        is_unit = first == "second" and at and (said[at - 1] == "a" or parse_number(said[at - 1]))
        ordinal = None if is_unit else parse_ordinal(first)
        return None if ordinal is None else (1, str(ordinal))
    for length in range(min(_LONGEST_NUMBER, len(said) - at), 0, -1):
        phrase = " ".join(said[at : at + length])
        if (number := parse_number(phrase)) is not None:
            return length, str(number)
        if not phrase.endswith(" second") and (number := parse_ordinal(phrase)) is not None:
            return length, str(number)
    return None
