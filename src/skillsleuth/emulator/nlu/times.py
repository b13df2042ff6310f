"""AMAZON.TIME, on the 24-hour clock."""

from collections.abc import Sequence
from datetime import time

from skillsleuth.emulator.nlu.durations import MINUTE
from skillsleuth.language.lexicon import Token, lexicon_for
from skillsleuth.language.numbers import Reading, readings

PARTS_OF_DAY = ("MO", "AF", "EV", "NI")  # as the packs list them
_MORNING, _AFTERNOON, _EVENING, _NIGHT = range(4)
_ROLES = frozenset(
    {"part", "half_of_day", "day", "step", "now", "time_filler", "unit", "oh", "o_clock"}
    | {"clock", "hour", "fraction", "shift", "past", "to", "plus", "less", "earlier"}
)
_DAY = 24 * 60


def parse_time(text: str, now: time, locale: str) -> str | None:
    """With no part of the day, the hour is taken as it was said."""
    return next(filter(None, (_time(each, now) for each in readings(text, locale, _ROLES))), None)


def mentions_now(text: str, locale: str) -> bool:
    return any(lexicon_for(locale).scan(text, {"now"}))


def _time(reading: Reading, now: time) -> str | None:
    match reading:
        case [("now", _, _)]:
            return f"{now:%H:%M}"
        case [("part", part, _)] | [("day" | "step", _, _), ("part", part, _)]:
            return PARTS_OF_DAY[part]
    parts = [token.value for token in reading if token.role in ("part", "half_of_day")]
    tokens = [token for token in reading if token.role not in ("part", "half_of_day")]
    if parts and all(end in tokens and end.role != "o_clock" for end in (reading[0], reading[-1])):
        return None  # "two p.m. twenty"
    is_only_minutes = len(tokens) == 2 and tokens[1].role == "unit"
    tokens = [token for token in tokens if token[:2] != ("unit", MINUTE)]
    if is_only_minutes or len(parts) > 2 or (minutes := _around_the_hour(tokens)) is None:
        return None
    hour, minute = divmod(minutes % _DAY, 60)
    if parts and hour <= 12:
        hour = hour % 12 + 12 * _is_after_noon(hour % 12, parts[0])
    return f"{hour:02}:{minute:02}"


def _is_after_noon(hour: int, part: int) -> bool:
    if part == _NIGHT:
        return hour >= 5
    # Words for the middle of the day, such as "mittags", take in the hour before it.
    return part == _EVENING or (part == _AFTERNOON and hour < 10)


def _around_the_hour(tokens: Sequence[Token]) -> int | None:
    """Minutes after midnight."""
    match tokens:
        case [("number" | "fraction", minutes, _), ("past" | "to" as way, _, _), *rest]:
            shift = (minutes if way == "past" else -minutes) if 0 < minutes < 60 else None
        case [("oh", 0, _), *rest] if rest and rest[0].role == "number":
            return _from_the_hour(rest)
        case [("clock", _, _), ("number" | "fraction", _, _), *_]:
            return None
        case [("shift", shift, _), *rest]:  # "halb drei"
            pass
        case _:
            return _from_the_hour(tokens)
    is_shifted_again = bool(rest) and rest[0].role == "shift"  # "fünf vor halb drei"
    return _shifted(_around_the_hour(rest) if is_shifted_again else _hour(rest), shift)


def _from_the_hour(tokens: Sequence[Token]) -> int | None:
    match [token for token in tokens[1:] if token.role != "o_clock"]:
        case []:
            return _hour(tokens)
        case [("number", 100, _)] | [("oh", 0, _), ("oh", 0, _)]:
            shift = 0  # "nineteen hundred"
        case [("number" | "fraction", shift, _)] | [("oh" | "number", 0, _), ("number", shift, _)]:
            pass
        case [("plus", _, _), ("number" | "fraction", shift, _)]:
            pass
        case [("less", _, _), ("number" | "fraction", back, _)]:
            shift = -back
        case [("number", back, _), ("earlier", _, _)]:  # "8時10分前"
            shift = -back
        case _:
            return None
    return _shifted(_hour(tokens[:1]), shift) if abs(shift) < 60 else None


def _hour(tokens: Sequence[Token]) -> int | None:
    match tokens[:-1] if tokens and tokens[-1].role == "o_clock" else tokens:
        case [("clock" | "hour", minutes, _)]:
            return minutes
        case [("number", hour, _)] if hour < 24 + (len(tokens) > 1):
            return 60 * hour
    return None


def _shifted(start: int | None, shift: int | None) -> int | None:
    """A quarter to one is 12:45."""
    if start is None or shift is None:
        return None
    return start + shift + 12 * 60 * (start == 60 and shift < 0)
