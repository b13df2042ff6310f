"""What went wrong when some questions and their paraphrases were asked: a finding a question."""

from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.corpora.answers import threshold
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import clip
from skillsleuth.language.text import spoken_form
from skillsleuth.model.chatbot_test import AnswerGrade, BotAnswer, QuestionResult
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.recording import is_local_resolver
from skillsleuth.model.turn import Source


def subject_of(result: QuestionResult) -> str:
    return spoken_form(result.question.text) or result.question.text


@built_in("inconsistent-answer")
def inconsistent_answer(case: Case) -> Iterator[Hit]:
    for result in _results(case):
        if any(answer.outcome is AnswerGrade.FAILED for answer in result.paraphrases):
            case.not_checked("some paraphrases got no answer")
        if any(answer.outcome is AnswerGrade.UNDECIDED for answer in result.paraphrases):
            case.not_checked("some questions have no answer of their own to compare with")
        case.needs(result.paraphrases, "some questions have no paraphrases")
        astray = [answer for answer in result.paraphrases if answer.outcome.differs]
        if result.original.outcome is not AnswerGrade.ANSWERED or not astray:
            continue
        tally = result.tally
        counts = {"another answer": tally.changed, "the fallback": tally.fallback}
        got = " and ".join(f"{count} got {what}" for what, count in counts.items() if count)
        message = (
            f"Of {tally.compared} paraphrase{'s' * (tally.compared > 1)} of "
            f'"{clip(result.question.text)}", {got}. '
            f'The question itself got "{clip(result.original.text).rstrip(".")}".'
        )
        # A wrong answer misleads, where a fallback only disappoints.
        example = min(astray, key=lambda a: (a.outcome is AnswerGrade.FALLBACK, len(a.said)))
        is_rare = len(astray) < threshold("warning_share") * tally.compared
        hit = _hit(case, result, example, message)
        yield replace(hit, severity=Severity.NOTE) if is_rare else hit


@built_in("question-not-understood")
def question_not_understood(case: Case) -> Iterator[Hit]:
    for result in _results(case):
        if result.original.outcome is AnswerGrade.FALLBACK:
            message = f'"{clip(result.question.text)}" gets the answer for what is not understood.'
            yield _hit(case, result, result.original, message)


@built_in("wrong-answer")
def wrong_answer(case: Case) -> Iterator[Hit]:
    results = [result for result in _results(case) if result.question.expected]
    if not results:
        raise NotApplicable
    for result in results:
        question, answer = result.question, result.original
        if answer.outcome is AnswerGrade.ANSWERED and not answer.correct:
            expected = clip(question.expected).rstrip(".")
            message = f'"{clip(question.text)}" does not get the expected answer, "{expected}".'
            yield _hit(case, result, answer, message)


def _results(case: Case) -> tuple[QuestionResult, ...]:
    evaluation = case.recording.answers
    if evaluation is None:
        raise NotApplicable
    if evaluation.unasked:
        case.not_checked("some questions were not asked")
    if any(result.original.outcome is AnswerGrade.FAILED for result in evaluation.results):
        case.not_checked("some questions got no answer")
    return evaluation.results


def _hit(case: Case, result: QuestionResult, answer: BotAnswer, message: str) -> Hit:
    is_emulated = is_local_resolver(case.recording.method.resolver)
    confidence = Confidence.MEDIUM if is_emulated else Confidence.HIGH
    evidence = Evidence(Source.SPEECH, answer.text)
    return Hit(subject_of(result), message, evidence, case.recording.steps[answer.step], confidence)
