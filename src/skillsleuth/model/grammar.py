"""A grammar's test set, and what is wrong with the grammar."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from skillsleuth.model.finding import Severity


class CoverMethod(StrEnum):
    EXACT = "exact"
    LEWIS = "lewis"


class GrammarFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    ANNOTATIONS = "annotations"
    BOTIUM = "botium"


@dataclass(frozen=True, slots=True)
class CoverOptions:
    """`top` and `share` shorten long lists; `share` is a percentage."""

    method: CoverMethod = CoverMethod.EXACT
    top: int | None = None
    share: float | None = None
    at_least: int = 0
    seed: int = 0
    seconds: float = 5


@dataclass(frozen=True, slots=True)
class GrammarTest:
    """For an interaction model the translation is the intent. It is None if a grammar has none.

    `covers` names what this test is the first to exercise. Padding covers nothing new.
    """

    sentence: str
    translation: str | None
    slots: Mapping[str, str] = field(default_factory=dict)
    covers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GrammarProblem:
    kind: Literal["undefined", "endless", "conflict", "unreachable", "not-checked"]
    severity: Severity
    message: str


@dataclass(frozen=True, slots=True)
class GrammarCover:
    """The first `cover_size` tests are the cover; the rest are padding.

    `sentences` is None when the grammar is too intricate to count.
    """

    sentences: int | Literal["infinite"] | None
    tests: tuple[GrammarTest, ...]
    cover_size: int
    lower_bound: int
    problems: tuple[GrammarProblem, ...] = ()
    shortened_lists: tuple[str, ...] = ()

    @property
    def optimal(self) -> bool:
        return self.cover_size == self.lower_bound


@dataclass(frozen=True, slots=True)
class GrammarOutcome:
    """What the system under test made of one sentence."""

    actual: str | None
    passed: bool
    error: str | None = None


@dataclass(frozen=True, slots=True)
class GrammarRun:
    """One outcome for each test, in the same order."""

    resolver: str
    outcomes: tuple[GrammarOutcome, ...]

    @property
    def failures(self) -> int:
        return sum(not outcome.passed for outcome in self.outcomes)
