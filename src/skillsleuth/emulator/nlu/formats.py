"""The built-in slot types that turn words into a formatted value, and take nothing else."""

import re
from datetime import date, time

from skillsleuth.emulator.nlu.dates import parse_date
from skillsleuth.emulator.nlu.durations import parse_duration
from skillsleuth.emulator.nlu.times import parse_time
from skillsleuth.language.lexicon import lexicon_for
from skillsleuth.language.numbers import parse_digits, parse_number, parse_ordinal
from skillsleuth.model.scenario import DEFAULT_CLOCK

FORMATTED_KINDS = frozenset(
    {"number", "four_digit_number", "ordinal", "phonenumber", "alphanumeric"}
    | {"date", "time", "duration"}
)
_SHORTEST_PHONE_NUMBER = 3
_USUAL_TIME = DEFAULT_CLOCK.time()


def formatted(
    kind: str, text: str, today: date, locale: str, now: time = _USUAL_TIME
) -> str | None:
    """The value that Alexa sends for lower-case text, or None if the text is not of this kind."""
    match kind:
        case "number":
            return _number(text, locale)
        case "ordinal":
            position = parse_ordinal(text, locale)
            return _number(text, locale) if position is None else str(position)
        case "four_digit_number":
            # Alexa does not hold this type to four digits.
            return parse_digits(text.removeprefix("-"), locale) or _number(text, locale)
        case "phonenumber":
            return _phone_number(text, locale)
        case "alphanumeric":
            return _code(text, locale)
        case "date":
            return parse_date(text, today, locale)
        case "time":
            return parse_time(text, now, locale)
    return parse_duration(text, locale)


def _number(text: str, locale: str) -> str | None:
    number = parse_number(text, locale)
    return None if number is None else str(number)


def _phone_number(text: str, locale: str) -> str | None:
    signs = ("+", *lexicon_for(locale).settings.get("plus", ()))
    plus = next((sign for sign in signs if text.startswith(sign)), "")
    digits = parse_digits(text.removeprefix(plus), locale)
    if digits is None or len(digits) < _SHORTEST_PHONE_NUMBER:
        return None
    return f"+{digits}" if plus else digits


def _code(text: str, locale: str) -> str | None:
    """Letters and numbers run together: "a16" for "a. sixteen"."""
    symbols = lexicon_for(locale).settings.get("symbols", {})
    code = ""
    pending: list[str] = []
    for word in [*re.split(r"\.?\s+", text), ""]:
        if parse_number(word, locale) is not None:
            pending.append(word)
            continue
        if word not in symbols and (not word.isascii() or (len(word) > 1 and word.isalpha())):
            return None
        code += (parse_digits(" ".join(pending), locale) or "") + symbols.get(word, word)
        pending = []
    return code or None
