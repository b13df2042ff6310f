"""The default generator's lexicon. Its notation is in docs/explanations/generators.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora import load

# The first frame that matches is used, so the particular comes before the general.
_FRAME_FILES = ("conversation", "personal", "tasks", "questions", "content", "answers")
_INNERMOST_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")

# Under the name of a form or of a kind of request, templates, each as all of its expansions.
Templates = Mapping[str, tuple[tuple[str, ...], ...]]


@dataclass(frozen=True, slots=True)
class Frame:
    """Whole other ways to say what matches a pattern. `alone` sets the seed's own words aside.

    With `intents`, it applies only where the intent's name has one of those words.
    """

    patterns: tuple[str, ...]
    templates: Templates
    alone: bool
    intents: frozenset[str]


@dataclass(frozen=True, slots=True)
class Synonyms:
    """Any of `heard` may become any of `said`, in the one sense that the conditions select.

    `objects` are classes of noun that a verb must govern; "none" and "any" count as classes.
    One of `near`, and none of `unless`, must be in the sentence.
    """

    heard: tuple[str, ...]
    said: tuple[str, ...]
    objects: frozenset[str]
    near: frozenset[str]
    unless: frozenset[str]


def _entries(text: str) -> tuple[str, ...]:
    """A list is written as one string, with "_" for a space inside an entry."""
    return tuple(entry.replace("_", " ") for entry in text.split())


def expand(template: str) -> tuple[str, ...]:
    """Every expansion of "(this|that) [perhaps]", in the order written."""
    choice = _INNERMOST_CHOICE.search(template)
    if choice is None:
        return (" ".join(template.split()),)
    options = choice[1].split("|") if choice[2] is None else ["", *choice[2].split("|")]
    before, after = template[: choice.start()], template[choice.end() :]
    expansions = (expansion for option in options for expansion in expand(before + option + after))
    return tuple(dict.fromkeys(expansions))


def _templates(table: Mapping[str, list[str]]) -> Templates:
    return {name: tuple(map(expand, templates)) for name, templates in table.items()}


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_entries(load.table("phrasing/words")["lists"][name]))


@cache
def contractions() -> Mapping[str, str]:
    return dict(load.table("phrasing/words")["contractions"])


@cache
def wrappers(name: str) -> tuple[str, ...]:
    """Words around a request that only say how it is put, the longest first."""
    found = (
        phrase
        for template in load.table("phrasing/words")["wrappers"][name]
        for phrase in expand(template)
    )
    return tuple(sorted(found, key=len, reverse=True))


@cache
def noun_classes() -> Mapping[str, frozenset[str]]:
    """Each noun, with the classes that it is in."""
    classes: dict[str, frozenset[str]] = {}
    for name, nouns in load.table("phrasing/nouns")["classes"].items():
        for noun in _entries(nouns):
            classes[noun] = classes.get(noun, frozenset()) | {name}
    return classes


@cache
def forms() -> Mapping[str, Templates]:
    """For each kind of request, the templates that put it in each form."""
    return {kind: _templates(table) for kind, table in load.table("phrasing/forms").items()}


@cache
def frames() -> tuple[Frame, ...]:
    return tuple(
        Frame(
            tuple(pattern for template in row["when"] for pattern in expand(template)),
            _templates({k: v for k, v in row.items() if k not in ("when", "alone", "intents")}),
            row.get("alone", False),
            frozenset(_entries(row.get("intents", ""))),
        )
        for name in _FRAME_FILES
        for row in load.table(f"phrasing/frames/{name}")["frame"]
    )


@cache
def synonyms(part: str) -> tuple[Synonyms, ...]:
    """`part` is verbs, nouns or modifiers."""
    return tuple(
        Synonyms(
            _entries(f"{row.get('same', '')} {row.get('from', '')}"),
            _entries(f"{row.get('same', '')} {row.get('to', '')}"),
            *(frozenset(_entries(row.get(key, ""))) for key in ("objects", "near", "unless")),
        )
        for row in load.table(f"phrasing/{part}")["synonyms"]
    )
