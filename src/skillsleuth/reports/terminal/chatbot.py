"""A bot's answers on a terminal: each question with what went astray, then the two sets."""

from collections import Counter
from collections.abc import Callable

from rich.console import Console

from skillsleuth.corpora.rules import judges_audits
from skillsleuth.model.chatbot_test import (
    ANOTHER_ANSWER,
    AnswerGrade,
    BotAnswer,
    Evaluation,
    Figures,
    QuestionResult,
)
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.reports import chatbot
from skillsleuth.reports.locales import LocaleReports
from skillsleuth.reports.phrases import RESOLVER_CAVEAT, tally, worst
from skillsleuth.reports.terminal.finding import COLOURS, print_findings
from skillsleuth.reports.terminal.page import INDENT, TerminalPage
from skillsleuth.reports.text import counted

# Unless the report is verbose: for each outcome of each question.
WORDINGS_SHOWN = 3
ANSWER_LIMIT = 200
_STYLES = {AnswerGrade.SAME: "green", AnswerGrade.CHANGED: "red", AnswerGrade.FALLBACK: "yellow"}
_LABEL, _CELL = 22, 14


def print_answers(report: SkillReport, console: Console, *, verbose: bool = False) -> None:
    page, recording = TerminalPage(console, verbose), report.recording
    evaluation = recording.answers or Evaluation()
    page.title(recording.skill)
    if evaluation.results:
        page.heading(counted(len(evaluation.results), "question"))
    for result in evaluation.results:
        _print_question(page, report, result)
    findings = LocaleReports([report]).findings
    if errors := [each for each in findings if judges_audits(each.finding.rule)]:
        page.heading("Failures", "red")
        print_findings(page, errors, {})
    if evaluation.originals.answered:
        _print_sets(page, evaluation)
    _print_method(page, report)
    page.gap()
    _print_verdict(page, report, evaluation)


def _print_question(page: TerminalPage, report: SkillReport, result: QuestionResult) -> None:
    original, count = result.original, result.tally
    page.gap()
    kept = f"  {count.same} of {count.compared} the same" if count.compared else ""
    style = "green" if count.same == count.compared else "yellow"
    page.paragraph((result.question.text, "bold"), (kept, style))
    if original.outcome is AnswerGrade.FAILED:
        page.row("No answer", original.reason, label_style="red")
    else:
        varies = f"  (or {counted(len(result.variants), 'variant')})" if result.variants else ""
        label = "Fallback" if original.outcome is AnswerGrade.FALLBACK else "Answer"
        page.row(label, page.shortened(original.text, ANSWER_LIMIT), (varies, "dim"))
    if original.correct is False or (page.verbose and result.question.expected):
        page.row("Expected", page.shortened(result.question.expected, ANSWER_LIMIT))
    if page.verbose or original.outcome is AnswerGrade.ANSWERED:
        for outcome in dict.fromkeys(answer.outcome for answer in chatbot.worst_first(result)):
            if page.verbose or outcome is not AnswerGrade.SAME:
                group = [answer for answer in result.paraphrases if answer.outcome is outcome]
                _print_group(page, group)
    for finding in chatbot.findings_on(report, result):
        colour, title = COLOURS[finding.severity], finding.severity.capitalize()
        page.row(title, finding.rule, (f"  [{finding.fingerprint}]", "dim"), label_style=colour)


def _print_group(page: TerminalPage, group: list[BotAnswer]) -> None:
    outcome, shown = group[0].outcome, page.first(group, WORDINGS_SHOWN)
    label, style = f"{outcome.capitalize()} {len(group)}", _STYLES.get(outcome, "dim")
    for number, answer in enumerate(shown):
        page.row("" if number else label, ("> ", "dim"), answer.said, label_style=style)
        if outcome is not AnswerGrade.FALLBACK or page.verbose:
            reason = "" if answer.reason in ("", ANOTHER_ANSWER) else f" ({answer.reason})"
            text = page.shortened(answer.text, ANSWER_LIMIT) + reason
            page.row("", (text.strip(), "dim"), indent=INDENT)
    if more := len(group) - len(shown):
        page.row("", (f"and {more} more", "dim"))


def _print_sets(page: TerminalPage, evaluation: Evaluation) -> None:
    sets = evaluation.originals, evaluation.paraphrases
    rows: dict[str, Callable[[Figures], str]] = {
        "Answered": lambda f: f"{f.answered:,} of {f.asked:,}",
        "As expected": lambda f: f"{f.correct:,} of {f.expected:,}",
        "Similarity": lambda f: chatbot.percent(f.similarity),
        "Response time, mean": lambda f: chatbot.milliseconds(f.mean_milliseconds),
        "Response time, median": lambda f: chatbot.milliseconds(f.median_milliseconds),
    }
    if not any(figures.expected for figures in sets):
        del rows["As expected"]
    page.heading("The two sets")
    page.paragraph(
        (f"{'Questions':>{_LABEL + _CELL}}{'Paraphrases':>{_CELL}}", "dim"), indent=INDENT
    )
    for label, cell in rows.items():
        cells = "".join(f"{cell(figures):>{_CELL}}" for figures in sets)
        page.paragraph((f"{label:{_LABEL}}", "dim"), cells, indent=INDENT)
    page.gap()


def _print_method(page: TerminalPage, report: SkillReport) -> None:
    recording, method = report.recording, report.recording.method
    if recording.steps:
        page.row("Method", f"via {method.transport}, {counted(recording.coverage.turns, 'turn')}")
    if method.resolver:
        page.row("Resolver", method.resolver, (RESOLVER_CAVEAT, "dim"))
    page.notices(recording.notices)
    if report.verdict.findings:
        page.row("Next", "`skillsleuth serve` shows the charts, and lets you reject a paraphrase.")
    for line in recording.problem.splitlines():
        page.row("Problem", (line, "bold"), label_style="red")


def _print_verdict(page: TerminalPage, report: SkillReport, evaluation: Evaluation) -> None:
    count, verdict = evaluation.tally, report.verdict
    severities = Counter(finding.severity for finding in verdict.findings)
    rest = chatbot.remainder(count)
    if evaluation.unasked:
        rest.append(f"{counted(evaluation.unasked, 'question')} not asked")
    page.paragraph((chatbot.sentence(count), "bold"), f"; {', '.join(rest)}." if rest else ".")
    suppressed = f" {len(verdict.suppressed):,} suppressed." if verdict.suppressed else ""
    if report.recording.status is not Status.COMPLETE:
        found, colour = f"Incomplete, with {tally(severities)}.", "red"
    elif level := worst(severities):
        found, colour = f"Found {tally(severities)}.", COLOURS[level]
    else:
        found, colour = "No findings.", "yellow" if verdict.not_checked else "green"
    page.paragraph((found, f"bold {colour}"), suppressed)
