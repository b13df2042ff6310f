"""Understanding what a skill asks, and what could be said back."""

from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.paper import PaperReader
from skillsleuth.explorer.questions.understanding import (
    CandidateReply,
    QuestionReader,
    QuestionType,
    Understanding,
)

__all__ = [
    "CandidateReply",
    "DefaultReader",
    "PaperReader",
    "QuestionReader",
    "QuestionType",
    "Understanding",
]
