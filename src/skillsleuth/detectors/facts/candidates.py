"""What the patterns hand on: facts, some of which a head has yet to confirm."""

import re
from dataclasses import dataclass

from skillsleuth.corpora.facts import MARGIN
from skillsleuth.detectors.facts.kinds import Fact, FactKind
from skillsleuth.model.finding import Confidence

# A head reads this much on either side of the cue, so a run-on sentence does not drown it.
CONTEXT_CHARACTERS = 120
_NUMBER = re.compile(r"\b(?!(?:[1-5]|911)\b)\d+(?:[.,]\d+)*")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    folded: str

    def candidate(
        self,
        kind: FactKind,
        span: tuple[int, int],
        head: str = "",
        margin: float = MARGIN,
        **details: str,
    ) -> "FactCandidate":
        """`details` are further fields of the fact."""
        confidence = Confidence.MEDIUM if head else Confidence.HIGH
        fact = Fact(kind, self.text, span, confidence=confidence, **details)
        return FactCandidate(fact, head, margin)


@dataclass(frozen=True, slots=True)
class FactCandidate:
    """The fact stands if the `head` scores above the `margin`, or if there is no head."""

    fact: Fact
    head: str = ""
    margin: float = MARGIN

    @property
    def excerpt(self) -> str:
        start, end = self.fact.span
        around = slice(max(start - CONTEXT_CHARACTERS, 0), end + CONTEXT_CHARACTERS)
        return for_head(self.fact.sentence[around])


def for_head(text: str) -> str:
    """Scores and dates are levelled, to embed a sentence once. Stars and 911 still count."""
    return _NUMBER.sub("10", text.lower())
