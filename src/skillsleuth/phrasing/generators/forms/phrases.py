"""Noun phrases: their heads, their classes and their other forms."""

from collections.abc import Mapping, Sequence

from skillsleuth.corpora.phrasing import noun_classes
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    inflect,
    is_base_verb,
    is_finite_verb,
    is_number,
    is_participle,
    is_slot,
    lemmas,
    name_words,
    singular,
)

Values = Mapping[str, str]

_ENDS_A_PHRASE = ("prepositions", "subordinators", "question_words", "adverbs", "conjunctions")
# {fact} holds a topic or a name, not the word "fact", so it cannot stand where that word could.
_KIND_OF_THING = frozenset({"snippet", "story", "record", "report", "bet", "help", "attribute"})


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
    spoken = [part for word in words for part in values.get(word, word).split() or [word]]
    is_noun = is_noun_phrase(words)
    shapes = {
        "any": True,
        "noun": is_noun,
        "short": is_noun and len(core) == len(words),
        # Unlike "the moon made of", which follows "what is" but is not a thing.
        "plain": not any(map(is_participle, words)) and not among(words[-1], "prepositions"),
        "definite": words[0] in ("the", "my", "your", "our"),
        "indefinite": among(words[0], "indefinites"),
        "plural": singular(core[-1]) != core[-1],
        "pronoun": len(words) == 1 and among(words[0], "objects"),
        "verb": is_base_verb(words[0]),
        "slot": all(map(is_slot, words)),
        "number": all(map(is_number, spoken)),
    }
    named = head_classes(core) if is_noun else frozenset()
    return named | {shape for shape, fits in shapes.items() if fits}


def head_classes(core: Sequence[str]) -> frozenset[str]:
    known = noun_classes()
    if is_slot(core[-1]):
        # A slot is taken at its name: {songName} is a song.
        named = [word for word in name_words(core[-1]) if not among(word, "slot_name_fillers")]
        classes = known.get(singular(named[-1])) if named else None
        return (classes or frozenset()) - _KIND_OF_THING
    head = singular(core[-1])
    compound = " ".join([*core[-2:-1], head])
    return known.get(compound) or known.get(head) or known.get(core[-1], frozenset())


def is_noun_phrase(words: Sequence[str]) -> bool:
    if among(words[0], "question_words", "prepositions", "auxiliaries"):
        return False
    if among(words[0], "subjects") and not among(words[0], "determiners"):
        return False
    if len(words) > 1 and words[0] in ("me", "us", "playing", "watching", "reading"):
        return False
    for at, word in enumerate(words):
        if at and among(word, "subordinators", "question_words", "subjects"):
            return True
        is_hour = word == "am" and at > 0
        is_modifier = among(words[at - 1], "determiners") and not among(word, "auxiliaries")
        if is_finite_verb(word) and not is_hour and not is_modifier:
            return False
    return True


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
