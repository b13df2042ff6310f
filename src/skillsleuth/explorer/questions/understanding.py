"""What a reader makes of a skill's words."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, Self

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.cues import word_class


class QuestionType(StrEnum):
    BINARY = "binary"  # invites only yes or no
    INSTRUCTION = "instruction"  # tells the user what to say, and asks nothing itself
    SELECTION = "selection"  # one question with a closed set of options
    OPEN = "open"  # asks for a value or a free request, and offers no option
    MIXED = "mixed"  # a question, with options or instructions in another sentence
    STATEMENT = "statement"  # invites no reply


@dataclass(frozen=True, slots=True)
class CandidateReply:
    """A guess is worth trying only if the replies that the skill named get nowhere."""

    text: str
    why: str
    is_guess: bool = False

    @classmethod
    def each(cls, texts: Iterable[str], why: str, *, is_guess: bool = False) -> list[Self]:
        return [cls(text, why, is_guess) for text in texts]


@dataclass(frozen=True, slots=True)
class Understanding:
    """`replies` are all those worth trying, best first: if one is refused, try the next.

    `question` is the part of the text that asks, and is empty for a statement. `number_range`
    holds the lowest and highest number allowed, where the text names them.
    """

    question_type: QuestionType
    replies: tuple[CandidateReply, ...] = ()
    why: str = ""
    question: str = ""
    number_range: tuple[int, int] | None = None


class QuestionReader(Protocol):
    def understand(self, text: str, language: str | None = None) -> Understanding: ...


def distinct(
    replies: Iterable[CandidateReply], language: str = DEFAULT_LANGUAGE
) -> tuple[CandidateReply, ...]:
    """The first of each wording, whatever its case or opening article."""
    kept: dict[str, CandidateReply] = {}
    for reply in replies:
        first, _, rest = (words := reply.text.lower()).partition(" ")
        kept.setdefault(rest if rest and first in word_class("article", language) else words, reply)
    return tuple(kept.values())
