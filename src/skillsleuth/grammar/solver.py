"""The integer program: how often must each production be used, in the fewest sentences?

Each required production is used at least once, and no symbol is expanded more often than it is
mentioned. The mentions left over are then finished in the shortest way. Any such counts belong to
a real set of sentences: a loop cut off from the start cannot arise, because required productions
alone lead to every required production.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp
from scipy.sparse import coo_array

from skillsleuth.grammar import excess
from skillsleuth.grammar.productions import START, Production, Productions, Symbol
from skillsleuth.model import limits

_TOLERANCE = 1e-6
_WORDINESS_GAP = 0.02  # how near to the shortest wording is near enough

# A head and its symbols. Productions that differ only in their words have one shape, and share a
# variable, so a long list costs nothing.
_Shape = tuple[Symbol, ...]


@dataclass(frozen=True, slots=True)
class Solution:
    """`uses` is None if no set was found in time."""

    uses: Counter[Production] | None
    lower_bound: int


def solve(grammar: Productions, seconds: float) -> Solution:
    deadline = time.monotonic() + seconds
    alike: dict[_Shape, list[Production]] = {}
    for production in grammar.all:
        alike.setdefault(_shape(production), []).append(production)
    mentioned = _expanded_only_if_mentioned(grammar, list(alike))
    least = np.array([sum(each.required for each in group) for group in alike.values()])
    is_sentence = np.array([float(shape[0] == START) for shape in alike])

    def minimise(cost: np.ndarray, gap: float, *more: LinearConstraint) -> OptimizeResult:
        return milp(
            cost,
            integrality=np.ones(len(alike)),
            bounds=Bounds(least, np.inf),
            constraints=[mentioned, *more],
            options={"mip_rel_gap": gap, "time_limit": max(deadline - time.monotonic(), 0)},
        )

    fewest = minimise(is_sentence, 0)
    bound = int(least @ is_sentence)
    if fewest.mip_dual_bound is not None and math.isfinite(fewest.mip_dual_bound):
        bound = max(bound, math.ceil(fewest.mip_dual_bound - _TOLERANCE))
    if fewest.x is None:
        return Solution(None, bound)
    # Of the sets with that many sentences, take one that is short to say.
    wordiness = np.array([min(map(grammar.excess, group)) for group in alike.values()], dtype=float)
    shortest = minimise(
        wordiness, _WORDINESS_GAP, LinearConstraint(is_sentence, 0, round(fewest.fun))
    )
    found = fewest.x if shortest.x is None else shortest.x
    counts = dict(zip(alike, map(round, found.tolist()), strict=True))
    return Solution(_uses(grammar, alike, counts), bound)


def _shape(production: Production) -> _Shape:
    return (production.head, *sorted(production.symbols))


def _expanded_only_if_mentioned(grammar: Productions, shapes: list[_Shape]) -> LinearConstraint:
    """A row for each symbol: its expansions less its mentions. The start's row stays empty."""
    row = {symbol: index for index, symbol in enumerate(grammar.of)}
    entries = []
    for column, (head, *symbols) in enumerate(shapes):
        entries.append((float(head != START), row[head], column))
        entries += ((-1.0, row[symbol], column) for symbol in symbols)
    values, rows, columns = zip(*entries, strict=True)
    matrix = coo_array((values, (rows, columns)), shape=(len(row), len(shapes)))
    return LinearConstraint(matrix.tocsr(), -np.inf, 0)


def _uses(
    grammar: Productions, alike: dict[_Shape, list[Production]], counts: dict[_Shape, int]
) -> Counter[Production] | None:
    """None if the counts, which were found in floating point, do not hold as whole numbers."""
    spare: Counter[Symbol] = Counter()
    for (head, *symbols), times in counts.items():
        spare[head] -= times if head != START else 0
        for symbol in symbols:
            spare[symbol] += times
    if min(spare.values()) < 0:
        return None
    # A symbol's shortest production mentions only shorter symbols.
    for head in sorted(grammar.of, key=grammar.size.__getitem__, reverse=True):
        counts[_shape(grammar.shortest[head])] += spare[head]
        for symbol in grammar.shortest[head].symbols:
            spare[symbol] += spare[head]
    if sum(counts.values()) > limits.MAX_SET_SIZE:
        raise excess.TooLargeError(excess.SET_TOO_LARGE)
    uses: Counter[Production] = Counter()
    for shape, group in alike.items():
        uses.update(islice(cycle(group), counts[shape]))
    if sum(each.own_size * times for each, times in uses.items()) > limits.MAX_SET_SIZE:
        raise excess.TooLargeError(excess.SET_TOO_LARGE)
    return uses
