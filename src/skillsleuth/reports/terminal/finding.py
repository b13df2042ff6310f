"""One finding on a terminal: what is wrong, the proof, the words that lead there, the fix."""

from collections.abc import Iterable, Mapping

from skillsleuth.model.dialogue import left_out
from skillsleuth.model.finding import Confidence, Evidence, Finding, Severity
from skillsleuth.model.recording import Recording
from skillsleuth.model.review import Review
from skillsleuth.model.turn import Turn
from skillsleuth.reports.locales import SharedFinding
from skillsleuth.reports.phrases import answer, inventions, outcome, split_quote
from skillsleuth.reports.terminal.page import INDENT, TerminalPage
from skillsleuth.reports.text import ending, head, tail

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}

# In characters, unless the report is verbose.
QUOTE_LIMIT = 320
CONTEXT_LIMIT = 80
# In a long dialogue only the last few answers are shown. The user's words always are.
ANSWERS_SHOWN = 5


def print_findings(
    page: TerminalPage,
    findings: Iterable[SharedFinding],
    reviews: Mapping[str, Review],
    *,
    with_locales: bool = False,
) -> None:
    previous = None
    for shared in findings:
        finding = shared.finding
        _print_finding(page, finding, shared.report.recording)
        if with_locales:
            page.row("In", ", ".join(shared.locales))
        _print_advice(page, finding, None if page.verbose else previous)
        if review := reviews.get(finding.fingerprint):
            page.row("Review", (review.state, "bold"), review.note and f": {review.note}")
        previous = finding


def _is_brief(page: TerminalPage, finding: Finding) -> bool:
    return finding.severity is Severity.NOTE and not page.verbose


def _print_finding(page: TerminalPage, finding: Finding, recording: Recording) -> None:
    colour = COLOURS[finding.severity]
    brief = _is_brief(page, finding)
    doubt = "" if finding.confidence is Confidence.HIGH else f"  {finding.confidence} confidence"
    page.gap()
    page.paragraph(
        (f"{finding.severity}: ", f"bold {colour}"),
        (finding.rule, "bold"),
        (f"  [{finding.fingerprint}]{doubt}", "dim"),
    )
    page.paragraph(finding.message, indent=INDENT)
    if not brief:
        page.gap()
    _print_evidence(page, finding.evidence, colour)
    if scenario := finding.scenario.describe():
        page.row("With", scenario)
    if finding.step is not None and not brief and not left_out(finding.reproduce):
        path = recording.path_to(recording.steps[finding.step])
        _print_dialogue(page, [step.turn for step in path])
    elif finding.reproduce:
        page.row("Say", (" > ".join(finding.reproduce), "bold"))
    if not brief and (invented := inventions(finding, recording)):
        page.row("Invented", (invented, "dim"))


def _print_advice(page: TerminalPage, finding: Finding, above: Finding | None) -> None:
    """What the finding above has just said is not said again."""
    if finding.fix:
        fix = "As above." if above and above.fix == finding.fix else finding.fix
        page.row("Fix", fix, label_style="green")
    repeated = above and above.clause == finding.clause
    if finding.clause and not repeated and not _is_brief(page, finding):
        page.row("Clause", (finding.clause, "dim"))


def _print_evidence(page: TerminalPage, evidence: Evidence, colour: str) -> None:
    if evidence.text:
        before, marked, after = split_quote(evidence)
        if not page.verbose and len(evidence.text) > QUOTE_LIMIT:
            before, marked = tail(before, CONTEXT_LIMIT), head(marked, QUOTE_LIMIT)
            after = head(after, CONTEXT_LIMIT if marked else QUOTE_LIMIT)
        page.quote(evidence.source.replace("_", " ").capitalize(), before, marked, after, colour)
    if evidence.location:
        page.row("At", str(evidence.location))
    if evidence.url:
        page.row("From", page.shortened(evidence.url, QUOTE_LIMIT))


def _print_dialogue(page: TerminalPage, turns: list[Turn]) -> None:
    for number, turn in enumerate(turns, start=1):
        remaining = len(turns) - number
        page.row("Dialogue" if number == 1 else "", ("> ", "dim"), (turn.said, "bold"))
        if remaining >= ANSWERS_SHOWN and not page.verbose:
            continue
        heard = answer(turn)
        if remaining and not page.verbose:
            heard = ending(heard, page.room - len(INDENT))
        elif not page.verbose:
            heard = tail(heard, QUOTE_LIMIT)
        page.row("", (heard, "dim" if remaining else ""), indent=INDENT)
        if page.verbose and turn.reprompt:
            page.row("", (f"(reprompt: {turn.reprompt})", "dim"), indent=INDENT)
        if page.verbose or turn.session_ended or not remaining:
            page.row("", (outcome(turn), "dim"), indent=INDENT)
