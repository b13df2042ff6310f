"""An Earley parser that finds the different translations of a sentence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from skillsleuth.grammar.bounds import TooLargeError
from skillsleuth.grammar.productions import START, Production, Productions, Symbol
from skillsleuth.model import limits

# Two translations make a conflict; a few more are followed in case some of them merge.
_MAX_TRANSLATIONS = 4

Value = TypeVar("Value")


class _Item(NamedTuple):
    production: Production
    origin: int
    values: tuple[str, ...]  # one for each part of the body that is matched so far


class Translator:
    def __init__(self, grammar: Productions) -> None:
        self._steps = 0  # over all its sentences
        # By their first word, so that a long list is not tried line by line.
        self._openings: dict[tuple[Symbol, str | None], list[Production]] = defaultdict(list)
        for production in grammar.all:
            first = production.body[0] if production.body else None
            word = first.casefold() if isinstance(first, str) else None
            self._openings[production.head, word].append(production)

    def translations(self, words: Sequence[str]) -> list[str]:
        """Up to four, or none if the grammar does not allow the sentence."""
        chart: list[dict[Symbol, list[_Item]]] = []
        items = self._predict(START, 0, None)
        for word in words:
            items, _ = self._column(items, chart, word.casefold())
        return self._column(items, chart, None)[1].get((START, 0), [])

    def _column(
        self, items: list[_Item], chart: list[dict[Symbol, list[_Item]]], word: str | None
    ) -> tuple[list[_Item], dict[tuple[Symbol, int], list[str]]]:
        """The items that take the next word, and the translations of what ends before it."""
        here = len(chart)
        waiting: dict[Symbol, list[_Item]] = {}
        chart.append(waiting)
        scanned = []
        seen: dict[tuple[Production, int, int], list[tuple[str, ...]]] = defaultdict(list)
        ended: dict[tuple[Symbol, int], list[str]] = defaultdict(list)
        for item in items:  # which grows
            production, origin, values = item
            self._spend(1 + (len(values) + len(production.template)) // 100)
            if not _admit(seen[production, origin, len(values)], values):
                continue
            if len(values) == len(production.body):
                value = production.translate(values)
                self._spend(len(value) // 100)
                if _admit(ended[production.head, origin], value):
                    parents = chart[origin].get(production.head, ())
                    items += (_advance(parent, value) for parent in parents)
            elif isinstance(part := production.body[len(values)], str):
                if part.casefold() == word:
                    scanned.append(_advance(item, part))
            else:
                if part not in waiting:
                    items += self._predict(part, here, word)
                waiting.setdefault(part, []).append(item)
                items += (_advance(item, value) for value in ended.get((part, here), ()))
        return scanned, ended

    def _predict(self, symbol: Symbol, here: int, word: str | None) -> list[_Item]:
        return [
            _Item(production, here, ())
            for first in dict.fromkeys((None, word))
            for production in self._openings.get((symbol, first), ())
        ]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.MAX_PARSING_STEPS:
            raise TooLargeError


def _advance(item: _Item, value: str) -> _Item:
    wanted = len(item.values) in item.production.template
    return _Item(item.production, item.origin, (*item.values, value if wanted else ""))


def _admit(known: list[Value], value: Value) -> bool:
    if value in known or len(known) == _MAX_TRANSLATIONS:
        return False
    known.append(value)
    return True
