"""What Alexa knows without being told: built-in intents, slot types and ways to open a skill."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from skillsleuth.corpora import load, packs
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE, language_of

_COMMON = "slot_types"  # what holds in every language
_SEPARATOR = re.compile(r"\s*[,\n]\s*")


@dataclass(frozen=True, slots=True)
class InvocationPhrases:
    """Templates hold {name} and {request}, and come plainest first."""

    wake_words: tuple[str, ...]
    launch: tuple[str, ...]
    one_shot: tuple[str, ...]
    exit: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NameRules:
    """What an invocation name may not hold. The English pack explains these tables."""

    wake: tuple[str, ...] = ()
    unverified_wake: tuple[str, ...] = ()
    reserved: tuple[str, ...] = ()
    launch: tuple[str, ...] = ()
    connecting: tuple[str, ...] = ()
    small: tuple[str, ...] = ()
    documented: bool = False
    bars_hyphens: bool = False
    one_word: bool = False
    unspaced: bool = False


@dataclass(frozen=True, slots=True)
class ExampleWords:
    alexa: tuple[str, ...] = ()
    opening: tuple[str, ...] = ()
    addressing: tuple[str, ...] = ()
    no_names: tuple[str, ...] = ()
    joints: tuple[str, ...] = ()
    determiners: tuple[str, ...] = ()
    courtesies: tuple[str, ...] = ()
    glued: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Grammar:
    """How a language joins and spells its words. The English pack explains the table."""

    verb_last: bool
    capital_nouns: bool
    elided: Mapping[str, str]
    respell: tuple[tuple[re.Pattern[str], str], ...]
    prefixes: Mapping[str, str]
    suffixes: tuple[str, ...]
    compounds: tuple[str, ...]
    sounds: tuple[tuple[re.Pattern[str], str], ...]
    function_words: tuple[str, ...]


@cache
def grammar_of(locale: str) -> Grammar:
    own = _table(language_of(locale), "grammar")

    def rules(name: str) -> tuple[tuple[re.Pattern[str], str], ...]:
        return tuple((re.compile(old), new) for old, new in own.get(name, {}).items())

    return Grammar(
        verb_last=own.get("verb_last", False),
        capital_nouns=own.get("capital_nouns", False),
        elided=own.get("elided", {}),
        respell=rules("respell"),
        prefixes=own.get("prefixes", {}),
        suffixes=own.get("suffixes", ()),
        compounds=tuple(own.get("compounds", ())),
        sounds=rules("sounds"),
        function_words=word_list("function_words", locale),
    )


def intent_wordings(intent_name: str, locale: str) -> tuple[str, ...]:
    """Everyday ways to say a built-in intent, the plainest first; empty if there are none."""
    name = intent_name.partition("AMAZON.")[2]
    return _section(language_of(locale), "intents").get(name, ())


def built_in_intents(locale: str) -> tuple[str, ...]:
    """The built-in intents that have wordings in this locale."""
    return tuple(f"AMAZON.{name}" for name in _section(language_of(locale), "intents"))


def type_kind(type_name: str) -> str | None:
    """One name for the built-in types that hear the same: "city" for AMAZON.US_CITY."""
    if not type_name.startswith("AMAZON."):
        return None
    name = type_name.removeprefix("AMAZON.").lower()
    return _kinds().get(name, name)


def slot_examples(type_name: str, locale: str) -> tuple[str, ...]:
    """What a user might say for a built-in type: all of a closed list; empty if it is unknown."""
    kind = type_kind(type_name) or ""
    own = _slots(language_of(locale)).get(kind)
    return own or _section(_COMMON, "slots").get(kind, ())


def invocation_phrases(locale: str) -> InvocationPhrases:
    """English ones, for a language that Alexa does not speak."""
    own = _section(language_of(locale), "invocation")
    return InvocationPhrases(**(own or _section(DEFAULT_LANGUAGE, "invocation")))


@cache
def name_rules(locale: str) -> NameRules:
    """For a language that Alexa does not speak, only the wake words are known."""
    own = _table(language_of(locale), "names")
    return NameRules(**own) if own else NameRules(wake=name_rules(DEFAULT_LANGUAGE).wake)


@cache
def example_words(locale: str) -> ExampleWords:
    own = _table(language_of(locale), "examples")
    return ExampleWords(**(own or _table(DEFAULT_LANGUAGE, "examples")))


def word_list(name: str, locale: str) -> tuple[str, ...]:
    """A list from the language's [words] table, such as "courtesies"; empty if it has none."""
    return _section(language_of(locale), "words").get(name, ())


def cue_lists(table: str, locale: str) -> tuple[tuple[str, ...], ...]:
    """The groups of like phrases in the language's [cues] or [openings] table."""
    return tuple(_section(language_of(locale), table).values())


@cache
def _slots(language: str) -> dict[str, tuple[str, ...]]:
    listed = packs.table(language, "values").get("slots", {})
    return {kind: _split(examples) for kind, examples in listed.items()}


@cache
def _kinds() -> dict[str, str]:
    aliases = _section(_COMMON, "kinds")
    return {name.lower(): kind for kind, names in aliases.items() for name in names}


@cache
def _section(file: str, table: str) -> dict[str, tuple[str, ...]]:
    return _table(file, table)


def _table(file: str, table: str) -> dict[str, Any]:
    entries = _raw(file, table).items()
    return {name: _split(value) if isinstance(value, str) else value for name, value in entries}


def _raw(file: str, table: str) -> dict[str, Any]:
    tables = load.table(file) if file == _COMMON else packs.table(file, "builtins")
    return dict(tables.get(table, {}))


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATOR.split(text)))
