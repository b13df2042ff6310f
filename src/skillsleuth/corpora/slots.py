"""What is said for built-in slot types, and the shapes in which they arrive."""

import re
from dataclasses import dataclass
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
    phrase: str = ""

    def fits(self, value: str) -> bool:
        return bool(re.fullmatch(self.pattern, value))


@cache
def odd_shapes(type_name: str) -> tuple[ValueShape, ...]:
    rows = load.table(_FILE)["shapes"]
    return tuple(ValueShape(**row) for row in rows if type_kind(type_name) in row["kinds"])


def phrase(name: str, locale: str) -> str:
    """From the pack's [phrases]; empty if it has none."""
    return str(packs.table(locale, "values").get("phrases", {}).get(name, ""))


def month_in_words(day: date, locale: str) -> str:
    months = slot_examples("AMAZON.Month", locale)
    return months[day.month - 1] if months else str(day.month)


def day_in_words(day: date, locale: str, *, with_year: bool = False) -> str:
    """As in "October 23" and "23. Oktober 1987"."""
    form = phrase("day_and_year" if with_year else "day", locale) or day.isoformat()
    return form.format(day=day.day, month=month_in_words(day, locale), year=day.year)


def plural_endings(locale: str) -> list[tuple[str, str]]:
    """Each as that of the singular, and what takes its place."""
    listed = (each.rpartition(">") for each in packs.table(locale, "values").get("plurals", ()))
    return [(singular, plural) for singular, _, plural in listed]


def has_entities(type_name: str) -> bool:
    vendor, _, name = type_name.partition(".")
    return vendor == "AMAZON" and name in load.words(_FILE, "with_entities")
