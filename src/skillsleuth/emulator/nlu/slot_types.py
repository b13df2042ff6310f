"""What each slot type makes of some words: the value Alexa would send, and its entities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from enum import IntEnum
from functools import cache, lru_cache

from skillsleuth.corpora.builtins import grammar_of, slot_examples, type_kind
from skillsleuth.corpora.personas import persona_for
from skillsleuth.corpora.slots import plural_endings
from skillsleuth.emulator.nlu.formats import FORMATTED_KINDS, formatted
from skillsleuth.emulator.nlu.phrases import Keys, Phrase, is_unspaced, keys_of, terms
from skillsleuth.language.numbers import number_words, parse_number, readings
from skillsleuth.model.interaction import (
    DialogContext,
    InteractionModel,
    Slot,
    SlotFill,
    SlotType,
    SlotValue,
)

MAX_VALUE_WORDS = 12
REMEMBERED = 20_000
# Built-in lists that the packaged examples hold in full.
CLOSED_KINDS = frozenset({"month", "dayofweek", "us_state"})
_CALENDAR_ROLES = {"month": "month", "dayofweek": "weekday"}  # of their other names
_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}


class Fit(IntEnum):
    """How sure it is that some words are a value of a type."""

    UNLISTED = 0
    FREE_TEXT = 1  # the type takes anything
    LOOSE = 2  # the plural of a listed value, or a plain number for a time
    BUILT_IN = 3
    LISTED = 4


@dataclass(frozen=True, slots=True)
class HeardValue:
    fit: Fit
    fills: tuple[SlotFill, ...]

    @property
    def is_known(self) -> bool:
        return self.fit > Fit.FREE_TEXT


@dataclass(frozen=True, slots=True)
class _Entry:
    spelling: str
    values: tuple[SlotValue, ...] = ()


_Catalogue = dict[str, _Entry]


def _catalogue(values: Sequence[SlotValue], locale: str) -> _Catalogue:
    """Values by each of their spellings. A value's own name outranks another's synonym."""
    spellings = [(value.value, value) for value in values]
    spellings += [(synonym, value) for value in values for synonym in value.synonyms]
    catalogue: _Catalogue = {}
    for spelling, value in spellings:
        key = _lookup_key(spelling, keys_of(spelling, locale), locale)
        entry = catalogue.get(key) or _Entry(spelling)
        if value not in entry.values:
            catalogue[key] = _Entry(entry.spelling, (*entry.values, value))
    return catalogue


def _lookup_key(text: str, keys: Keys, locale: str) -> str:
    """Without spaces, since "ice cream" and "icecream" sound the same."""
    may_be_number = len(keys) > 1 and keys[0][-1].isdecimal()
    if may_be_number and (number := parse_number(text, locale)) is not None:
        return str(number)
    return _joined(keys)


def _joined(keys: Keys) -> str:
    joined = "".join(keys)
    return joined if joined.isascii() else joined.translate(_HIRAGANA)


def value_ends(phrase: Phrase, start: int) -> range:
    """Where a value that begins at `start` may end."""
    longest = MAX_VALUE_WORDS * (1 + any(map(is_unspaced, phrase.keys[start : start + 2])))
    return range(start + 1, min(len(phrase), start + longest) + 1)


def _formatted_fit(kind: str, number: str) -> Fit:
    """A number may be a time or an ordinal, but is first a number; four digits are first a year."""
    if not number.isdecimal() or kind in ("number", "phonenumber"):
        return Fit.BUILT_IN
    return Fit.LISTED if kind == "four_digit_number" and len(number) == 4 else Fit.LOOSE


def _ending(letters: str, locale: str) -> str:
    for pattern, replacement in grammar_of(locale).respell:
        letters = pattern.sub(replacement, letters)
    return letters


def _inflections(key: str, endings: Sequence[tuple[str, str]]) -> list[str]:
    """What its singular or its plural may be."""
    swaps = [*((plural, singular) for singular, plural in endings), *endings]
    return [key.removesuffix(old) + new for old, new in swaps if len(key) > 2 and key.endswith(old)]


class SlotTypes:
    def __init__(self, model: InteractionModel, conjunctions: frozenset[str]) -> None:
        self._model = model
        self.locale = model.locale
        self._conjunctions = conjunctions
        self._endings = [
            (_ending(singular, model.locale), _ending(plural, model.locale))
            for singular, plural in plural_endings(model.locale)
        ]
        self._catalogues_of = cache(self._new_catalogues)
        self._dynamic_types: tuple[SlotType, ...] = ()
        self._dynamic: dict[str, _Catalogue] = {}
        self._remembered = lru_cache(REMEMBERED)(self._read_words)

    def spellings(self, type_name: str) -> list[str]:
        """The type's listed values and synonyms, then its built-in examples."""
        listed = self._model.slot_type(type_name) or SlotType(type_name)
        return [
            *(value.value for value in listed.values),
            *(synonym for value in listed.values for synonym in value.synonyms),
            *slot_examples(type_name, self._model.locale),
        ]

    def read(self, slot: Slot, words: Phrase, context: DialogContext) -> HeardValue | None:
        """None if the slot cannot take the words, as a number slot cannot take "blue"."""
        whole = self._read_one(slot, words, context)
        if slot.multiple and not (whole and whole.is_known):
            return self._read_several(slot, words, context) or whole
        return whole

    def longest_known(
        self, slot: Slot, phrase: Phrase, start: int, context: DialogContext
    ) -> tuple[Phrase, HeardValue] | None:
        """The longest single value that begins at `start`."""
        for end in reversed(value_ends(phrase, start)):
            words = phrase.part(start, end)
            value = self._read_one(slot, words, context)
            if value and value.is_known:
                return words, value
        return None

    def listed_terms(
        self, type_names: Iterable[str], phrase: Phrase, context: DialogContext
    ) -> dict[str, set[Keys]]:
        """For each type, the terms of the phrase that are part of one of its listed values."""
        self._follow(context)
        spans = {
            _joined(keys := phrase.keys[start:end]): keys
            for start in range(len(phrase))
            for end in value_ends(phrase, start)
        }
        return {
            name: {
                term
                for catalogue in (*self._catalogues_of(name), self._dynamic.get(name, {}))
                for key in spans.keys() & catalogue.keys()
                for term in terms(spans[key])
            }
            for name in type_names
        }

    def _read_one(self, slot: Slot, words: Phrase, context: DialogContext) -> HeardValue | None:
        self._follow(context)
        moment = context.today, context.now
        return self._remembered(slot.name, slot.type, words.heard, words.keys, *moment)

    def _read_words(
        self, slot_name: str, type_name: str, heard: str, keys: Keys, today: date, now: time
    ) -> HeardValue | None:
        locale = self._model.locale
        kind, key = type_kind(type_name), _lookup_key(heard, keys, locale)
        listed, built_in = self._catalogues_of(type_name)
        dynamic = self._dynamic.get(type_name, {})

        def heard_as(fit: Fit, value: str, key: str = key) -> HeardValue:
            entities = (catalogue.get(key, _Entry("")).values for catalogue in (listed, dynamic))
            return HeardValue(fit, (SlotFill(slot_name, heard, value, *entities),))

        if entry := listed.get(key) or dynamic.get(key):
            return heard_as(Fit.LISTED, entry.spelling)
        figure = str(number_words(locale).get(key, ""))  # "une" is no number until a type lists 1
        if figure and (entry := listed.get(figure) or dynamic.get(figure)):
            return heard_as(Fit.LOOSE, entry.spelling, figure)
        if kind in FORMATTED_KINDS:
            if (value := formatted(kind, heard, today, locale, now)) is None:
                return None
            number = key if key.isdecimal() else str(parse_number(heard, locale))
            return heard_as(_formatted_fit(kind, number), value)
        if kind == "searchquery":
            return heard_as(Fit.FREE_TEXT, heard)
        if key in built_in:
            return heard_as(Fit.BUILT_IN, built_in[key].spelling)
        for inflected in _inflections(key, self._endings):
            if inflected in listed or inflected in dynamic or inflected in built_in:
                return heard_as(Fit.LOOSE, heard, inflected)
        if kind in CLOSED_KINDS:
            role = _CALENDAR_ROLES.get(kind, "")
            is_named = any([t.role for t in r] == [role] for r in readings(heard, locale, {role}))
            return heard_as(Fit.BUILT_IN, heard) if is_named else None
        # Alexa writes numbers in digits, whatever the slot's type.
        return heard_as(Fit.UNLISTED, key if key.isdecimal() else heard)

    def _read_several(self, slot: Slot, words: Phrase, context: DialogContext) -> HeardValue | None:
        """The longest known values from left to right; what lies between them is unlisted."""
        values: list[HeardValue | None] = []
        position = unread = 0
        while position <= len(words):
            known = self.longest_known(slot, words, position, context)
            end = position + (len(known[0]) if known else 1)
            if known or position == len(words) or words.keys[position] in self._conjunctions:
                if unread < position:
                    values.append(self._read_one(slot, words.part(unread, position), context))
                values += [known[1]] if known else []
                unread = end
            position = end
        found = [value for value in values if value]
        if not found or len(found) < len(values):
            return None
        return HeardValue(min(r.fit for r in found), tuple(f for r in found for f in r.fills))

    def _new_catalogues(self, type_name: str) -> tuple[_Catalogue, _Catalogue]:
        """Of the type's listed values, and of its built-in examples."""
        listed = self._model.slot_type(type_name) or SlotType(type_name)
        locale = self._model.locale
        examples = (*slot_examples(type_name, locale), *persona_for(locale).for_slot(type_name))
        return _catalogue(listed.values, locale), _catalogue([*map(SlotValue, examples)], locale)

    def _follow(self, context: DialogContext) -> None:
        """Take up the context's dynamic entities."""
        if context.dynamic_types is not self._dynamic_types:
            self._dynamic_types = context.dynamic_types
            locale = self._model.locale
            self._dynamic = {t.name: _catalogue(t.values, locale) for t in context.dynamic_types}
            self._remembered.cache_clear()
