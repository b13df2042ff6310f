"""What a bot answered to some questions, and to other wordings of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean, median
from typing import Self

# In an expected answer, what stands between alternatives of which any will do.
OR = " | "
# Two reasons that code tells apart from the rest.
ANOTHER_ANSWER = "another answer"
HELD_BACK = "not sent, since it might do something real"


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    expected: str = ""


class AnswerGrade(StrEnum):
    ANSWERED = "answered"  # a question as it was written, which got an answer of its own
    SAME = "same"
    CHANGED = "changed"
    FALLBACK = "fallback"  # the answer for what is not understood
    FAILED = "failed"  # no answer came: an error, a time-out, or words that the guard held back
    UNDECIDED = "undecided"  # the question itself has no answer to compare with

    @property
    def differs(self) -> bool:
        return self in (AnswerGrade.CHANGED, AnswerGrade.FALLBACK)


@dataclass(frozen=True, slots=True)
class BotAnswer:
    """One wording, and what came back in a fresh conversation. `step` is its recorded turn.

    `similarity` is the thesis's: of the words said to the answer. `correct` is None unless an
    answer was both expected and given.
    """

    said: str
    text: str
    outcome: AnswerGrade
    step: int
    reason: str = ""
    milliseconds: float | None = None
    similarity: float | None = None
    correct: bool | None = None
    generator: str = ""


@dataclass(frozen=True, slots=True)
class Figures:
    """Of the wordings that got an answer. None stands for nothing to measure."""

    asked: int
    answered: int
    similarity: float | None
    mean_milliseconds: float | None
    median_milliseconds: float | None
    correct: int
    expected: int

    @classmethod
    def of(cls, answers: Sequence[BotAnswer]) -> Self:
        given = [answer for answer in answers if answer.outcome is not AnswerGrade.FAILED]
        similarities = [a.similarity for a in given if a.similarity is not None]
        times = [a.milliseconds for a in given if a.milliseconds is not None]
        marks = [a.correct for a in given if a.correct is not None]
        return cls(
            len(answers),
            len(given),
            fmean(similarities) if similarities else None,
            fmean(times) if times else None,
            median(times) if times else None,
            sum(marks),
            len(marks),
        )


@dataclass(frozen=True, slots=True)
class Tally:
    """Of paraphrases. Those with no verdict count neither for the bot nor against it."""

    same: int
    changed: int
    fallback: int
    no_verdict: int

    @classmethod
    def of(cls, answers: Sequence[BotAnswer]) -> Self:
        counts = Counter(answer.outcome for answer in answers)
        rest = counts[AnswerGrade.FAILED] + counts[AnswerGrade.UNDECIDED]
        same, changed = counts[AnswerGrade.SAME], counts[AnswerGrade.CHANGED]
        return cls(same, changed, counts[AnswerGrade.FALLBACK], rest)

    @property
    def compared(self) -> int:
        return self.same + self.changed + self.fallback

    @property
    def share(self) -> float | None:
        return self.same / self.compared if self.compared else None


@dataclass(frozen=True, slots=True)
class QuestionResult:
    """`variants` are the other answers that the question got when it was asked again."""

    question: Question
    original: BotAnswer
    paraphrases: tuple[BotAnswer, ...] = ()
    variants: tuple[str, ...] = ()

    @property
    def tally(self) -> Tally:
        return Tally.of(self.paraphrases)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`fallbacks` are what the bot says to nonsense. `unasked` questions were never reached."""

    results: tuple[QuestionResult, ...] = ()
    fallbacks: tuple[str, ...] = ()
    unasked: int = 0

    @property
    def originals(self) -> Figures:
        return Figures.of([result.original for result in self.results])

    @property
    def paraphrases(self) -> Figures:
        return Figures.of(self._reworded)

    @property
    def tally(self) -> Tally:
        return Tally.of(self._reworded)

    @property
    def _reworded(self) -> list[BotAnswer]:
        return [answer for result in self.results for answer in result.paraphrases]
