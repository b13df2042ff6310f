"""Text as a pack reads it, and what is known of its words."""

import re
from functools import cache
from typing import NamedTuple

from skillsleuth.corpora.guard import Pack
from skillsleuth.language.identify import may_be_in, other_language
from skillsleuth.language.lemma_table import lemma_rows
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS
from skillsleuth.language.text import tidy

_MONEY = re.compile(
    r"[$£€¥₹¢] ?\d[\d.,]*|\d ?[$£€¥₹¢]|(?<![\d.])\d{1,4}(?:\.[459]9|\.[59][05]|p)\b(?!%| ?[ap]\.?m)"
)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]+")
_PAUSE = re.compile(r"[,;:()、،؛]|\s[-–—]\s|[—…]|\.{2,}")
_TOKEN = re.compile(rf"[\w{MARKS}]+(?:'\w+)*|,")
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")
_LETTERS = re.compile(r"[^\W\d_]{2,}(?:'\w+)*")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*|[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_LAST_LATIN = "\u024f"
_LEAST_LEAD = 3  # nats; a slight sign of another language is enough to hold a reply


def plain(pack: Pack, text: str) -> str:
    """Lower-case words and commas, with a space between each, and any sum of money as "9 usd"."""
    text = _MONEY.sub(" 9 usd ", _ADDRESS.sub("0", tidy(text).lower()))
    text = pack.respelled(_OPTIONAL.sub("", _PAUSE.sub(",", text)))
    return " ".join(_TOKEN.findall(text)).strip(", ")


def has_question_mark(text: str) -> bool:
    return any(mark in text for mark in "?？؟¿")


def unpaused(text: str) -> str:
    return " ".join(text.replace(",", " ").split())


def from_code(pack: Pack, name: str) -> str:
    """The words of "OrderPizzaIntent" or "/buy_plan"."""
    return unpaused(plain(pack, _CAMEL.sub(" ", name)))


def without_names(pack: Pack, text: str) -> str:
    """ "Castle Cabs" is no scene from a story."""
    return plain(pack, _NAME.sub("x", tidy(text)))


def is_foreign(pack: Pack, sentence: str) -> bool:
    """Whatever the locale claims. An unknown word with a capital is taken for a name."""
    if not pack.has_dictionary:
        is_other = other_language(sentence, pack.language, _LEAST_LEAD)
        return bool(is_other) and not pack.is_a("known", plain(pack, sentence))
    tokens = _LETTERS.findall(tidy(sentence))
    if any(letter > _LAST_LATIN for token in tokens for letter in token):
        return True
    known = sum(is_word(pack, token.lower()) for token in tokens)
    unknown = sum(token.islower() and not is_word(pack, token) for token in tokens)
    return unknown >= max(known, 1) or "¿" in sentence or not may_be_in(pack.language, sentence)


def is_word(pack: Pack, word: str) -> bool:
    stem = word.partition("'")[0]
    is_common = pack.is_a("common", word) or pack.is_a("common", stem)
    return is_common or stem in _dictionary().words or word.isdecimal()


def is_verb(word: str) -> bool:
    """Whether a command could begin with it."""
    return word in _dictionary().verbs


def is_noun(word: str) -> bool:
    return word in _dictionary().nouns


class _Dictionary(NamedTuple):
    words: frozenset[str]
    verbs: frozenset[str]
    nouns: frozenset[str]


@cache
def _dictionary() -> _Dictionary:
    rows = list(lemma_rows())
    verbs = (word for word, category, lemmas in rows if category == "verb" and word in lemmas)
    nouns = (word for word, category, _ in rows if category == "noun" or word.endswith("ing"))
    return _Dictionary(frozenset(word for word, _, _ in rows), frozenset(verbs), frozenset(nouns))
