"""Noun phrases: their heads, their classes and their missing articles."""

from collections.abc import Mapping, Sequence

from skillsleuth.corpora.phrasing import noun_classes
from skillsleuth.phrasing.generators.forms.vocabulary import (
    among,
    indefinite_article,
    inflect,
    is_base_verb,
    is_finite_verb,
    is_number,
    is_slot,
    lemmas,
    name_words,
    singular,
)

Values = Mapping[str, str]

_ENDS_A_PHRASE = ("prepositions", "subordinators", "question_words", "adverbs", "conjunctions")


def core_length(words: Sequence[str]) -> int:
    """How many words there are up to the head noun: three in "the next train to york"."""
    for at, word in enumerate(words[1:], start=1):
        follows_noun = not among(words[at - 1], "determiners")
        if word == "of" and among(words[at - 1], "quantifiers"):
            continue
        if follows_noun and among(word, *_ENDS_A_PHRASE, "subjects", "articles", "auxiliaries"):
            if words[at - 1] != "of":
                return at
        elif follows_noun and among(" ".join(words[at : at + 2]), "adverbs"):
            return at
    return len(words)


def classes_of(words: Sequence[str], values: Values) -> frozenset[str]:
    """The classes of the head noun, and those that follow from the phrase's shape."""
    if not words or among(words[0], "prepositions", "adverbs", "subordinators", "conjunctions"):
        return frozenset({"none"})
    core = words[: core_length(words)]
    found = {"any", *_head_classes(core)}
    if is_noun_phrase(words):
        found.add("noun")
        if len(core) == len(words):
            found.add("short")
    if among(words[0], "indefinites"):
        found.add("indefinite")
    if singular(core[-1]) != core[-1]:
        found.add("plural")
    if is_base_verb(words[0]):
        found.add("verb")
    if all(is_slot(word) for word in words):
        found.add("slot")
    if all(is_number(part) for word in words for part in values.get(word, word).split() or [word]):
        found.add("number")
    if len(words) == 1 and among(words[0], "objects"):
        found.add("pronoun")
    return frozenset(found)


def _head_classes(core: Sequence[str]) -> frozenset[str]:
    known = noun_classes()
    if is_slot(core[-1]):
        # A slot is taken at its name: {songName} is a song.
        named = [word for word in name_words(core[-1]) if not among(word, "slot_name_fillers")]
        return (
            known.get(singular(named[-1]), frozenset()) - _KIND_OF_THING if named else frozenset()
        )
    head = singular(core[-1])
    compound = " ".join([*core[-2:-1], head])
    return known.get(compound) or known.get(head) or known.get(core[-1], frozenset())


# {fact} holds a topic or a name, not the word "fact", so it cannot stand where that word could.
_KIND_OF_THING = frozenset({"snippet", "story", "record", "report", "bet", "help", "attribute"})


def is_noun_phrase(words: Sequence[str]) -> bool:
    if among(words[0], "subjects", "question_words", "prepositions", "auxiliaries") or (
        len(words) > 1 and words[0] in ("me", "us")
    ):
        return False
    for at, word in enumerate(words):
        if at and among(word, "subordinators", "question_words", "subjects"):
            return True
        if is_finite_verb(word) and not among(words[at - 1], "determiners"):
            return False
    return True


def with_article(words: Sequence[str], values: Values, new: bool | None = None) -> list[str]:
    """Mends shorthand such as "set alarm", if the noun is a known one.

    `new` says whether the verb makes the thing, and so takes "a"; else the noun's class decides.
    """
    words = list(words)
    core = words[: core_length(words)]
    classes = _head_classes(core) if core and not is_slot(core[-1]) else frozenset()
    if not classes or not is_noun_phrase(words):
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
    if among(core[-1], "mass_nouns") or singular(core[-1]) != core[-1]:
        return ["the"] if "device" in classes else []
    if new is None:
        new = bool(classes & {"snippet", "story", "game", "help", "bet", "ride"})
    return [indefinite_article(first) if new else "the"]


def any_of(phrase: str) -> str | None:
    """Turns "a space fact" into "any space facts". A definite phrase has no such form."""
    words = phrase.split()
    head = core_length(words) - 1
    if is_slot(words[head]) or "NOUN" not in lemmas(words[head]) or head == 0:
        return None
    if words[0] in ("some", "any"):
        return " ".join(["any", *words[1:]])
    if words[0] not in ("a", "an", "another") or among(words[head], "mass_nouns"):
        return None
    if words[1] in ("few", "little", "couple"):
        return None
    words[head] = inflect(words[head], "NNS")
    return " ".join(["any more" if words[0] == "another" else "any", *words[1:]])


def with_be(phrase: str) -> str | None:
    """Gives "are the rules", to follow "what". Only a definite phrase can be asked for so."""
    words = phrase.split()
    if among(words[0], "indefinites"):
        return None
    head = words[core_length(words) - 1]
    is_plural = singular(head) != head or among(head, "plural_nouns")
    return f"{'are' if is_plural else 'is'} {phrase}"
