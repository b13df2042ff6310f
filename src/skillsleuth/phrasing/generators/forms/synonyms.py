"""Other words for a sentence's verbs, nouns and modifiers, in the sense that it uses them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from skillsleuth.corpora.phrasing import Synonyms, noun_classes, synonyms
from skillsleuth.phrasing.generators.forms.phrases import Values, classes_of, core_length
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    indefinite_article,
    inflect,
    is_function_word,
    is_number,
    is_slot,
    lemmas,
    singular,
)

_TAGS = {"verbs": ("VB", "VBG"), "nouns": ("NN", "NNS"), "modifiers": ("NN",)}
_LONGEST_ENTRY = 4


@cache
def _index(part: str) -> Mapping[str, list[tuple[Synonyms, str]]]:
    """Each inflected form, with the groups that hear it and its tag."""
    index: dict[str, list[tuple[Synonyms, str]]] = {}
    for group in synonyms(part):
        for entry in group.heard:
            forms = {inflect(entry, tag): tag for tag in reversed(_TAGS[part])}
            for form, tag in forms.items():
                index.setdefault(form, []).append((group, tag))
    return index


def _found_at(words: Sequence[str], at: int, part: str) -> tuple[int, list[tuple[Synonyms, str]]]:
    """The end of the longest entry that starts here, and its groups that suit the sentence."""
    for end in range(min(len(words), at + _LONGEST_ENTRY), at, -1):
        if groups := _index(part).get(" ".join(words[at:end])):
            around = {form for w in (*words[:at], *words[end:]) for form in (w, singular(w))}
            return end, [
                (group, tag)
                for group, tag in groups
                if not group.unless & around and (not group.near or group.near & around)
            ]
    return at, []


def other_verbs(text: str, values: Values, verb_first: bool) -> list[str]:
    """The text with its main verb replaced by each that means the same with that object."""
    words = text.split()
    after_subjects = [at + 1 for at, word in enumerate(words) if word in ("i", "we", "to")]
    for at in [0] if verb_first else after_subjects:
        joined = _join_particle(words, at)
        end, groups = _found_at(joined, at, "verbs")
        rest = joined[end:]
        if rest and among(rest[0], "particles") and not _opens_phrase(rest):
            continue  # a phrasal verb that the lexicon lacks
        classes = classes_of(rest, values)
        for group, tag in groups:
            if not group.objects or group.objects & classes:
                verbs = (inflect(verb, tag) for verb in group.said)
                found = (" ".join([*words[:at], *_before_object(v, rest)]) for v in verbs)
                return [other for other in found if other != text]
    return []


def _opens_phrase(words: Sequence[str]) -> bool:
    return words[0] in ("on", "in") and len(words) > 1


def _join_particle(words: list[str], at: int) -> list[str]:
    """Reads "turn the lights off" as "turn off the lights"."""
    for later in range(at + 2, min(len(words), at + 7)):
        following = words[later + 1 : later + 2]
        is_particle = among(words[later], "particles") and all(
            among(word, "prepositions", "adverbs") for word in following
        )
        if is_particle and f"{words[at]} {words[later]}" in _index("verbs"):
            return [*words[: at + 1], words[later], *words[at + 1 : later], *words[later + 1 :]]
    return words


def _before_object(verb: str, rest: list[str]) -> list[str]:
    """A pronoun goes before a particle: "turn it off"."""
    *stem, last = verb.split()
    is_pronoun = rest and among(rest[0], "objects") and core_length(rest) == 1
    is_separable = len(stem) == 1 and among(last, "particles") and not among(verb, "inseparable")
    if is_pronoun and is_separable:
        return [*stem, rest[0], last, *rest[1:]]
    return [verb, *rest]


def other_words(text: str, verb_first: bool = False) -> list[str]:
    """The text with one noun or modifier replaced. A word that is itself the topic stays."""
    if is_about_words(text):
        return []
    return list(dict.fromkeys(_replacements(text.split(), int(verb_first))))


def is_about_words(text: str) -> bool:
    return any(among(word, "mentions") for word in text.split())


def _replacements(words: list[str], start: int) -> Iterator[str]:
    at = start
    while at < len(words):
        end, groups = _found_at(words, at, "nouns")
        if not (groups and _is_whole_noun(words, at, end)):
            end, groups = _found_at(words, at, "modifiers")
        for group, tag in groups[:1]:
            for entry in group.said:
                said = inflect(entry, tag)
                if said != " ".join(words[at:end]) and said not in words:
                    yield _splice(words, at, end, said)
        at = max(end, at + 1)


def _is_whole_noun(words: list[str], start: int, end: int) -> bool:
    """Not a verb, and not a part of a compound such as "phone bill" or "credit score"."""
    before = words[start - 1] if start else "the"
    if among(before, "subjects") and not among(before, "determiners"):
        return False
    is_compound = f"{before} {singular(words[start])}" in noun_classes()
    if before == "to" or among(before, "auxiliaries") or is_compound:
        return False
    is_modifier = (
        is_function_word(before)
        or is_slot(before)
        or is_number(before)
        or start == 1
        or among(before, "quantifiers", "definite_adjectives")
        or "ADJ" in lemmas(before)
    )
    following = words[end : end + 1]
    return is_modifier and all(
        is_function_word(word) or among(word, "adverbs", "finite_verbs", "predicates", "particles")
        for word in following
    )


def _splice(words: list[str], start: int, end: int, said: str) -> str:
    before = words[:start]
    if before[-1:] in (["a"], ["an"]):
        before[-1] = indefinite_article(said)
    return " ".join([*before, said, *words[end:]])
