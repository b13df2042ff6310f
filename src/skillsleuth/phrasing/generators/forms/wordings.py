"""The different things that could be said, before any is put in a form."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora.phrasing import Frame
from skillsleuth.phrasing.generators.forms.frames import Bindings, find_frame
from skillsleuth.phrasing.generators.forms.parsing import VERB_FIRST, ParsedSeed, UtteranceKind
from skillsleuth.phrasing.generators.forms.phrases import Values, any_of, with_be
from skillsleuth.phrasing.generators.forms.synonyms import is_about_words, other_verbs, other_words
from skillsleuth.phrasing.generators.vocabulary import among, inflect

_VARIABLE = re.compile(r"<(\w+)(?:\.(\w+))?>")
_MOST_SYNONYMS = 6

Change = Callable[[str], str | None]


def _gerund(action: str) -> str | None:
    """None for two actions, whose second verb would have to change too."""
    return None if {"and", "or", "then"} & set(action.split()) else inflect(action, "VBG")


CHANGES: Mapping[str, Change] = {
    "ing": _gerund,
    "any": any_of,
    "is": with_be,
    "pursuit": lambda action: action if among(action.split()[0], "pursuits") else None,
    "own": lambda action: None if {"me", "us"} & set(action.split()) else action,
    "bare": lambda phrase: re.sub(r"^(?:an?|the|my) ", "", phrase),
    "definite": lambda phrase: phrase if phrase.startswith(("the ", "my ")) else None,
    "indefinite": lambda phrase: phrase if among(phrase.split()[0], "indefinites") else None,
}


@dataclass(frozen=True, slots=True)
class Rewording:
    """`role` is an UtteranceKind, or a form if the text is whole. Those of a `family` are alike.

    `distance` counts the changes from the seed, each of which may be a small mistake. One that has
    been put in a form has its `template`, and that one's `rank`: the commoner come first.
    """

    role: str
    text: str
    family: str
    distance: int = 0
    template: str = ""
    rank: int = 0


def fill(template: str, bindings: Bindings, changes: Mapping[str, Change] = CHANGES) -> str | None:
    """None if a variable lacks a value, or the form that the template wants of it."""
    pieces = _pieces(template)
    text = pieces[0]
    for name, change, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        value = bindings.get(name)
        if value and change:
            value = changes[change](value)
        if not value:
            return None
        text += value + following
    return text


@cache
def _pieces(template: str) -> list[str]:
    return _VARIABLE.split(template)


def wordings(parsed: ParsedSeed, intent: str, values: Values) -> Iterator[Rewording]:
    found = None if parsed.kind is UtteranceKind.PROHIBITION else find_frame(parsed, intent, values)
    if found is None:
        yield from _own_wordings(parsed, values)
        return
    frame, bindings = found
    is_sentence = parsed.kind in (*VERB_FIRST, UtteranceKind.QUESTION, UtteranceKind.STATEMENT)
    if is_sentence and not frame.alone:
        yield from _own_wordings(parsed, values)
    yield from _frame_wordings(frame, bindings, reword=not is_about_words(parsed.text))


def _own_wordings(parsed: ParsedSeed, values: Values) -> Iterator[Rewording]:
    verb_first = parsed.kind in VERB_FIRST
    for text in (parsed.text, *other_verbs(parsed.text, values, verb_first)):
        distance = int(text != parsed.text)
        # "Remember my address" is not for the user to do, though "save my address" may be.
        verb = text.split()[0]
        is_delegated = parsed.kind is UtteranceKind.ACTION and among(verb, "assistant_verbs")
        kind = UtteranceKind.COMMAND if is_delegated else parsed.kind
        yield Rewording(kind, text, text, distance)
        for other in other_words(text, verb_first)[:_MOST_SYNONYMS]:
            yield Rewording(kind, other, text, distance + 1)


def _frame_wordings(frame: Frame, bindings: Bindings, reword: bool) -> Iterator[Rewording]:
    variants = [
        bindings | {name: other}
        for name, phrase in bindings.items()
        for other in (other_words(phrase) if reword else ())
    ]
    for role, templates in frame.templates.items():
        for expansions in templates:
            for template in expansions:
                for variant in (bindings, *variants[:_MOST_SYNONYMS]):
                    if text := fill(template, variant):
                        yield Rewording(role, text, expansions[0], 1 + (variant is not bindings))
