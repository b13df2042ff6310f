"""The words of a phrase, and the forms in which each language puts them around a skill's name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora.builtins import example_words, invocation_phrases, name_rules, word_list
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.language.text import words

Words = tuple[str, ...]
GAP = "_"  # where a form has its request

# Japanese is written without spaces, so each of its characters counts as a word.
_PIECE = re.compile(rf"[{UNSPACED}]|[^{UNSPACED}]+")
_NO_SPACE = re.compile(rf"(?<=[{UNSPACED}']) | (?=[{UNSPACED}])")
_VOWEL_SIGN = re.compile("[\u064b-\u0652]")
_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655]")


@dataclass(frozen=True, slots=True)
class Forms:
    """All as keys. A form is what stands before the name and what stands after it."""

    wake_words: tuple[Words, ...]
    launches: frozenset[tuple[Words, Words]]
    one_shots: tuple[tuple[Words, Words], ...]
    leads: frozenset[Words]  # every launch phrase that stands before the name
    joints: tuple[Words, ...]
    determiners: tuple[Words, ...]
    courtesies: tuple[Words, ...]
    nouns: tuple[Words, ...]


def tokens_of(text: str, locale: str) -> Words:
    if text.isascii() and not example_words(locale).glued:
        return tuple(words(text))
    pieces = (piece for word in words(_VOWEL_SIGN.sub("", text)) for piece in _PIECE.findall(word))
    return tuple(part for piece in pieces for part in _unglued(piece, example_words(locale).glued))


def _unglued(word: str, prefixes: Words) -> Words:
    prefix = next((each for each in prefixes if word.startswith(each) and word != each), "")
    return (prefix, word[len(prefix) :]) if prefix else (word,)


def spelt(tokens: Sequence[str]) -> str:
    return _NO_SPACE.sub("", " ".join(tokens))


def keys(tokens: Iterable[str]) -> Words:
    """The words as they are compared: "cat's" is "cats", and "pídele" is "pidele"."""
    return tuple(map(_key, tokens))


@lru_cache(maxsize=16384)
def _key(word: str) -> str:
    plain = word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain).replace("'", "")


def squash(tokens: Iterable[str]) -> str:
    """So that "a. b. c." is "ABC"."""
    return "".join(keys(tokens))


def ends_of(wanted: str, said: Words, start: int) -> Iterator[int]:
    """Where the keys from `start` on have spelt the squashed words, if they do."""
    for end in range(start, len(said)):
        if not wanted.startswith(said[end]):
            return
        if not (wanted := wanted[len(said[end]) :]):
            yield end + 1
            return


def opening(said: Words, phrases: Iterable[Words]) -> int:
    """The length of the longest of the phrases with which these keys begin."""
    return max([len(each) for each in phrases if said[: len(each)] == each] or [0])


@cache
def forms_of(locale: str) -> Forms:
    known, around = invocation_phrases(locale), example_words(locale)

    def keyed(texts: Iterable[str]) -> tuple[Words, ...]:
        return tuple(keys(tokens_of(text, locale)) for text in texts)

    def split(template: str) -> tuple[Words, Words]:
        before, after = keyed(template.replace("{request}", f" {GAP} ").split("{name}"))
        return before, after

    launches, one_shots = frozenset(map(split, known.launch)), tuple(map(split, known.one_shot))
    leads = frozenset(lead for lead, _ in (*launches, *one_shots) if lead and GAP not in lead)
    return Forms(
        keyed(known.wake_words),
        launches | {(lead, ()) for lead, trail in one_shots if trail == (GAP,)},
        one_shots,
        leads,
        keyed(dict.fromkeys((*around.joints, *name_rules(locale).connecting))),
        keyed(around.determiners),
        keyed(around.courtesies),
        keyed(word_list("skill_nouns", locale)),
    )
