"""When to stop, and when to try again."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta

from skillsleuth.model.errors import InputError

FIRST_WAIT, LONGEST_WAIT = 2.0, 600.0
_UNITS = {"s": 1, "m": 60, "h": 3600}


def back_off(failures: int) -> float:
    """Seconds to wait after that many failures in a row: 2, 8, 32 and so on."""
    return float(min(FIRST_WAIT * 4 ** min(failures - 1, 10), LONGEST_WAIT))


def read_until(text: str, now: datetime) -> datetime:
    """The next time that the local clock shows `text`, or a date and time, or a span from now."""
    text = text.strip()
    with suppress(ValueError, OverflowError):
        if span := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh])", text):
            return now.astimezone() + timedelta(seconds=float(span[1]) * _UNITS[span[2]])
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
            # Without a zone until the day is known, since the clocks may change overnight.
            local = now.astimezone().replace(tzinfo=None)
            hour, _, rest = text.partition(":")
            moment = datetime.combine(local, time.fromisoformat(f"{hour:0>2}:{rest}"))
            return (moment if moment > local else moment + timedelta(days=1)).astimezone()
        if (moment := datetime.fromisoformat(text).astimezone()) > now.astimezone():
            return moment
        raise InputError(f"--until {text}: that is in the past")
    raise InputError(f"--until {text}: expected 07:00, 2030-01-31T07:00, or a span such as 8h")
