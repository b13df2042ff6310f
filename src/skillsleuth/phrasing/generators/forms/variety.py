"""Orders candidates so that the first few differ as much as they can."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from zlib import crc32

# What it costs to use again a wording's family, a template, a form and a word.
_FAMILY, _TEMPLATE, _FORM, _WORD = 1.0, 2.0, 0.25, 0.12
_DISTANCE = 0.5


@dataclass(frozen=True, slots=True)
class Candidate:
    """`rank` is its template's place in its list, where the commoner come first."""

    text: str
    form: str
    family: str
    template: str
    distance: int
    rank: int


def most_varied_first(candidates: Sequence[Candidate], seed_words: set[str]) -> Iterator[Candidate]:
    """Greedy. A cost only rises, so one that is found stale goes back on the heap."""
    used: Counter[tuple[str, str]] = Counter()

    @cache
    def traits(candidate: Candidate) -> list[tuple[tuple[str, str], float]]:
        return [
            (("family", candidate.family), _FAMILY),
            (("template", candidate.template), _TEMPLATE),
            (("form", candidate.form), _FORM),
            *((("word", word), _WORD) for word in candidate.text.split() if word not in seed_words),
        ]

    queue = [(cost, at, cost) for at, cost in enumerate(map(_first_cost, candidates))]
    heapq.heapify(queue)
    while queue:
        _, at, first_cost = heapq.heappop(queue)
        its = traits(candidates[at])
        cost = first_cost + sum(used[trait] * weight for trait, weight in its)
        if queue and cost > queue[0][0] + _FORM:
            heapq.heappush(queue, (cost, at, first_cost))
        else:
            used.update(trait for trait, _ in its)
            yield candidates[at]


def _first_cost(candidate: Candidate) -> float:
    """A checksum breaks ties, so that two seeds do not get the same templates in one order."""
    jitter = crc32(candidate.text.encode(errors="replace")) / 2**32
    return _DISTANCE * (candidate.distance + jitter) + 0.2 * candidate.rank
