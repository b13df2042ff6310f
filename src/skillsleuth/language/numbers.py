"""Whole numbers as people say them in English, or write them in digits."""

import re
from collections.abc import Sequence
from functools import lru_cache

from skillsleuth.corpora import load

VOCABULARY = load.table("languages/en/numbers")
_CARDINALS: list[str] = VOCABULARY["cardinals"].split()
_VALUES = (*range(20), *range(20, 101, 10), 10**3, 10**6, 10**9, 10**12)
NUMBER_WORDS = dict(zip(_CARDINALS, _VALUES, strict=True))
_CARDINAL_OF = dict(zip(VOCABULARY["ordinals"].split(), _CARDINALS, strict=True))
_REPEATS = VOCABULARY["repeats"]
_MAX_CHARACTERS = 200
_SEPARATOR = re.compile(r"\s+|(?<=\w)-(?=\w)")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ORDINAL_DIGITS = re.compile(r"(\d+)(?:st|nd|rd|th)")


@lru_cache(maxsize=4096)
def parse_number(text: str) -> int | None:
    """From "23", "minus twenty-three", "a hundred and five" or "nineteen eighty seven"."""
    words = _split(text)
    negative = words[:1] in (["minus"], ["negative"], ["-"])
    words = words[negative:]
    number = _cardinal(words)
    # "oh" alone is no number, and "2 3" is two of them.
    if number is None and len(words) > 1 and not any(word.isdecimal() for word in words):
        digits = _digits(words)
        number = int(digits) if digits else None
    return -number if number and negative else number


@lru_cache(maxsize=4096)
def parse_ordinal(text: str) -> int | None:
    """From "3rd", "the third" or "twenty-first"."""
    words = _split(text)
    words = words[words[:1] == ["the"] :]
    if len(words) == 1 and (match := _ORDINAL_DIGITS.fullmatch(words[0])):
        return int(match[1])
    if words and words[-1] in _CARDINAL_OF:
        return _cardinal([*words[:-1], _CARDINAL_OF[words[-1]]])
    return None


@lru_cache(maxsize=4096)
def parse_digits(text: str) -> str | None:
    """A code or a phone number, its leading zeros kept: "0455" for "oh four double five"."""
    words = _split(text)
    if len(words) > 1 and (number := _cardinal(words)) is not None:
        return str(number)
    return None if words in (["oh"], ["o"]) else _digits(words)


def _split(text: str) -> list[str]:
    if len(text) > _MAX_CHARACTERS:
        return []
    text = _THOUSANDS_COMMA.sub("", text.lower()).strip(" \t\r\n.!?").replace(",", " ")
    sign = ["-"] if text.startswith("-") else []
    return sign + [word for word in _SEPARATOR.split(text[len(sign) :]) if word]


def _value(word: str) -> int | None:
    return int(word) if word.isdecimal() else NUMBER_WORDS.get(word)


def _cardinal(words: Sequence[str]) -> int | None:
    """Splits at the largest scale word: what is before it multiplies, what is after it adds."""
    scale = max((NUMBER_WORDS.get(word, 0) for word in words), default=0)
    if scale < 100:
        return _small(words)
    at = [NUMBER_WORDS.get(word) for word in words].index(scale)
    head, tail = list(words[:at]), list(words[at + 1 :])
    times = 1 if head in ([], ["a"]) else _cardinal(head)
    rest = _cardinal(tail[tail[0] == "and" :]) if tail else 0
    if not times or rest is None or times >= scale or rest >= scale:
        return None
    return times * scale + rest


def _small(words: Sequence[str]) -> int | None:
    if len(words) == 1:
        return _value(words[0])
    if len(words) == 2:
        tens, units = (NUMBER_WORDS.get(word, 0) for word in words)
        if 20 <= tens <= 90 and 1 <= units <= 9:
            return tens + units
    return None


def _digits(words: Sequence[str]) -> str | None:
    digits, rest = "", ["zero" if word in ("oh", "o") else word for word in words]
    while rest:
        times = _REPEATS[rest.pop(0)] if rest[0] in _REPEATS and len(rest) > 1 else 1
        length = 2 if rest[1:2] == ["hundred"] or _small(rest[:2]) is not None else 1
        group, rest = rest[:length], rest[length:]
        number = _cardinal(group)
        if number is None or NUMBER_WORDS.get(group[0], 0) >= 100:
            return None
        digits += (group[0] if group[0].isdecimal() and len(group) == 1 else str(number)) * times
    return digits or None
