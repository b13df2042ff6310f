"""Whole numbers as people say them in each pack's language, or in any script's digits."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, lru_cache
from itertools import islice

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.lexicon import Lexicon, Token, Words, lexicon_for

Reading = tuple[Token, ...]

_MOST_READINGS = 64
_WHOLE = ("cardinal", "ordinal")
_PARTS = (*_WHOLE, "and", "one", "fraction", "more")  # the roles that a number is made of


@cache
def number_words(locale: str = DEFAULT_LANGUAGE) -> Mapping[str, int]:
    """The cardinals that are one word, without their accents."""
    forms = lexicon_for(locale).forms.items()
    return {
        w[0]: t.value for w, each in forms for t in each if len(w) == 1 and t.role == "cardinal"
    }


NUMBER_WORDS = number_words()


@lru_cache(maxsize=4096)
def parse_number(text: str, locale: str = DEFAULT_LANGUAGE) -> int | None:
    """From "23", "minus twenty-three", "einundzwanzig", "二十三" or "nineteen eighty seven"."""
    for reading in readings(text, locale, {"minus", "oh", "repeat"}):
        sign, rest = (-1, reading[1:]) if reading[0].role == "minus" else (1, reading)
        if len(rest) == 1 and rest[0].role == "number":
            return sign * rest[0].value
        # "2 3" is two numbers.
        if not any(token.text for token in rest) and (digits := _digits(rest)):
            return sign * int(digits)
    return None


@lru_cache(maxsize=4096)
def parse_ordinal(text: str, locale: str = DEFAULT_LANGUAGE) -> int | None:
    """From "3rd", "the third", "vingt et unième" or "三番目"."""
    for reading in readings(text, locale, {"article"}):
        match reading:
            case [("ordinal", place, _)] | [("article", _, _), ("ordinal", place, _)]:
                return place
    return None


@lru_cache(maxsize=4096)
def parse_digits(text: str, locale: str = DEFAULT_LANGUAGE) -> str | None:
    """A code or a phone number, its leading zeros kept: "0455" for "oh four double five"."""
    apart = re.sub(r"[.,]", " ", text)
    found = map(_digits, readings(apart, locale, {"oh", "repeat", "digit_filler"}))
    return next(filter(None, found), None)


def readings(text: str, locale: str, roles: Set[str]) -> list[Reading]:
    """The ways to read all of a text as numbers and words of these roles, the likeliest first.

    A number is one token, whose role is "number" or "ordinal". Fillers are left out.
    """
    lexicon = lexicon_for(locale)
    words = _split(text, locale)
    if not words.each or not all(map(lexicon.may_know, words.each)):
        return []
    known: dict[int, list[Reading]] = {len(words.each): [()]}

    def onwards(start: int) -> list[Reading]:
        if start not in known:
            others = (
                each for each in lexicon.tokens_at(words.each, start) if each[0].role in roles
            )
            tokens = sorted([*_numbers_at(lexicon, words, start), *others], key=lambda t: -t[1])
            found = (
                rest if token.role.endswith("filler") else (token, *rest)
                for token, end in tokens
                for rest in onwards(end)
            )
            known[start] = list(dict.fromkeys(islice(found, _MOST_READINGS)))
        return known[start]

    return [reading for reading in onwards(0) if reading]


@lru_cache(maxsize=4096)
def _split(text: str, locale: str) -> Words:
    return lexicon_for(locale).split(text)


def _numbers_at(lexicon: Lexicon, words: Words, start: int) -> Iterator[tuple[Token, int]]:
    def next_of(at: int, *roles: str) -> tuple[Token, int] | None:
        tokens = lexicon.tokens_at(words.each, at) if at < len(words.each) else ()
        return next((each for each in tokens if each[0].role in roles), None)

    prefix = next_of(start, "before_ordinal")
    parts: list[Token] = []
    end = prefix[1] if prefix else start
    while part := next_of(end, *_PARTS):
        parts.append(part[0])
        end = part[1]
        if (value := _value(parts, lexicon)) is None:
            continue
        following = next_of(end, "cardinal") if end in words.joined else None
        if following and max(value, following[0].value) > 9:
            continue  # "三十" is not a three and a ten
        outermost = parts[0] if lexicon.settings.get("units_first") else parts[-1]
        has_ordinal = any(each.role == "ordinal" for each in parts)
        if suffix := next_of(end, "after_ordinal"):
            yield Token("ordinal", value), suffix[1]
        if prefix or "ordinal" in (outermost.role, parts[-1].role):
            yield Token("ordinal", value), end
        elif not has_ordinal:
            yield Token("number", value, parts[0].text if len(parts) == 1 else ""), end


def _value(parts: Sequence[Token], lexicon: Lexicon) -> int | None:
    """Splits at the largest word: what is before it multiplies, what is after it adds."""
    if len(parts) == 1:
        return parts[0].value if parts[0].role in _WHOLE else None
    values = [0 if part.text or part.role not in _WHOLE else part.value for part in parts]
    largest = max(values, default=0)
    if largest < lexicon.settings.get("least_scale", 100):
        return _tens_and_units(parts, lexicon)
    at, scale = values.index(largest), 10 ** (len(str(largest)) - 1)
    head, tail = parts[:at], parts[at + 1 :]
    times = _times(head, lexicon)
    rest = _value(tail[tail[0].role == "and" :], lexicon) if tail else 0
    # Nothing multiplies a word such as "doscientos".
    if not times or rest is None or times >= scale or rest >= scale or (head and largest != scale):
        return None
    return round(times * largest) + rest


def _times(parts: Sequence[Token], lexicon: Lexicon) -> float | None:
    """As in "a hundred", "half a million" and "साढ़े तीन हज़ार"."""
    match parts:
        case [] | [("one", _, _)]:
            return 1
        case [("fraction", sixtieths, _)] | [("fraction", sixtieths, _), ("one", _, _)]:
            return sixtieths / 60
        case [("more", sixtieths, _), *rest] if whole := _value(rest, lexicon) if rest else 1:
            return whole + sixtieths / 60
    return _value(parts, lexicon)


def _tens_and_units(parts: Sequence[Token], lexicon: Lexicon) -> int | None:
    def kind(part: Token) -> str:
        if part.role not in _WHOLE or part.text:
            return part.role
        is_tens = part.value % 10 == 0 and part.value >= (10 if part.role == "ordinal" else 20)
        return "tens" if is_tens else "units" if 0 < part.value < 10 else ""

    if " ".join(map(kind, parts)) not in lexicon.settings.get("below_hundred", ()):
        return None
    return parts[0].value + parts[-1].value


def _digits(reading: Reading) -> str | None:
    digits, times = "", 1
    for place, token in enumerate(reading, 1):
        # "eight hundred five five five" begins with 800, and not with 805.
        has_lone_unit = token.value > 100 and 0 < token.value % 100 < 10
        is_run_on = place < len(reading) and (has_lone_unit or token.value >= 1000)
        if token.role == "repeat" and times == 1 and place < len(reading):
            times = token.value
        elif token.role == "number" and (token.text or not is_run_on):
            digits, times = digits + (token.text or str(token.value)) * times, 1
        elif token.role == "oh" and len(reading) > 1:
            digits, times = digits + str(token.value) * times, 1
        else:
            return None
    return digits or None
