"""More sentences than the cover needs, for measuring recognition accuracy."""

import heapq
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, chain, count
from random import Random

from skillsleuth.grammar import bounds
from skillsleuth.grammar.derivation import Derivation, grow
from skillsleuth.grammar.productions import START, Production, Productions, Symbol

_FREE_CHOICES = 60  # after so many, a random sentence takes the shortest way to its end
_MAX_MISSES = 200
_MAX_SEARCH_STEPS = 500_000

# Linked lists, so that the search shares their tails.
_Symbols = tuple[Symbol, "_Symbols"] | None
_Choices = tuple[Production, "_Choices"] | None


def pad(grammar: Productions, cover: list[Derivation], size: int, seed: int) -> list[Derivation]:
    """New sentences that bring the distinct ones up to `size`, or as near as can be found."""
    said = {derivation.sentence().casefold() for derivation in cover} - {""}
    padding: list[Derivation] = []
    total = 0
    for derivation in chain(_at_random(grammar, said, Random(seed)), _shortest_first(grammar)):
        if len(said) >= size:
            break
        if (sentence := derivation.sentence().casefold()) and sentence not in said:
            said.add(sentence)
            padding.append(derivation)
            total += sum(node.production.own_size for node in derivation.nodes())
            bounds.TEST_SET.check(total)
    return padding


def _at_random(grammar: Productions, said: set[str], random: Random) -> Iterator[Derivation]:
    """By the grammar's weights, until they bring nothing new."""

    @cache
    def weights(symbol: Symbol) -> list[float]:
        return list(accumulate(min(max(line.weight, 1e-9), 1e9) for line in grammar.of[symbol]))

    def choose(choices: Iterator[int], symbol: Symbol) -> Production:
        if next(choices) > _FREE_CHOICES:
            return grammar.shortest[symbol]
        return random.choices(grammar.of[symbol], cum_weights=weights(symbol))[0]

    misses = 0
    while misses < _MAX_MISSES:
        known = len(said)
        yield grow(START, partial(choose, count()))
        misses = 0 if len(said) > known else misses + 1


def _shortest_first(grammar: Productions) -> Iterator[Derivation]:
    """Every derivation in order of size, which finds the sentences that chance is slow to."""
    steps = 0
    queue: list[tuple[int, int, _Symbols, _Choices]] = [(0, 0, (START, None), None)]
    while queue and steps < _MAX_SEARCH_STEPS:
        excess, _, holes, choices = heapq.heappop(queue)
        if holes is None:
            yield _replay(choices)
            continue
        symbol, rest = holes
        for line in grammar.of[symbol]:
            holes = rest
            for inner in reversed(line.symbols):
                holes = (inner, holes)
            steps += 1 + len(line.symbols)
            # Of equals the newest goes first, so that a sentence once begun is finished.
            entry = (excess + grammar.excess(line), -steps, holes, (line, choices))
            heapq.heappush(queue, entry)


def _replay(choices: _Choices) -> Derivation:
    lines = []
    while choices:
        line, choices = choices
        lines.append(line)
    return grow(START, lambda _: lines.pop())
