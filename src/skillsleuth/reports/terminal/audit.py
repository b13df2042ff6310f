"""The report for people: findings, then what was and was not covered, then the verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from rich.console import Console

from skillsleuth.model.code import CodeCoverage
from skillsleuth.model.finding import Finding, Fixed, Severity, SkillReport
from skillsleuth.model.recording import Method, Recording, RecordingKind, Status
from skillsleuth.model.review import Review
from skillsleuth.reports import chatbot
from skillsleuth.reports.code_lines import lines_reached, longest_first, percent, span_of
from skillsleuth.reports.export import Citation, Export, policy_facts
from skillsleuth.reports.locales import LocaleReports, by_skill, locale_summary
from skillsleuth.reports.phrases import RESOLVER_CAVEAT, STOPPED, intents_left, tally, worst
from skillsleuth.reports.terminal.finding import COLOURS, print_findings
from skillsleuth.reports.terminal.page import INDENT, LABEL_WIDTH, TerminalPage, console_on
from skillsleuth.reports.terminal.paraphrases import print_test
from skillsleuth.reports.text import counted

NAMES_SHOWN = 6
HELD_SHOWN = 10
STRETCHES_SHOWN = 8


def write_text(
    export: Export, out: BinaryIO, *, like: Console | None = None, verbose: bool = False
) -> None:
    console = console_on(out, like)
    page = TerminalPage(console, verbose)
    if verbose:
        _print_citation(page, export.citation)
    elif export.citation.filter:
        page.paragraph((f"Only: {export.citation.filter}", "yellow"))
        page.gap()
    print_report(export.reports, console, verbose=verbose, reviews=export.reviews)
    if shortfall := export.citation.unseen_shortfall:
        page.gap()
        page.paragraph((f"These results are incomplete: {shortfall}.", "bold red"))


def _print_citation(page: TerminalPage, citation: Citation) -> None:
    facts = [f"{label} {value}" for label, value in citation.facts()]
    counts = [
        f"{rule} {n.checked}/{n.checked + n.not_checked}" for rule, n in citation.rules.items()
    ]
    page.row("Cite", "; ".join(facts))
    page.row("Checked", (", ".join(counts), "dim"))
    page.gap()


def print_report(
    reports: Iterable[SkillReport],
    console: Console,
    *,
    verbose: bool = False,
    reviews: Mapping[str, Review] | None = None,
) -> None:
    """`verbose` shows notes in full, shortens nothing, and lists what was suppressed."""
    page = TerminalPage(console, verbose)
    severities: Counter[Severity] = Counter()
    statuses: Counter[Status] = Counter()
    for locales in by_skill(reports):
        if statuses:
            page.gap()
        _print_skill(page, locales, reviews or {})
        severities += locales.severities
        statuses[locales.status] += 1
    if statuses.total() > 1:
        unfinished = [
            f"{statuses[s]:,} {s}" for s in (Status.PARTIAL, Status.FAILED) if statuses[s]
        ]
        page.heading("Total")
        page.paragraph(
            counted(statuses.total(), "audit"),
            (f" ({', '.join(unfinished)})" if unfinished else "", "bold red"),
            f": {tally(severities)}.",
        )


def _print_skill(page: TerminalPage, locales: LocaleReports, reviews: Mapping[str, Review]) -> None:
    recording = locales.main.recording
    names = ", ".join(report.recording.skill.locale for report in locales.reports)
    page.title(recording.skill, locales=names)
    for severity in Severity:
        if group := [each for each in locales.findings if each.finding.severity is severity]:
            page.heading(counted(len(group), severity), COLOURS[severity])
            print_findings(page, group, reviews, with_locales=bool(locales.others))
    if fixed := locales.fixed:
        page.heading("Fixed since the baseline", "green")
        for each in fixed:
            _print_named(page, each, each.message)
    if recording.paraphrases:
        print_test(page, recording, recording.paraphrases)
        notices = list(locales.main.verdict.notices)  # the test prints its own
    else:
        _print_coverage(page, recording, locales.code)
        notices = locales.notices
    for report in locales.others:
        page.row(report.recording.skill.locale[: LABEL_WIDTH - 1], locale_summary(report))
    page.notices(notices)
    if locales.code and locales.code.unreached:
        _print_unreached(page, locales.code)
    _print_left_out(page, locales)
    if problems := locales.problems:
        page.heading("Problem", "red")
        for line in "\n".join(problems).splitlines():
            page.paragraph((line, "bold"), indent=INDENT)
    page.gap()
    _print_verdict(page, locales)


def _print_coverage(page: TerminalPage, recording: Recording, code: CodeCoverage | None) -> None:
    coverage = recording.coverage
    page.heading("Coverage")
    if recording.answers:
        page.row("Questions", f"{chatbot.sentence(recording.answers.tally)}. This was no audit.")
    if recording.steps:
        page.row(
            "Explored",
            f"{counted(coverage.turns, 'turn')}, {counted(coverage.states, 'state')}, "
            f"{counted(coverage.unexplored, 'path')} left",
        )
        page.row("Stopped", STOPPED[coverage.stop_reason])
        reached, missed = coverage.intents_reached, coverage.intents_missed
        if reached or missed:
            left = (
                f"; {why}: {_names(page, names)}" for why, names in intents_left(coverage).items()
            )
            page.row("Intents", f"{len(reached)} of {len(reached) + len(missed)} reached", *left)
        if code:
            page.row("Code", lines_reached(code))
    else:
        page.row("Explored", "nothing: no conversation took place")
    _print_method(page, recording.method, recording.runtime)
    policy = recording.skill.privacy_policy
    if page.verbose and (facts := policy_facts(policy)):
        page.row("Policy", ", ".join(value for _, value in facts))
    elif policy.file:
        page.row("Policy", f"read from the file {policy.file}")


def _print_method(page: TerminalPage, method: Method, runtime: str) -> None:
    choices = [f"via {method.transport}", f"seed {method.seed}"]
    if method.strategy != Method().strategy:
        choices.append(f"{method.strategy} strategy")
    if method.black_box:
        choices.append("black box")
    page.row("Method", ", ".join(choices))
    if method.resolver:
        page.row("Resolver", method.resolver, (RESOLVER_CAVEAT, "dim"))
    if runtime:
        page.row("Runtime", runtime)
    if method.isolation:
        page.row("Isolation", method.isolation)


def _print_unreached(page: TerminalPage, code: CodeCoverage) -> None:
    page.heading("Code not reached", "yellow")
    shown = set(page.first(longest_first(code), STRETCHES_SHOWN))
    for stretch in filter(shown.__contains__, code.unreached):
        page.paragraph(
            f"{stretch.file}:{span_of(stretch)}", ("  " + stretch.why, "dim"), indent=INDENT
        )
    page.more(len(code.unreached) - len(shown))


def _print_left_out(page: TerminalPage, locales: LocaleReports) -> None:
    if held := locales.held_back:
        page.heading("Held back", "yellow")
        shown = page.first(held, HELD_SHOWN)
        for line in shown:
            page.paragraph(line, indent=INDENT)
        page.more(len(held) - len(shown))
    if locales.gaps:
        page.heading("Not checked", "yellow")
    for reason, rules in locales.gaps.items():
        page.paragraph(reason, indent=INDENT)
        page.paragraph((_names(page, rules), "dim"), indent=INDENT * 2)
    if locales.suppressed:
        page.heading("Suppressed")
    by_reason = defaultdict(list)
    for hidden in locales.suppressed:
        if page.verbose:
            _print_named(page, hidden.finding, hidden.reason)
        else:
            by_reason[hidden.reason].append(hidden.finding.rule)
    for reason, rules in by_reason.items():
        names = _names(page, tuple(dict.fromkeys(rules)))
        page.paragraph(f"{len(rules):,}: {reason}", (f" ({names})", "dim"), indent=INDENT)


def _print_named(page: TerminalPage, finding: Finding | Fixed, words: str) -> None:
    page.paragraph(f"{finding.rule} [{finding.fingerprint}]", (f": {words}", "dim"), indent=INDENT)


def _print_verdict(page: TerminalPage, locales: LocaleReports) -> None:
    severities, status = locales.severities, locales.status
    found = tally(severities)
    if locales.main.recording.kind is RecordingKind.PARAPHRASES and status is not Status.COMPLETE:
        sentence, colour = f"Test incomplete: {found} in what could be tested.", "red"
    elif status is Status.FAILED:
        sentence = "Audit failed: no conversation began." + (f" {found}." if severities else "")
        colour = "red"
    elif status is Status.PARTIAL:
        sentence, colour = f"Audit incomplete: {found} in what was heard.", "red"
    elif level := worst(severities):
        sentence, colour = f"Found {found}.", COLOURS[level]
    else:
        is_doubtful = locales.gaps or locales.suppressed or locales.held_back
        sentence, colour = "No findings.", "yellow" if is_doubtful else "green"
    asides = [f"{len(locales.fixed):,} fixed"] * bool(locales.fixed)
    if code := locales.code:
        asides.append(f"{percent(code.reached, code.lines)} of lines reached")
    asides += locales.caveats
    page.paragraph((sentence, f"bold {colour}"), f" {', '.join(asides)}." if asides else "")


def _names(page: TerminalPage, names: Sequence[str]) -> str:
    if page.verbose or len(names) <= NAMES_SHOWN + 1:
        return ", ".join(names)
    return f"{', '.join(names[:NAMES_SHOWN])} and {len(names) - NAMES_SHOWN} more (see --verbose)"
