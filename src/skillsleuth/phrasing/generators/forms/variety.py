"""Orders candidates so that the first few differ as much as they can."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from skillsleuth.phrasing.generators.forms.wordings import Rewording

# What it costs to use each again, to be one change further from the seed, and one rank rarer.
_REPEATS = {"family": 1.0, "template": 2.0, "form": 0.25, "word": 0.12}
_DISTANCE, _RANK = 0.5, 0.2

_Trait = tuple[str, str]


def most_varied_first(candidates: Sequence[Rewording], seed_words: set[str]) -> Iterator[Rewording]:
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


def _traits(candidate: Rewording, seed_words: set[str]) -> list[_Trait]:
    return [
        ("family", candidate.family),
        ("template", candidate.template),
        ("form", candidate.role),
        *(("word", word) for word in candidate.text.split() if word not in seed_words),
    ]


def _first_cost(candidate: Rewording) -> float:
    """A checksum breaks ties, so that two seeds do not get the same templates in one order."""
    jitter = crc32(candidate.text.encode(errors="replace")) / 2**32
    return _DISTANCE * (candidate.distance + jitter) + _RANK * candidate.rank
