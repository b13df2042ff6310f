"""AMAZON.DURATION, in ISO 8601."""

import re
from collections import Counter
from collections.abc import Sequence

from skillsleuth.language.lexicon import Token, lexicon_for
from skillsleuth.language.numbers import readings

YEAR, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, WEEKEND, DECADE = range(9)  # as the packs list them
AMOUNT_ROLES = frozenset({"unit", "one", "and", "fraction", "decimal", "more", "several"})
_LETTERS = "YMWDHMS"
# The unit in which a part of each is given, and how many of those it has.
_SMALLER = {YEAR: (MONTH, 12), MONTH: (DAY, 30), WEEK: (HOUR, 168), DAY: (HOUR, 24)}
_SMALLER |= {HOUR: (MINUTE, 60), MINUTE: (SECOND, 60)}
_WHOLE = 60  # fractions are in sixtieths
_ISO = re.compile(r"p(?=.*\d)(?:\d+[ymwd]){0,4}(?:t(?:\d+[hms]){1,3})?")


def parse_duration(text: str, locale: str) -> str | None:
    if _ISO.fullmatch(text):
        return text.upper()
    implies_one = lexicon_for(locale).settings.get("unit_alone_is_one", False)
    for reading in readings(text, locale, AMOUNT_ROLES | {"duration_filler"}):
        if found := amounts(reading, implies_one=implies_one):
            parts = [(unit, f"{count}{_LETTERS[unit]}") for unit, count in sorted(found.items())]
            days = "".join(part for unit, part in parts if unit < HOUR)
            hours = "".join(part for unit, part in parts if unit >= HOUR)
            return f"P{days}T{hours}" if hours else f"P{days}"
    return None


def amounts(tokens: Sequence[Token], *, implies_one: bool) -> Counter[int] | None:
    """How many there are of each unit."""
    said: list[tuple[int, int | None]] = []
    pending: list[Token] = []
    for token in tokens:
        if token.role == "unit":
            count = _sixtieths(pending) if pending else _WHOLE if implies_one else None
            if token.value > SECOND or (pending and count is None):
                return None
            said.append((token.value, count))
            pending = []
        elif pending or token.role != "and" or not said:
            pending.append(token)
    if not said or tokens[-1].role == "and":
        return None
    unit, count = said[-1]
    match pending:
        case [("number", smaller, _)] if unit in (HOUR, MINUTE) and count and smaller < _WHOLE:
            said.append((unit + 1, smaller * _WHOLE))  # "une heure trente"
        case [*_, ("fraction", _, _)] if (part := _sixtieths(pending)) and part < _WHOLE:
            if count is None and tokens[-len(pending) - 1].role != "and":
                return None  # "hora y media" is a duration, and "second half" is not
            said[-1] = unit, (count or _WHOLE) + part
        case [_, *_]:
            return None
    return _in_whole_units(said)


def _in_whole_units(said: Sequence[tuple[int, int | None]]) -> Counter[int] | None:
    found: Counter[int] = Counter()
    for unit, count in said:
        if count is None:
            return None
        whole, part = divmod(count, _WHOLE)
        if whole or not part or unit not in _SMALLER:
            found[unit] += whole
        if part and unit in _SMALLER:
            found[_SMALLER[unit][0]] += _SMALLER[unit][1] * part // _WHOLE
    return found


def _sixtieths(tokens: Sequence[Token]) -> int | None:
    match tokens:
        case [("number" | "several", count, _)]:
            return count * _WHOLE
        case [("one", _, _)]:
            return _WHOLE
        case [("fraction" | "decimal", part, _)] | [("fraction", part, _), ("one", _, _)]:
            return part
        case [("one", _, _), ("fraction", _, _), *_]:  # "a quarter of an hour"
            return _sixtieths(tokens[1:])
        case [("number", count, _), ("fraction", _, _), *_]:  # "three quarters"
            return count * each if (each := _sixtieths(tokens[1:])) else None
        case [("number", count, _), ("and", _, _), *rest] if rest and rest[-1].role == "fraction":
            return count * _WHOLE + extra if (extra := _sixtieths(rest)) else None
        case [("more", part, _)]:
            return _WHOLE + part
        case [("more", part, _), ("number", count, _)] | [("number", count, _), ("more", part, _)]:
            return count * _WHOLE + part if count else None
    return None
