"""The day on which a holiday falls, by the rule that its pack gives."""

from datetime import date, timedelta

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def holiday_in(year: int, rule: str) -> date:
    """A rule is "12-25", "easter-2", or "11-22>thu" for the first Thursday from November 22."""
    if rule.startswith("easter"):
        return _easter(year) + timedelta(int(rule.removeprefix("easter") or 0))
    earliest, _, weekday = rule.partition(">")
    day = date.fromisoformat(f"{year}-{earliest}")
    return day + timedelta((_WEEKDAYS.index(weekday) - day.weekday()) % 7 if weekday else 0)


def _easter(year: int) -> date:
    """The Sunday after the Gregorian calendar's full moon of spring."""
    century, golden = year // 100, year % 19
    days = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
    full_moon = date(year, 3, 21) + timedelta(days - (days == 29 or (days == 28 and golden > 10)))
    return full_moon + timedelta(7 - full_moon.isoweekday() % 7)
