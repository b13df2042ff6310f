"""The built-in slot types that turn words into a formatted value, and take nothing else."""

import re
from datetime import date

from skillsleuth.corpora.builtins import word_list
from skillsleuth.emulator.nlu.dates import parse_date
from skillsleuth.emulator.nlu.times import parse_duration, parse_time
from skillsleuth.language.numbers import VOCABULARY, parse_digits, parse_number, parse_ordinal

FORMATTED_KINDS = frozenset(
    {"number", "four_digit_number", "ordinal", "phonenumber", "alphanumeric"}
    | {"date", "time", "duration"}
)
_SYMBOLS = VOCABULARY["symbols"]
_SHORTEST_PHONE_NUMBER = 3


def formatted(kind: str, text: str, today: date, locale: str) -> str | None:
    """The value that Alexa sends for lower-case text, or None if the text is not of this kind."""
    match kind:
        case "number":
            return _number(text, locale)
        case "ordinal":
            position = parse_ordinal(text)
            return _number(text, locale) if position is None else str(position)
        case "four_digit_number":
            # Alexa does not hold this type to four digits.
            return parse_digits(text.removeprefix("-")) or _number(text, locale)
        case "phonenumber":
            return _phone_number(text)
        case "alphanumeric":
            return _code(text)
        case "date":
            return parse_date(text, today, locale)
        case "time":
            return parse_time(text)
    return parse_duration(text)


def _number(text: str, locale: str) -> str | None:
    counting = word_list("counting", locale)
    number = counting.index(text) if text in counting else parse_number(text)
    return None if number is None else str(number)


def _phone_number(text: str) -> str | None:
    national = text.removeprefix("plus ")
    digits = parse_digits(re.sub(r"[().]", " ", national))
    if digits is None or len(digits) < _SHORTEST_PHONE_NUMBER:
        return None
    return digits if national == text else f"+{digits}"


def _code(text: str) -> str | None:
    """Letters and numbers run together: "a16" for "a. sixteen"."""
    code = ""
    pending: list[str] = []
    for word in [*re.split(r"\.?\s+", text), ""]:
        if parse_number(word) is not None:
            pending.append(word)
            continue
        if len(word) > 1 and word.isalpha() and word not in _SYMBOLS:
            return None
        code += (parse_digits(" ".join(pending)) or "") + _SYMBOLS.get(word, word)
        pending = []
    return code or None
