"""A bot's answers to questions and their paraphrases, as JSON and CSV, and in the words that the
terminal and the web app share."""

import codecs
import csv
import json
from collections.abc import Iterator
from typing import BinaryIO

from skillsleuth.model.chatbot_test import (
    AnswerGrade,
    BotAnswer,
    Evaluation,
    Figures,
    QuestionResult,
    Tally,
)
from skillsleuth.model.finding import Finding, SkillReport
from skillsleuth.reports.formats import Format
from skillsleuth.reports.inert import inert_cell
from skillsleuth.reports.streaming import Json
from skillsleuth.reports.text import counted

SCHEMA_VERSION = 1
NOTHING = "n/a"
_WORST_FIRST = (
    *(AnswerGrade.CHANGED, AnswerGrade.FALLBACK, AnswerGrade.FAILED),
    *(AnswerGrade.UNDECIDED, AnswerGrade.SAME),
)
_COLUMNS = (
    *("question", "expected", "set", "said", "answer", "outcome", "reason", "correct"),
    *("similarity", "milliseconds", "generator"),
)


def percent(share: float | None) -> str:
    """Never 100% or 0% unless it is."""
    if share is None:
        return NOTHING
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def milliseconds(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.{1 if value < 10 else 0}f} ms"


def sentence(tally: Tally) -> str:
    if not tally.compared:
        return "No paraphrase could be compared"
    return f"{tally.same:,} of {counted(tally.compared, 'paraphrase')} got the same answer"


def remainder(tally: Tally) -> list[str]:
    parts = {
        "got another answer": tally.changed,
        "got the fallback": tally.fallback,
        "had no verdict": tally.no_verdict,
    }
    return [f"{count:,} {what}" for what, count in parts.items() if count]


def worst_first(result: QuestionResult) -> list[BotAnswer]:
    return sorted(result.paraphrases, key=lambda answer: _WORST_FIRST.index(answer.outcome))


def findings_on(report: SkillReport, result: QuestionResult) -> list[Finding]:
    steps = {answer.step for answer in (result.original, *result.paraphrases)}
    return [finding for finding in report.verdict.findings if finding.step in steps]


def write_answers_json(report: SkillReport, out: BinaryIO) -> None:
    recording, evaluation = report.recording, report.recording.answers or Evaluation()
    document = {
        "schema_version": SCHEMA_VERSION,
        "id": recording.skill.id,
        "locale": recording.skill.locale,
        "transport": recording.method.transport,
        "resolver": recording.method.resolver or None,
        "status": recording.status.value,
        "problem": recording.problem or None,
        "notices": recording.notices,
        "originals": _figures(evaluation.originals),
        "paraphrases": _figures(evaluation.paraphrases),
        "consistency": _tally(evaluation.tally),
        "fallbacks": evaluation.fallbacks,
        "unasked": evaluation.unasked,
        "questions": [
            {
                "question": result.question.text,
                "expected": result.question.expected or None,
                "original": _answer(result.original),
                "variants": result.variants,
                "consistency": _tally(result.tally),
                "paraphrases": list(map(_answer, result.paraphrases)),
            }
            for result in evaluation.results
        ],
        "findings": [
            {
                name: getattr(finding, name)
                for name in ("rule", "severity", "message", "fingerprint", "reproduce")
            }
            for finding in report.verdict.findings
        ],
    }
    text = json.dumps(document, indent=2, ensure_ascii=False)
    out.write(f"{text}\n".encode(errors="backslashreplace"))


def write_answers_csv(report: SkillReport, out: BinaryIO) -> None:
    """A row for each wording that was asked."""
    writer = csv.writer(codecs.getwriter("utf-8")(out), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for row in _rows(report.recording.answers or Evaluation()):
        writer.writerow([_cell(row[name]) for name in _COLUMNS])


ANSWER_WRITERS = {Format.JSON: write_answers_json, Format.CSV: write_answers_csv}


def _rows(evaluation: Evaluation) -> Iterator[Json]:
    for result in evaluation.results:
        asked = {"question": result.question.text, "expected": result.question.expected}
        yield asked | {"set": "original"} | _answer(result.original)
        yield from (asked | {"set": "paraphrase"} | _answer(each) for each in result.paraphrases)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return inert_cell(value) if isinstance(value, str) else value


def _answer(answer: BotAnswer) -> Json:
    return {
        "said": answer.said,
        "answer": answer.text,
        "outcome": answer.outcome.value,
        "reason": answer.reason or None,
        "correct": answer.correct,
        "similarity": _rounded(answer.similarity),
        "milliseconds": _rounded(answer.milliseconds, 2),
        "generator": answer.generator or None,
    }


def _figures(figures: Figures) -> Json:
    return {
        "asked": figures.asked,
        "answered": figures.answered,
        "similarity": _rounded(figures.similarity),
        "mean_milliseconds": _rounded(figures.mean_milliseconds, 2),
        "median_milliseconds": _rounded(figures.median_milliseconds, 2),
        "expected": figures.expected,
        "correct": figures.correct,
    }


def _tally(tally: Tally) -> Json:
    return {
        "same": tally.same,
        "changed": tally.changed,
        "fallback": tally.fallback,
        "no_verdict": tally.no_verdict,
        "share": _rounded(tally.share),
    }


def _rounded(value: float | None, digits: int = 4) -> float | None:
    return None if value is None else round(value, digits)
