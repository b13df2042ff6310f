"""The details on which two answers can disagree, however alike their sentence vectors are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora import builtins
from skillsleuth.corpora.answers import contrasts, word_list
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.numbers import parse_number, parse_ordinal
from skillsleuth.language.scripts import MARKS, OPTIONAL_MARKS, UNSPACED
from skillsleuth.language.text import sentences, tidy

_ADDRESS = r"https?://\S*[\w/]|[\w.+-]{1,64}@[\w.-]*\w|\bwww\.\S*[\w/]"
_WORD = rf"(?:[^\W\d]|[{MARKS}])+(?:'\w+)*"
_NUMBER = r"(?:(?<![\w-])-)?\d+(?:[.:]\d+)*"
_TOKEN = re.compile(rf"{_ADDRESS}|{_NUMBER}|[$€£]|{_WORD}|[,;.!?،、]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPELLINGS = (
    (re.compile(f"[{OPTIONAL_MARKS}]"), ""),
    (re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:[.:]00|st|nd|rd|th)\b"), ""),
    (re.compile(r"(?i)(?<=\d) ?([ap])\.?m\b|\b([ap])\.m\."), r" \1\2_m"),
    (re.compile(r"(?i)\bcan't\b|\bcannot\b"), "can not"),
    (re.compile(r"(?i)\bwon't\b"), "will not"),
    (re.compile(r"(?i)n't\b"), " not"),
)
_PUNCTUATION = frozenset(",;.!?،、")
_LONGEST_NUMBER = 8  # words


@dataclass(frozen=True, slots=True)
class Facts:
    """`words` are in lower case, with numbers in digits. `denied` are those that follow a "not"."""

    words: tuple[str, ...]
    numbers: tuple[str, ...]
    names: frozenset[str]
    denied: frozenset[str]
    negations: frozenset[str]

    @property
    def is_negative(self) -> bool:
        return bool(self.negations)

    @property
    def content(self) -> frozenset[str]:
        return frozenset(self.words) - word_list("filler") - self.negations

    @property
    def frame(self) -> tuple[str, ...]:
        """The words, with a gap for each number."""
        return tuple("#" if word in self.numbers else word for word in self.words)


@lru_cache(maxsize=4096)
def facts_of(text: str, locale: str = DEFAULT_LANGUAGE) -> Facts:
    text = _idioms(locale).sub("", tidy(text))
    for spelling, plain in _SPELLINGS:
        text = spelling.sub(plain, text)
    words, names, denied = [], set(), set()
    for sentence in sentences(text):
        tokens, is_denying = _TOKEN.findall(sentence), False
        later = () if builtins.grammar_of(locale).capital_nouns else tokens[1:]
        names |= {t.lower() for t in later if t[0].isupper() and t.partition("'")[0] != "I"}
        names |= {t.lower() for t in tokens if re.fullmatch(_ADDRESS, t)}
        for word in _in_digits([token.lower() for token in tokens], locale):
            if word in _PUNCTUATION or word == "but":
                is_denying = False
                continue
            words.append(word)
            if is_denying:
                denied.add(word)
            is_denying |= _is_negation(word, locale)
    return Facts(
        tuple(words),
        tuple(word for word in words if word.lstrip("-")[:1].isdecimal()),
        frozenset(names - contrasts().keys()),
        frozenset(denied),
        frozenset(word for word in words if _is_negation(word, locale)),
    )


@cache
def _idioms(locale: str) -> re.Pattern[str]:
    listed = (
        *builtins.word_list("idioms", locale),
        *builtins.word_list("idioms", DEFAULT_LANGUAGE),
    )
    edge = rf"(?:\b|(?<=[{UNSPACED}{MARKS}]))"
    return re.compile(f"{edge}(?:{'|'.join(map(re.escape, listed))}){edge}", re.IGNORECASE)


def _is_negation(word: str, locale: str) -> bool:
    """In an unspaced script, a whole clause is one word here."""
    listed = builtins.word_list("negations", locale)
    return any(each in word for each in listed) if _UNSPACED.search(word) else word in listed


def disagreement(one: Facts, other: Facts) -> str:
    """What the other answer has changed; empty if nothing. It may add or leave out a detail."""
    if _numbers_differ(one, other):
        if one.numbers and other.numbers:
            return _became(one.numbers, other.numbers)
        number = next(number for number in one.numbers + other.numbers if number != "1")
        return f"it {'lacks' if one.numbers else 'adds'} the number {number}"
    if _denies(one, other) or _denies(other, one):
        return "one denies what the other says"
    ours, theirs = _values(one), _values(other)
    for kind in ours.keys() & theirs.keys():
        if ours[kind] - theirs[kind] and theirs[kind] - ours[kind]:
            return _became(sorted(ours[kind]), sorted(theirs[kind]))
    gone, new = one.names - {*other.words}, other.names - {*one.words}
    return _became(sorted(gone), sorted(new)) if gone and new else ""


def _numbers_differ(one: Facts, other: Facts) -> bool:
    if one.frame == other.frame:
        return one.numbers != other.numbers
    ours, theirs = {*one.numbers}, {*other.numbers}
    if not (ours and theirs):
        return bool((ours | theirs) - {"1"})  # "one" is often no number: "which one?"
    return bool(ours - theirs and theirs - ours)


def _denies(one: Facts, other: Facts) -> bool:
    """Not so if the denial is of something that the other does not mention."""
    if not one.is_negative or other.is_negative:
        return False
    return bool(one.denied & other.content) or one.words[0] == "no" or not one.denied


def _values(facts: Facts) -> dict[int, set[str]]:
    values: dict[int, set[str]] = {}
    for kind, value in (contrasts()[word] for word in facts.words if word in contrasts()):
        values.setdefault(kind, set()).add(value)
    return values


def _became(before: Sequence[str], after: Sequence[str]) -> str:
    gone = [word for word in before if word not in after]
    new = [word for word in after if word not in before]
    sides = (gone, new) if gone and new else (before, after)
    return " became ".join(", ".join(side[:4]).replace("_", "") for side in sides)


def _in_digits(words: Sequence[str], locale: str) -> Iterator[str]:
    plain, joint = (builtins.word_list(n, locale) for n in ("function_words", "conjunctions"))

    def is_spelt_number(word: str) -> bool:
        is_word = not any(map(str.isdecimal, word)) and word not in plain
        return is_word and parse_number(word, locale) is not None

    start = 0
    while start < len(words):
        word, length = words[start], 1
        if is_spelt_number(word):
            for length in range(min(_LONGEST_NUMBER, len(words) - start), 0, -1):
                run = words[start : start + length]
                is_whole = all(is_spelt_number(each) or each in joint[:1] for each in run)
                if is_whole and (number := parse_number(" ".join(run), locale)) is not None:
                    word = str(number)
                    break
        elif word.isalpha() and (number := parse_ordinal(word, locale)) is not None:
            word = str(number)
        yield word
        start += length
