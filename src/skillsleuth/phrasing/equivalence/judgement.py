"""A score with its reasons."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Doubt:
    kind: str
    reason: str


@dataclass(frozen=True, slots=True)
class Judgement:
    """`cores` is what was compared of each side, and `likeness` the score before any doubt."""

    score: float
    cores: tuple[str, str]
    likeness: float
    lost: tuple[str, ...] = ()
    gained: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class EquivalenceFilter(ABC):
    """An `Equivalence` that can also say why."""

    name: str
    threshold = 0.5

    @abstractmethod
    def judgements(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]: ...

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [judgement.score for judgement in self.judgements(pairs)]
