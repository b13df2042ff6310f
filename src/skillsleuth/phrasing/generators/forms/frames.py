"""Finds the frame whose pattern matches a request, and what its variables stand for."""

from collections.abc import Mapping, Sequence
from functools import cache

from skillsleuth.corpora.phrasing import Frame, frames
from skillsleuth.phrasing.generators.forms.parsing import VERB_FIRST, ParsedSeed, UtteranceKind
from skillsleuth.phrasing.generators.forms.phrases import Values, classes_of
from skillsleuth.phrasing.generators.forms.shorthand import with_article
from skillsleuth.phrasing.generators.vocabulary import name_words

Bindings = dict[str, str]
_Pattern = tuple[int, tuple[str, ...]]

# These say what shape a phrase has. Any other class says that it names a known kind of thing.
_SHAPES = frozenset({"any", "verb", "slot", "number", "pronoun", "none"})


@cache
def _patterns() -> Mapping[str, list[_Pattern]]:
    """With the number of their frame, by first word; under "" if a variable comes first."""
    index: dict[str, list[_Pattern]] = {}
    for number, frame in enumerate(frames()):
        for pattern in frame.patterns:
            parts = tuple(pattern.split())
            index.setdefault("" if _is_variable(parts[0]) else parts[0], []).append((number, parts))
    return index


def find_frame(parsed: ParsedSeed, intent: str, values: Values) -> tuple[Frame, Bindings] | None:
    """The first frame that matches, by its pattern with the most words."""
    words = parsed.text.split()
    candidates = list(_patterns().get(words[0], ()))
    # Or "track my run" would be a piece of music.
    if parsed.kind not in (*VERB_FIRST, UtteranceKind.QUESTION):
        candidates += _patterns()[""]
    for number, parts in sorted(candidates, key=lambda pattern: (pattern[0], -len(pattern[1]))):
        frame = frames()[number]
        if frame.intents and frame.intents.isdisjoint(name_words(intent)):
            continue
        if (bindings := _match(parts, words, values)) is not None:
            return frame, bindings
    return None


def _is_variable(part: str) -> bool:
    return part.startswith("<")


def _match(parts: Sequence[str], words: Sequence[str], values: Values) -> Bindings | None:
    if not parts or not words:
        return None if parts or words else {}
    if not _is_variable(parts[0]):
        return _match(parts[1:], words[1:], values) if parts[0] == words[0] else None
    name, _, wanted = parts[0].strip("<>").partition(":")
    for end in range(1, len(words) + 1):
        rest = _match(parts[1:], words[end:], values)
        if rest is not None and (phrase := _bind(words[:end], wanted, values)):
            return {name: phrase, **rest}
    return None


def _bind(words: Sequence[str], wanted: str, values: Values) -> str | None:
    """`wanted` is classes, of which "," joins alternatives and "+" demands both."""
    if not wanted:
        return " ".join(words)
    classes = classes_of(words, values)
    for option in wanted.split(","):
        demanded = set(option.split("+"))
        if demanded <= _SHAPES and demanded <= classes:
            return " ".join(words)
        if demanded | {"noun"} <= classes:
            return " ".join(with_article(words, values))
    return None
