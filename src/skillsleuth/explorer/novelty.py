"""What a turn shows that no earlier one did. It reads no language, so it holds in all of them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from skillsleuth.language.text import sentences, words
from skillsleuth.model.turn import Turn

# How often one intent's text is news before it counts as more of the same. What is drawn at random
# or put together from known words may never run out, while a story in the skill's data does.
_DRAWN_SUPPLY, _WRITTEN_SUPPLY = 60, 250
_DIGITS = re.compile(r"\d+")
_BLANKS = re.compile(r"#(?: #)+")


@dataclass(frozen=True, slots=True)
class News:
    """`code` is a line, a fault or a directive. A new `memory` alone is only a promise of news."""

    code: bool = False
    text: bool = False
    memory: bool = False

    def __bool__(self) -> bool:
        return self.code or self.text


class Novelty:
    """What a staged turn shows is still news when a plain one does: only that can be a finding."""

    def __init__(self, breadth: int = 1) -> None:
        self._breadth = breadth
        self._plain: set[object] = set()
        self._staged: set[object] = set()
        self._drawn: Counter[str | None] = Counter()
        self._written: Counter[str | None] = Counter()

    def of(self, turn: Turn, ours: frozenset[str], *, is_staged: bool) -> News:
        """`ours` are the words that the skill was given, and may only be echoing."""
        code = self.adds((*turn.ran, *_behaviour(turn)), is_staged=is_staged)
        wording = list(_wording(turn, ours))
        has_new_word = self.adds((pair[1] for pair in wording), is_staged=is_staged)
        if not self.adds(wording, is_staged=is_staged):
            return News(code)
        may_be_endless = turn.drew_random or bool(turn.ran and not has_new_word)
        supplied = self._drawn if may_be_endless else self._written
        supply = self._breadth * (_DRAWN_SUPPLY if may_be_endless else _WRITTEN_SUPPLY)
        # Others' text counts for less, so that each intent is heard however much they have said.
        is_news = code or supplied[turn.intent] + supplied.total() / 2 < supply * 1.5
        supplied[turn.intent] += is_news
        return News(code, is_news)

    def adds(self, signs: Iterable[object], *, is_staged: bool) -> bool:
        fresh, known = set(signs) - self._plain, self._staged if is_staged else self._plain
        is_new = not fresh <= known
        known |= fresh
        return is_new


def our_words(turn: Turn, values: Iterable[str]) -> frozenset[str]:
    """Where slots are out of sight, the last word said is the likeliest to be one."""
    said = turn.slots.values() if turn.intent else turn.said.split()[-1:]
    return frozenset(word for text in (*said, *values, *turn.invented) for word in _words(text))


def masked(sentence: str, ours: frozenset[str] = frozenset()) -> str:
    """Its words, without numbers and without ours."""
    return _BLANKS.sub("#", " ".join("#" if word in ours else word for word in _words(sentence)))


def outcome(turn: Turn) -> tuple[object, ...]:
    """Equal for two turns that the user could not tell apart."""
    parts = tuple((part.source, part.text, part.url.partition("?")[0]) for part in turn.parts)
    return parts, turn.session_ended, tuple(f.code for f in turn.faults if f.is_failure)


@lru_cache(maxsize=16384)
def _words(text: str) -> tuple[str, ...]:
    return tuple(_DIGITS.sub("#", word) for word in words(text))


def _behaviour(turn: Turn) -> Iterable[object]:
    yield from turn.directives
    yield from ((fault.code, fault.location) for fault in turn.faults)
    yield from ((call.permission, call.method, call.status) for call in turn.calls)


def _wording(turn: Turn, ours: frozenset[str]) -> Iterable[tuple[str, str]]:
    """Pairs of words, so that known phrases in a new order are soon no news."""
    for part in turn.parts:
        yield "", part.url.partition("?")[0]
        for sentence in sentences(part.text):
            pairs = pairwise(("", *_words(sentence), ""))
            yield from (pair for pair in pairs if ours.isdisjoint(pair))
    yield "", turn.eliciting or ""
