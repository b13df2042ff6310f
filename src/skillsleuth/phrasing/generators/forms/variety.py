"""Orders candidates so that the first few differ as much as they can."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

# What it costs to use each again, to be one change further from the seed, and one rank rarer.
_REPEATS = {"family": 1.0, "template": 2.0, "form": 0.25, "word": 0.12}
_DISTANCE, _RANK = 0.5, 0.2

_Trait = tuple[str, str]


@dataclass(frozen=True, slots=True)
class RankedWording:
    """`rank` is its template's place in its list, where the commoner come first."""

    text: str
    form: str
    family: str
    template: str
    distance: int
    rank: int


def most_varied_first(
    candidates: Sequence[RankedWording], seed_words: set[str]
) -> Iterator[RankedWording]:
    """Takes the cheapest, and makes dearer all that have something in common with it."""
    traits = [_traits(candidate, seed_words) for candidate in candidates]
    holders: defaultdict[_Trait, list[int]] = defaultdict(list)
    for at, its in enumerate(traits):
        for trait in its:
            holders[trait].append(at)
    costs = np.array([_first_cost(candidate) for candidate in candidates])
    for _ in candidates:
        cheapest = int(costs.argmin())
        yield candidates[cheapest]
        costs[cheapest] = np.inf
        for trait in traits[cheapest]:
            costs[holders[trait]] += _REPEATS[trait[0]]


def _traits(candidate: RankedWording, seed_words: set[str]) -> list[_Trait]:
    return [
        ("family", candidate.family),
        ("template", candidate.template),
        ("form", candidate.form),
        *(("word", word) for word in candidate.text.split() if word not in seed_words),
    ]


def _first_cost(candidate: RankedWording) -> float:
    """A checksum breaks ties, so that two seeds do not get the same templates in one order."""
    jitter = crc32(candidate.text.encode(errors="replace")) / 2**32
    return _DISTANCE * (candidate.distance + jitter) + _RANK * candidate.rank
