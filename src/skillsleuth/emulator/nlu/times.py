"""AMAZON.TIME, on the 24-hour clock, and AMAZON.DURATION, in ISO 8601."""

import re

from skillsleuth.language.numbers import VOCABULARY, parse_number

_PARTS_OF_DAY: dict[str, str] = VOCABULARY["parts_of_day"]
_NAMED_HOURS, _NAMED_MINUTES = VOCABULARY["hours"], VOCABULARY["minutes"]
_HALF_OF_DAY = re.compile(
    r"(?:(?<=\d)|(?:^| ))(?:([ap]) ?m|(?:in the |at |this |to)?(morning|afternoon|evening|night))$"
)
_AROUND_THE_HOUR = re.compile(r"(.+?)(?: minutes?)? (past|after|to|before) (.+)")
_DIGITAL = re.compile(r"(\d\d?):(\d\d)")

# Each unit's letter, its place in the format, and what half of it is.
_UNITS = {
    "year": ("Y", 0, (6, "month")),
    "month": ("M", 1, (15, "day")),
    "week": ("W", 2, (84, "hour")),
    "day": ("D", 3, (12, "hour")),
    "hour": ("H", 4, (30, "minute")),
    "minute": ("M", 5, (30, "second")),
    "second": ("S", 6, (0, "second")),
}
_ISO_DURATION = re.compile(r"p(?=.*\d)(?:\d+[ymwd]){0,4}(?:t(?:\d+[hms]){1,3})?")


def parse_time(text: str) -> str | None:
    """With no "a.m." or "p.m.", the hour is taken as it was said."""
    text = re.sub(r"o'? ?clock|[.,]", " ", text).replace("-", " ")
    text = " ".join(text.split()).removeprefix("at ")
    half = _HALF_OF_DAY.search(text)
    if half and not half.start():
        return _PARTS_OF_DAY.get(half[2])
    clock = text[: half.start()] if half else text
    shift = 0
    if around := _AROUND_THE_HOUR.fullmatch(clock):
        minutes = _NAMED_MINUTES.get(around[1]) or parse_number(around[1])
        if not minutes or not 0 < minutes < 60:
            return None
        shift, clock = minutes if around[2] in ("past", "after") else -minutes, around[3]
    if (time := _clock(clock)) is None:
        return None
    hour, minute = time
    if half and 1 <= hour <= 12:
        small_hours = half[2] == "night" and hour % 12 < 5
        hour = hour % 12 + (0 if small_hours or half[1] == "a" or half[2] == "morning" else 12)
    hour, minute = divmod((hour * 60 + minute + shift) % (24 * 60), 60)
    return f"{hour:02}:{minute:02}"


def _clock(text: str) -> tuple[int, int] | None:
    if text in _NAMED_HOURS:
        return _NAMED_HOURS[text], 0
    words = text.split()
    digital = _DIGITAL.fullmatch(text)
    splits = [digital.groups()] if digital else []
    splits += [(" ".join(words[:n]), " ".join(words[n:]) or "0") for n in (2, 1)]
    for hour_words, minute_words in splits:
        hour = parse_number(hour_words)
        minute = 0 if minute_words == "hundred" else parse_number(minute_words)
        if hour is not None and minute is not None and 0 <= hour < 24 and 0 <= minute < 60:
            return hour, minute
    return None


def parse_duration(text: str) -> str | None:
    if _ISO_DURATION.fullmatch(text):
        return text.upper()
    amounts = _amounts(re.sub(r"(?<=\w)-|,", " ", text).split())
    if not amounts:
        return None
    parts = sorted((_UNITS[unit][1], f"{n}{_UNITS[unit][0]}") for unit, n in amounts.items())
    days = "".join(part for place, part in parts if place < 4)
    hours = "".join(part for place, part in parts if place >= 4)
    return f"P{days}T{hours}" if hours else f"P{days}"


def _amounts(words: list[str]) -> dict[str, int] | None:
    amounts: dict[str, int] = {}
    pending: list[str] = []
    last_unit = ""

    def add(count: int, unit: str) -> None:
        amounts[unit] = amounts.get(unit, 0) + count

    for word in words:
        if word.removesuffix("s") not in _UNITS:
            pending += [word] if pending or word != "and" else []
            continue
        said, last_unit, pending = " ".join(pending), word.removesuffix("s"), []
        if said in ("half", "half a", "half an", "a half"):
            add(*_UNITS[last_unit][2])
            continue
        whole = said.removesuffix(" and a half")
        count = 1 if whole in ("a", "an") else parse_number(whole)
        if count is None or count < 0:
            return None
        add(count, last_unit)
        if whole != said:
            add(*_UNITS[last_unit][2])
    if last_unit and pending == ["a", "half"]:  # "an hour and a half"
        add(*_UNITS[last_unit][2])
    elif pending or words[-1:] == ["and"]:
        return None
    return amounts
