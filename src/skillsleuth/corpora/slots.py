"""What is said for built-in slot types, and the shapes in which they arrive."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from skillsleuth.corpora import load, packs
from skillsleuth.corpora.builtins import slot_examples, type_kind

_FILE = "explorer/slots"


@dataclass(frozen=True, slots=True)
class ValueShape:
    kinds: list[str]
    meaning: str
    pattern: str
    value: str
    words: Mapping[str, str] = field(default_factory=dict)

    def fits(self, value: str) -> bool:
        return bool(re.fullmatch(self.pattern, value))


@cache
def odd_shapes(type_name: str) -> tuple[ValueShape, ...]:
    rows = load.table(_FILE)["shapes"]
    return tuple(ValueShape(**row) for row in rows if type_kind(type_name) in row["kinds"])


def month_in_words(day: date, locale: str) -> str:
    return slot_examples("AMAZON.Month", _spoken(locale))[day.month - 1]


def day_in_words(day: date, locale: str, *, with_year: bool = False) -> str:
    """As in "October 23" and "23. Oktober 1987"."""
    form: str = packs.table(_spoken(locale), "values")["dates"][
        "day_and_year" if with_year else "day"
    ]
    return form.format(day=day.day, month=month_in_words(day, locale), year=day.year)


def _spoken(locale: str) -> str:
    return locale if packs.table(locale, "values") else packs.DEFAULT_LANGUAGE


def has_entities(type_name: str) -> bool:
    vendor, _, name = type_name.partition(".")
    return vendor == "AMAZON" and name in load.words(_FILE, "with_entities")
