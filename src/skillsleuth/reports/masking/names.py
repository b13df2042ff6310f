"""The names of a run's skills and developers, and every place where a text spells one.

A name is kept as its letters and digits alone, so Story Time, story_time and storytime are one.
A text is looked up a word at a time, so its cost hardly grows with the number of names.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from skillsleuth.model.skill import Skill
from skillsleuth.reports.masking.words import (
    Token,
    commonness,
    cue_words,
    is_unspaced,
    tokens,
    word_set,
)

_MAX_TOKENS = 64  # of a name
_MAX_GAP = 8  # characters between two of its words
_SHORTEST_GLUED, _LONGEST_GLUED = 6, 60  # letters of a name inside a longer word, and of that word
_SHORTEST_CUT = 10  # letters of a name that an ellipsis cuts short
_SHORTEST_SURNAME = 3
_AFFIX = 3  # letters, as in "bot" or "my"
_TAGLINE = re.compile(r": | [-–—|(]|[（【：]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_HAN_NAME = re.compile("[\u3400-\u9fff]{3,5}")  # a family name, then a given one


class NameKind(IntEnum):
    """Of two that are spelt alike, the first wins."""

    SKILL = 0
    DEVELOPER = 1
    SURNAME = 2
    PIECE = 3  # any other word of a developer's name


@dataclass(frozen=True, order=True, slots=True)
class Name:
    """`owner` is the skill's id or the developer's whole name."""

    kind: NameKind
    owner: str
    has_punctuation: bool = False


@dataclass(frozen=True, slots=True)
class Spelling:
    """Words of a text that spell a name, and may or may not mean it."""

    start: int
    end: int
    name: Name
    words: Sequence[Token]


class Names:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self._names: dict[str, Name] = {}
        for skill in skills:
            for key, name in _names_of(skill):
                self._names[key] = min(name, self._names.get(key, name))
        self._keys = sorted(self._names)

    def spellings(self, text: str, words: Sequence[Token], language: str) -> Iterator[Spelling]:
        for first, word in enumerate(words):
            yield from self._beginning_at(text, words, first)
            is_long = _SHORTEST_GLUED < len(word.key) <= _LONGEST_GLUED
            is_odd = is_long and not commonness(text[word.start : word.end], language)
            if is_odd and (name := self._glued(word.key, language)):
                yield Spelling(word.start, word.end, name, [word])

    def _beginning_at(self, text: str, words: Sequence[Token], first: int) -> Iterator[Spelling]:
        key, at, start = "", 0, words[first].start
        for last in range(first, min(first + _MAX_TOKENS, len(words))):
            word = words[last]
            if key and word.start - words[last - 1].end > _MAX_GAP:
                return
            if key and word.key == "and":
                continue
            key += word.key
            at = bisect_left(self._keys, key, at)
            if at == len(self._keys) or not self._keys[at].startswith(key):
                return
            is_cut = len(key) >= _SHORTEST_CUT and text.startswith("…", word.end)
            if is_cut or self._keys[at] == key:
                name = self._names[self._keys[at]]
                yield Spelling(start, word.end, name, words[first : last + 1])

    def _glued(self, word: str, language: str) -> Name | None:
        """The name in a word such as "mystorytimebot", if all the rest is an affix or a word."""

        def is_whole(piece: str) -> bool:
            return len(piece) <= _AFFIX or commonness(piece, language) > 0

        for start in range(len(word) - _SHORTEST_GLUED + 1):
            stem = word[start : start + _SHORTEST_GLUED]
            at = bisect_left(self._keys, stem)
            if not "".join(self._keys[at : at + 1]).startswith(stem) or not is_whole(word[:start]):
                continue
            for end in range(len(word), start + _SHORTEST_GLUED - 1, -1):
                name = self._names.get(word[start:end])
                if name and is_whole(word[end:]) and not commonness(word[start:end], language):
                    return name
        return None


def _names_of(skill: Skill) -> Iterator[tuple[str, Name]]:
    spoken = skill.model.invocation_name if skill.model else ""
    short = _TAGLINE.split(skill.name, maxsplit=1)[0]
    titles = {skill.id, skill.name, skill.invocation_name, spoken, short}
    written = [*((title, NameKind.SKILL) for title in titles), *_developer_names(skill.developer)]
    written += [
        (plain, kind) for text, kind in written if (plain := text.translate(_UMLAUTS)) != text
    ]
    for text, kind in written:
        keys = [word.key for word in tokens(text[:1000])[:_MAX_TOKENS]]
        key = "".join(keys[:1] + [key for key in keys[1:] if key != "and"])
        if key and key not in cue_words("wake_words"):
            owner = skill.id if kind is NameKind.SKILL else skill.developer
            yield key, Name(kind, owner, any(mark in text for mark in ".,;:!?"))


def _developer_names(developer: str) -> Iterator[tuple[str, NameKind]]:
    yield developer, NameKind.DEVELOPER
    words = re.findall(r"[^\s,.;:/|()&・]+", developer[:1000])
    forms = word_set("legal_forms")
    while len(words) > 1 and (words[-1].lower() in forms or len(words[-1]) == 1):
        words.pop()
    yield (bare := re.sub("株式会社|合同会社|有限会社", "", " ".join(words))), NameKind.DEVELOPER
    if _HAN_NAME.fullmatch(developer):
        yield bare[:2], NameKind.SURNAME
    general = word_set("trades") | forms
    is_person = 1 < len(words) <= 4 and not general & {word.lower() for word in words}
    for position, word in enumerate(words):
        is_last = position == len(words) - 1
        is_surname = is_person and (position == 0 if is_unspaced(word) else is_last)
        if word.lower() not in general and (len(word) >= _SHORTEST_SURNAME or is_unspaced(word)):
            for piece in {word, *(half for half in word.split("-") if len(half) > _AFFIX)}:
                yield piece, NameKind.SURNAME if is_surname else NameKind.PIECE
