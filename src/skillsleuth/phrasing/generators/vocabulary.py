"""What a single word can be, by the project's lists and lemminflect's dictionary."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from skillsleuth.corpora.phrasing import contractions, word_list
from skillsleuth.language.numbers import parse_number

_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_CONTRACTED = re.compile(r"(?:i am|(?:we|they|you) are|(?:it|that|what|where|who|how) is)(?= \S)")
_SOUNDS_LIKE_A_VOWEL = re.compile(r"(?!uni|us[eu]|eu|one\b|once)[aeiou]|hour|honest")


def among(word: str, *lists: str) -> bool:
    return word in _union(lists)


@cache
def _union(lists: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(word_list, lists))


def is_slot(word: str) -> bool:
    """A slot, or other words that are held aside as one."""
    return word.startswith("{")


def is_number(word: str) -> bool:
    return word.lstrip("$£€")[:1].isdigit() or (word != "a" and parse_number(word) is not None)


def is_function_word(word: str) -> bool:
    lists = ("determiners", "prepositions", "subjects", "objects", "auxiliaries", "subordinators")
    return among(word, *lists, "question_words", "conjunctions")


def name_words(name: str) -> list[str]:
    """The words of an identifier such as GetHighScoreIntent or {song_name}."""
    return [part.lower() for part in _NAME_PART.findall(name)]


@lru_cache(maxsize=8192)
def lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    """By universal part of speech; empty for a word that the dictionary lacks."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))


@lru_cache(maxsize=8192)
def inflect(phrase: str, tag: str) -> str:
    """`tag` is the Treebank's. A verb's first word changes, and a noun's last."""
    from lemminflect import getInflection

    words = phrase.split()
    head = 0 if tag.startswith("VB") else -1
    if tag not in ("VB", "NN"):
        words[head] = next(iter(getInflection(words[head], tag)), words[head])
    return " ".join(words)


def is_base_verb(word: str) -> bool:
    if among(word, "commands", "moves", "states"):
        return True
    return word in lemmas(word).get("VERB", ()) and not is_function_word(word)


def is_participle(word: str) -> bool:
    verbs = [verb for verb in lemmas(word).get("VERB", ()) if verb != word]
    return any(word in (inflect(verb, "VBG"), inflect(verb, "VBN")) for verb in verbs)


def is_finite_verb(word: str) -> bool:
    """Whether it can be nothing but a verb with a subject, as "arrived" and "sounds" are."""
    if among(word, "auxiliaries", "finite_verbs"):
        return True
    return set(lemmas(word)) == {"VERB"} and not word.endswith("ing") and not is_base_verb(word)


def singular(noun: str) -> str:
    if among(noun, "mass_nouns") or noun in lemmas(noun).get("NOUN", ())[:1]:
        return noun
    return lemmas(noun).get("NOUN", (noun,))[0]


def uncontract(text: str) -> str:
    return " ".join(contractions().get(word, word) for word in text.split())


def contract(text: str) -> str:
    """Only its opening, since "what time it is in rome" cannot be shortened."""
    opening = _CONTRACTED.match(text)
    if opening is None or text[opening.end() :] in (" it", " this"):
        return text
    subject, verb = opening[0].split()
    return f"{subject}'{verb[1:]}{text[opening.end() :]}"


def indefinite_article(word: str) -> str:
    return "an" if _SOUNDS_LIKE_A_VOWEL.match(word) else "a"
