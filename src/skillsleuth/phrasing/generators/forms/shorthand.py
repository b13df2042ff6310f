"""Mends the shorthand of sample utterances: "set alarm" is not how "can you ..." goes on."""

from collections.abc import Sequence

from skillsleuth.phrasing.generators.forms.phrases import (
    Values,
    core_length,
    head_classes,
    is_noun_phrase,
)
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    indefinite_article,
    is_function_word,
    is_number,
    is_slot,
    singular,
)

_TAKES_NO_ARTICLE = frozenset({"feeling", "timetabled", "daytime", "money", "goods"})


def mend_action(action: str, values: Values) -> str:
    words = _mend_number(action.split(), values)
    if not among(words[0], "commands", "moves"):
        return " ".join(words)
    if "as" in words[:-1]:
        role = words.index("as") + 1
        words[role:] = with_article(words[role:], values, new=True)
    start = 1
    while words[start:] and (words[start] in ("me", "us") or among(words[start], "particles")):
        start += 1
    thing = words[start:]
    if thing and not is_function_word(thing[0]):
        words[start:] = with_article(thing, values, among(words[0], "making_verbs"))
    return " ".join(words)


def _mend_number(words: list[str], values: Values) -> list[str]:
    """Samples made by a script pair any word with any other: "{n} dollar", "every items"."""
    is_amount = len(words) > 2 and among(words[-1], "units") and is_slot(words[-2])
    if is_amount and values.get(words[-2]) not in ("one", "1", "a"):
        return [*words[:-1], f"{words[-1]}s"]
    pairs = zip(["", *words], words, strict=False)
    return [singular(word) if before in ("every", "each") else word for before, word in pairs]


def with_article(words: Sequence[str], values: Values, new: bool | None = None) -> list[str]:
    """Adds a missing article, if the noun is a known one.

    `new` says whether the verb makes the thing, and so takes "a"; else the noun's class decides.
    """
    words = list(words)
    core = words[: core_length(words)]
    classes = head_classes(core) if core and not is_slot(core[-1]) else frozenset()
    if not classes - _TAKES_NO_ARTICLE or not is_noun_phrase(words):
        return words
    is_mass = among(core[-1], "mass_nouns")
    if words[0] in ("a", "an") and is_mass and "snippet" in classes:
        return ["some", *words[1:]]
    first = values.get(words[0], words[0]).partition(" ")[0]
    is_counted = is_number(first) and not (len(core) > 2 and singular(core[-1]) == core[-1])
    if is_counted or any(among(w, "determiners", "quantifiers") or w.endswith("'s") for w in core):
        return words
    if any(is_number(word) for word in words[len(core) : len(core) + 1]):
        return words
    return [*_article(core, first, classes, new), *words]


def _article(core: list[str], first: str, classes: frozenset[str], new: bool | None) -> list[str]:
    if among(first, "definite_adjectives") or (classes & {"report", "record"} and not new):
        return ["the"]
    if "attribute" in classes and not new:
        return ["my"]
    if among(core[-1], "mass_nouns") and classes & {"snippet", "media"}:
        return ["the" if core[-1] in ("radio", "playback") or new is False else "some"]
    if among(core[-1], "mass_nouns") or singular(core[-1]) != core[-1]:
        return ["the"] if "device" in classes else []
    if new is None:
        new = bool(classes & {"snippet", "story", "game", "help", "bet", "ride"})
    return [indefinite_article(first) if new else "the"]
