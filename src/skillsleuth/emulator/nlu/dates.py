"""AMAZON.DATE: a day, week, weekend, month, season, year or decade, in Alexa's ISO 8601 forms.

As on Alexa, a date with no year or no month is the next one on or after today.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from skillsleuth.emulator.nlu.durations import (
    AMOUNT_ROLES,
    DAY,
    DECADE,
    MONTH,
    WEEK,
    WEEKEND,
    YEAR,
    amounts,
)
from skillsleuth.emulator.nlu.holidays import holiday_in
from skillsleuth.language.lexicon import Token, lexicon_for
from skillsleuth.language.numbers import Reading, readings

_ROLES = AMOUNT_ROLES | {"now", "day", "weekday", "month", "season", "holiday", "step", "part"}
_ROLES |= {"ahead", "ago", "decade", "era", "oh", "article", "day_mark", "half_of_day"}
_ROLES |= {"date_filler"}
_NUMBERS = ("number", "ordinal", "oh")
_SEASONS = ("WI", "SP", "SU", "FA")  # as the packs list them; each ends in month 2, 5, 8 or 11
_FURTHEST_OFFSET = 1000
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d)|\.)?")
# The explorer may say again what a slot has held.
_AS_SENT = re.compile(r"\d{4}-(?:w[0-5]\d(?:-we)?|(?:0[1-9]|1[0-2])(?:-xx)?|xx-xx|wi|sp|su|fa)")
_MONTH_OR_YEAR = re.compile(r"\d{4}(?:-\d\d)?")


def parse_date(text: str, today: date, locale: str) -> str | None:
    settings = lexicon_for(locale).settings
    with suppress(ValueError):
        if found := _in_figures(text, today, settings):
            return found
    for reading in readings(text, locale, _ROLES):
        with suppress(ValueError, OverflowError):  # "february thirtieth"
            if found := _in_words(reading, today, settings.get("month_first", False)):
                is_padded = _MONTH_OR_YEAR.fullmatch(found) and not settings.get("short_dates")
                return f"{found}-XX-XX"[: len("YYYY-MM-DD")] if is_padded else found
    return None


def _in_figures(text: str, today: date, settings: Mapping[str, Any]) -> str | None:
    if _AS_SENT.fullmatch(text):
        return text.upper()
    if found := _YEAR_FIRST.fullmatch(text):
        return date(int(found[1]), int(found[3]), int(found[4])).isoformat()
    found = _YEAR_LAST.fullmatch(text)
    # Without a year, "3.5" may be a decimal and "3-5" a range.
    if not found or not (found[4] or found[2] in ("/." if settings.get("decimal_comma") else "/")):
        return None
    first, second = int(found[1]), int(found[3])
    month, day = (first, second) if settings.get("month_first") else (second, first)
    year = int(found[4]) if found[4] else None
    if year is not None and year < 100:
        year += 1900 if year > 31 else 2000
    return _day(month, day, year, today)


def _in_words(reading: Reading, today: date, month_first: bool) -> str | None:
    tokens = [token for token in reading if token.role not in ("article", "day_mark")]
    words = {token.role: token for token in tokens if token.role not in _NUMBERS}
    numbers = [token for token in tokens if token.role in _NUMBERS]
    if "ahead" in words or "ago" in words:
        return _offset(tokens, today)
    if len(words) + len(numbers) < len(tokens):
        return None
    step = words.pop("step").value if "step" in words else None
    # "Tomorrow night" is a day, and so is "this evening".
    if words.pop("part", None) or words.pop("half_of_day", None):
        if not (words or numbers):
            return None if step is None else (today + timedelta(min(step, 0))).isoformat()
        if not words.keys() & {"day", "weekday", "month", "holiday"}:
            return None
    if not numbers:
        return _named(words, step, today)
    if words.keys() - {"weekday", "era", "unit"} == {"month"}:
        return _in_month(tokens, words, step, today)
    era = words.pop("era", None)
    if step is None and (found := _in_year(list(words.values()), numbers, era)):
        return found
    if len(numbers) == 1:
        return _day_alone(reading, list(words.values()), step, today)
    return None if words or step is not None else _in_numbers(numbers, today, month_first)


def _in_numbers(numbers: Sequence[Token], today: date, month_first: bool) -> str | None:
    """As in "23 10 1987" and "am dritten zehnten"."""
    first, second, *rest = numbers
    year = _year(rest, None)
    if not year and (rest or not first.role == second.role == "ordinal"):
        return None
    month, day = (first, second) if month_first else (second, first)
    return _day(month.value, day.value, year, today)


def _in_year(words: Sequence[Token], numbers: Sequence[Token], era: Token | None) -> str | None:
    year = _year(numbers, era)
    match words:
        case [] if year:
            return str(year)
        case [("holiday", _, rule)] if year:
            return holiday_in(year, rule).isoformat()
        case [("season", season, _)] if year:
            return f"{year}-{_SEASONS[season]}"
        case [("decade", _, _)]:
            if len(numbers) == 1 and 20 <= numbers[0].value < 100:
                year = 1900 + numbers[0].value
            return f"{year // 10}X" if year and year % 10 == 0 else None
    return None


def _day_alone(
    reading: Reading, words: Sequence[Token], step: int | None, today: date
) -> str | None:
    """With no month named. Without its article, "fifth" is more likely a place in a list."""
    roles, day = {token.role for token in reading}, next(t for t in reading if t.role in _NUMBERS)
    is_day = "day_mark" in roles or ("article" in roles and (day.role == "ordinal" or day.text))
    match words:
        case [("unit", unit, _)] if unit == MONTH and step is not None:
            return date.fromisoformat(f"{_period(MONTH, step, today)}-{day.value:02}").isoformat()
        case [] | [("weekday", _, _)] if is_day and step is None:
            days = (today + timedelta(ahead) for ahead in range(62))
            return next((each.isoformat() for each in days if each.day == day.value), None)
    return None


def _offset(tokens: Sequence[Token], today: date) -> str | None:
    """As in "in two weeks", "three days ago" and "a week from friday"."""
    start = {token.role: token for token in tokens if token.role in ("day", "weekday", "holiday")}
    if start:
        today = date.fromisoformat(_named(start, None, today) or "")
    amount = [token for token in tokens if token.role not in ("ahead", "ago", *start)]
    found = amounts(amount, implies_one=True)
    if not found or len(tokens) - len(amount) > 2 or max(found.values()) > _FURTHEST_OFFSET:
        return None
    sign = -1 if any(token.role == "ago" for token in tokens) else 1
    if found.keys() <= {WEEK, DAY}:
        return (today + sign * timedelta(found[DAY], weeks=found[WEEK])).isoformat()
    if found.keys() <= {YEAR, MONTH}:
        months = 12 * found[YEAR] + found[MONTH]
        return _period(
            *((MONTH, sign * months) if MONTH in found else (YEAR, sign * found[YEAR])), today
        )
    return None


def _named(words: Mapping[str, Token], step: int | None, today: date) -> str | None:
    """A date that has no number."""
    match [words[role] for role in sorted(words)], step:
        case [("now", _, _)], None:
            return "PRESENT_REF"
        case [("day", away, _)] | [("day", away, _), ("weekday", _, _)], None:
            return (today + timedelta(away)).isoformat()
        case [("weekday", weekday, _)], _:
            ahead = (weekday - today.weekday()) % 7
            return (today + timedelta(_stepped(ahead, 7, step))).isoformat()
        case [("unit", unit, _), ("weekday", weekday, _)], int(weeks) if unit == WEEK:
            return (today + timedelta(weekday - today.weekday(), weeks=weeks)).isoformat()
        case [("month", month, _)], _:
            return _period(MONTH, _stepped((month - today.month) % 12, 12, step), today)
        case [("month", month, _), ("unit", unit, _)], int(years) if unit == YEAR:
            return f"{today.year + years}-{month:02}"
        case [("holiday", _, rule)], _:
            year = today.year + (holiday_in(today.year, rule) < today) + min(step or 0, 0)
            return holiday_in(year, rule).isoformat()
        case [("season", season, _)], _:
            last_month, steps = 3 * season + 2, step or 0
            under_way = (last_month - today.month) % 12 < 3
            year = today.year + (today.month > last_month) + (steps if under_way else min(steps, 0))
            return f"{year}-{_SEASONS[season]}"
        case [("unit", unit, _)], _ if step is not None or unit == WEEKEND:
            return _period(unit, step or 0, today)
    return None


def _stepped(ahead: int, cycle: int, step: int | None) -> int:
    """How far off a weekday or a month is: the next one is never the present one."""
    if not step:
        return ahead
    return ahead + step * cycle if step < 0 else (ahead or cycle) + (step - 1) * cycle


def _period(unit: int, steps: int, today: date) -> str | None:
    if unit in (WEEK, WEEKEND):
        year, week, _ = (today + timedelta(weeks=steps)).isocalendar()
        return f"{year}-W{week:02}" + ("-WE" if unit == WEEKEND else "")
    if unit == MONTH:
        year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
        return f"{year}-{month + 1:02}"
    return {YEAR: str(today.year + steps), DECADE: f"{today.year // 10 + steps}X"}.get(unit)


def _in_month(
    tokens: Sequence[Token], words: Mapping[str, Token], step: int | None, today: date
) -> str | None:
    month, era, at = words["month"].value, words.get("era"), tokens.index(words["month"])
    before, after = ([t for t in side if t.role in _NUMBERS] for side in (tokens[:at], tokens[at:]))
    # "may twenty twenty" is a month, but "may twenty nineteen ninety" is a day.
    if not (before and after) and (year := _year(before or after, era)):
        return f"{year}-{month:02}"
    splits = [(before, after), (after, before)] if before else [(after[:1], after[1:])]
    for day, year_words in splits[::-1] if era else splits:
        year = _year(year_words, era) or _short_year(year_words)
        if "unit" in words:
            if words["unit"].value != YEAR or step is None or year_words:
                continue
            year = today.year + step
        if len(day) == 1 and day[0].value <= 31 and (year or not year_words):
            return _day(month, day[0].value, year, today)
    return None


def _day(month: int, day: int, year: int | None, today: date) -> str:
    if year is None:
        year = today.year + ((month, day) < (today.month, today.day))
        year += -year % 4 if (month, day) == (2, 29) else 0
    return date(year, month, day).isoformat()


def _short_year(numbers: Sequence[Token]) -> int | None:
    """As in "3. Mai 87". It is too large to be a day."""
    is_year = len(numbers) == 1 and numbers[0].role == "number" and 31 < numbers[0].value < 100
    return 1900 + numbers[0].value if is_year else None


def _year(numbers: Sequence[Token], era: Token | None) -> int | None:
    """In words, it may come in groups: "nineteen eighty seven"."""
    if any(each.role == "ordinal" or (each.text and len(numbers) > 1) for each in numbers):
        return None
    year = int("".join(str(each.value) for each in numbers) or 0) + (era.value if era else 0)
    return year if numbers and 1000 <= year < 2200 else None
