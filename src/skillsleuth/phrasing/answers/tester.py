"""Asking a question and its paraphrases, and deciding which of them got the same answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillsleuth.corpora.answers import threshold
from skillsleuth.model.chatbot_test import (
    ANOTHER_ANSWER,
    AnswerGrade,
    BotAnswer,
    Question,
    QuestionResult,
)
from skillsleuth.model.phrasing import Paraphrase
from skillsleuth.phrasing.answers.comparing import Comparer
from skillsleuth.phrasing.answers.fallbacks import Fallbacks, learn_fallbacks, names_fallback


@dataclass(frozen=True, slots=True)
class BotReply:
    """What one fresh conversation gave. `failure` says why there is no answer.

    `refused` means that the answer itself says that the words were not understood.
    """

    step: int
    text: str = ""
    milliseconds: float | None = None
    intent: str = ""
    refused: bool = False
    failure: str = ""


Ask = Callable[[str], BotReply]


class AnswerTester:
    def __init__(
        self, ask: Ask, comparer: Comparer, similarity: Callable[[str, str], float] | None
    ) -> None:
        """This talks to the bot, which also warms it up before any answer is timed."""
        self._ask = ask
        self._comparer = comparer
        self._similarity = similarity
        self.fallbacks: Fallbacks = learn_fallbacks(self._reply_to_nonsense, comparer)

    def examine(self, question: Question, paraphrases: Sequence[Paraphrase]) -> QuestionResult:
        first = self._ask(question.text)
        if first.failure:  # once more, since without an answer nothing can be compared
            first = self._ask(question.text)
        original = self._answer(question, question.text, first)
        if first.failure:
            # Above all if the guard held it back: a paraphrase might slip past.
            unasked = replace(original, text="", reason="not sent: the question got no answer")
            skipped = (replace(unasked, said=p.text, generator=p.generator) for p in paraphrases)
            return QuestionResult(question, original, tuple(skipped))
        heard = [self._ask(paraphrase.text) for paraphrase in paraphrases]
        answers = [
            replace(self._answer(question, p.text, each), generator=p.generator)
            for p, each in zip(paraphrases, heard, strict=True)
        ]
        if original.outcome is AnswerGrade.FALLBACK:
            return QuestionResult(question, original, tuple(map(_alone, answers)))
        known = self._asked_again(question, original, answers)
        is_open = len({*known}) > 1 and self._comparer.unseen_share(known) >= threshold("unseen")
        judged = []
        for answer, each in zip(answers, heard, strict=True):
            if answer.outcome is AnswerGrade.ANSWERED:
                answer = self._compared(answer, original, known)
            is_changed = answer.outcome is AnswerGrade.CHANGED
            if is_changed and is_open and not _is_spoilt(answer, original):
                answer = _by_intent(answer, first.intent, each.intent)
            judged.append(answer)
        return QuestionResult(question, original, tuple(judged), tuple(dict.fromkeys(known))[1:])

    def _reply_to_nonsense(self, words: str) -> str | None:
        heard = self._ask(words)
        is_routed = heard.intent and not names_fallback(heard.intent)
        return None if heard.failure or is_routed else heard.text

    def _answer(self, question: Question, said: str, heard: BotReply) -> BotAnswer:
        if heard.failure:
            return BotAnswer(said, heard.text, AnswerGrade.FAILED, heard.step, heard.failure)
        correct = None
        if question.expected:
            correct = self._comparer.is_expected(question.expected, heard.text)
        # An expected "I can't help with that" is right, but a fallback that holds the word is not.
        is_fallback = self._is_fallback(said, heard) and not (
            correct and not self._comparer.difference(question.expected, heard.text)
        )
        return BotAnswer(
            said,
            heard.text,
            AnswerGrade.FALLBACK if is_fallback else AnswerGrade.ANSWERED,
            heard.step,
            milliseconds=heard.milliseconds,
            similarity=self._similarity(said, heard.text) if self._similarity else None,
            correct=correct and not is_fallback,
        )

    def _is_fallback(self, said: str, heard: BotReply) -> bool:
        is_plain = heard.refused or names_fallback(heard.intent)
        return is_plain or self.fallbacks.includes(said, heard.text)

    def _asked_again(
        self, question: Question, original: BotAnswer, answers: Sequence[BotAnswer]
    ) -> list[str]:
        """The question's own answers. A bot may vary them, so it is asked until that is clear."""
        known = [original.text]
        doubtful = [answer for answer in answers if answer.outcome is AnswerGrade.ANSWERED]
        for asked in range(1, int(threshold("most_asks"))):
            doubtful = [
                answer
                for answer in doubtful
                if self._compared(answer, original, known).outcome is AnswerGrade.CHANGED
            ]
            if not doubtful or (asked >= threshold("steady_after") and len({*known}) == 1):
                break
            again = self._ask(question.text)
            if not again.failure and not self._is_fallback(question.text, again):
                known.append(again.text)
        return known

    def _compared(self, answer: BotAnswer, original: BotAnswer, known: Sequence[str]) -> BotAnswer:
        reason = self._comparer.departure(known, answer.text)
        if reason == ANOTHER_ANSWER and answer.correct and original.correct:
            reason = ""
        elif not reason and _is_spoilt(answer, original) and answer.text not in known:
            reason = "not the expected answer"
        outcome = AnswerGrade.CHANGED if reason else AnswerGrade.SAME
        return replace(answer, outcome=outcome, reason=reason)


def _is_spoilt(answer: BotAnswer, original: BotAnswer) -> bool:
    return bool(original.correct) and not answer.correct


def _alone(answer: BotAnswer) -> BotAnswer:
    """A paraphrase of a question that is itself not understood."""
    if answer.outcome is not AnswerGrade.ANSWERED:
        return answer
    return replace(answer, outcome=AnswerGrade.UNDECIDED, reason="the question itself falls back")


def _by_intent(answer: BotAnswer, meant: str, reached: str) -> BotAnswer:
    """For a question with ever new answers, such as "tell me a joke"."""
    if not (meant and reached):
        reason = "the question gets too many answers to tell"
        return replace(answer, outcome=AnswerGrade.UNDECIDED, reason=reason)
    if meant == reached:
        return replace(answer, outcome=AnswerGrade.SAME, reason="")
    return replace(answer, reason=f"it reached {reached}")
