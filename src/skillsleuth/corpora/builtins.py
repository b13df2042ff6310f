"""What Alexa knows without being told: built-in intents, slot types and ways to open a skill."""

import re
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora import load

_DEFAULT_LANGUAGE = "en"
_SEPARATOR = re.compile(r"\s*[,\n]\s*")


@dataclass(frozen=True, slots=True)
class InvocationPhrases:
    """Templates hold {name} and {request}, and come plainest first."""

    wake_words: tuple[str, ...]
    launch: tuple[str, ...]
    one_shot: tuple[str, ...]
    exit: tuple[str, ...]


def language_of(locale: str) -> str:
    return locale[:2].lower()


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
    own = _section(language_of(locale), "slots").get(kind)
    return own or _section("common", "slots").get(kind, ())


def invocation_phrases(locale: str) -> InvocationPhrases:
    """English ones, for a language that Alexa does not speak."""
    own = _section(language_of(locale), "invocation")
    return InvocationPhrases(**(own or _section(_DEFAULT_LANGUAGE, "invocation")))


def word_list(name: str, locale: str) -> tuple[str, ...]:
    """A list from the language's [words] table, such as "courtesies"; empty if it has none."""
    return _section(language_of(locale), "words").get(name, ())


def cue_lists(table: str, locale: str) -> tuple[tuple[str, ...], ...]:
    """The groups of like phrases in the language's [cues] or [openings] table."""
    return tuple(_section(language_of(locale), table).values())


@cache
def _kinds() -> dict[str, str]:
    aliases = _section("common", "kinds")
    return {name.lower(): kind for kind, names in aliases.items() for name in names}


@cache
def _section(file: str, table: str) -> dict[str, tuple[str, ...]]:
    if file not in load.files_in("builtins"):
        return {}
    lists = load.table(f"builtins/{file}").get(table, {})
    return {name: tuple(filter(None, _SEPARATOR.split(text))) for name, text in lists.items()}
