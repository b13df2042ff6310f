"""The integer program: how often must each production be used, in the fewest sentences?

Each required production is used at least once, and no symbol is expanded more often than it is
mentioned. The mentions left over are then finished in the shortest way. Any such counts belong to
a real set of sentences: a loop cut off from the start cannot arise, because required productions
alone lead to every required production.
"""

import math
import time
from collections import Counter
from itertools import accumulate, compress, cycle, islice

import highspy

from skillsleuth.grammar import bounds
from skillsleuth.grammar.productions import START, Production, Productions, Symbol

_TOLERANCE = 1e-6
_WORDINESS_GAP = 0.02  # how near to the shortest wording is near enough

# A head and its symbols. Productions that differ only in their words have one shape, and share a
# variable, so a long list costs nothing.
_Shape = tuple[Symbol, ...]


def solve(grammar: Productions, seconds: float) -> tuple[Counter[Production] | None, int]:
    """The uses, or None if none were found in time, and a lower bound on the sentences."""
    deadline = time.monotonic() + seconds
    alike: dict[_Shape, list[Production]] = {}
    for production in grammar.all:
        alike.setdefault(_shape(production), []).append(production)
    program = _program(grammar, alike)
    is_sentence = [float(shape[0] == START) for shape in alike]
    fewest, proved = _minimise(program, is_sentence, 0, deadline)
    bound = sum(each.required for each in grammar.of[START])
    if math.isfinite(proved):
        bound = max(bound, math.ceil(proved - _TOLERANCE))
    if fewest is None:
        return None, bound
    # Of the sets with that many sentences, take one that is short to say.
    program.row_upper_ = [sum(compress(fewest, is_sentence)), *program.row_upper_[1:]]
    wordiness = [float(min(map(grammar.excess, group))) for group in alike.values()]
    shortest, _ = _minimise(program, wordiness, _WORDINESS_GAP, deadline)
    counts = dict(zip(alike, shortest or fewest, strict=True))
    return _uses(grammar, alike, counts), bound


def _shape(production: Production) -> _Shape:
    return (production.head, *sorted(production.symbols))


def _program(grammar: Productions, alike: dict[_Shape, list[Production]]) -> highspy.HighsLp:
    """A row for each symbol: its expansions less its mentions. The start's counts the sentences."""
    row = {symbol: index for index, symbol in enumerate(grammar.of)}
    columns = [Counter([row[head]]) for head, *_ in alike]
    for column, (_, *symbols) in zip(columns, alike, strict=True):
        column.subtract(row[symbol] for symbol in symbols)
    program = highspy.HighsLp()
    program.num_row_, program.num_col_ = len(row), len(alike)
    program.row_lower_ = [-math.inf] * len(row)
    program.row_upper_ = [math.inf if symbol == START else 0 for symbol in row]
    program.col_lower_ = [sum(each.required for each in group) for group in alike.values()]
    program.col_upper_ = [math.inf] * len(alike)
    program.integrality_ = [highspy.HighsVarType.kInteger] * len(alike)
    program.a_matrix_.start_ = list(accumulate(map(len, columns), initial=0))
    program.a_matrix_.index_ = [index for column in columns for index in column]
    program.a_matrix_.value_ = [value for column in columns for value in column.values()]
    return program


def _minimise(
    program: highspy.HighsLp, costs: list[float], gap: float, deadline: float
) -> tuple[list[int] | None, float]:
    """The best counts that were found in time, and a cost that none can be below."""
    program.col_cost_ = costs
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", float(gap))
    solver.setOptionValue("time_limit", max(deadline - time.monotonic(), 0.0))
    solver.passModel(program)
    solver.run()
    info = solver.getInfo()
    if info.primal_solution_status != highspy.kSolutionStatusFeasible:
        return None, info.mip_dual_bound
    return list(map(round, solver.getSolution().col_value)), info.mip_dual_bound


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
    bounds.TEST_SET.check(sum(counts.values()))
    uses: Counter[Production] = Counter()
    for shape, group in alike.items():
        uses.update(islice(cycle(group), counts[shape]))
    bounds.TEST_SET.check(sum(each.own_size * times for each, times in uses.items()))
    return uses
