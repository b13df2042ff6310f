"""The report for people: findings, then what was and was not covered, then the verdict."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO, TextIO, cast

from rich.console import Console

from skillsleuth.model.finding import Severity, SkillReport
from skillsleuth.model.recording import Method, Recording, RecordingKind, Status
from skillsleuth.model.review import Review
from skillsleuth.reports import chatbot
from skillsleuth.reports.export import Citation, Export, policy_facts
from skillsleuth.reports.locales import LocaleReports, by_skill, locale_summary
from skillsleuth.reports.phrases import RESOLVER_CAVEAT, STOPPED, tally, worst
from skillsleuth.reports.terminal.finding import COLOURS, print_findings
from skillsleuth.reports.terminal.page import INDENT, LABEL_WIDTH, TerminalPage
from skillsleuth.reports.terminal.paraphrases import print_test
from skillsleuth.reports.text import counted

NAMES_SHOWN = 6
HELD_SHOWN = 10
FILE_WIDTH = 100


def console_on(out: BinaryIO, like: Console | None = None) -> Console:
    """With the width and colours of a terminal, or else plain."""
    file = cast(TextIO, codecs.getwriter("utf-8")(out))
    if like:
        return Console(file=file, width=like.width, force_terminal=like.is_terminal)
    return Console(file=file, width=FILE_WIDTH, color_system=None)


def write_text(
    export: Export, out: BinaryIO, *, like: Console | None = None, verbose: bool = False
) -> None:
    console = console_on(out, like)
    page = TerminalPage(console)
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
    page = TerminalPage(console)
    severities: Counter[Severity] = Counter()
    statuses: Counter[Status] = Counter()
    for locales in by_skill(reports):
        if statuses:
            page.gap()
        _print_skill(page, locales, verbose, reviews or {})
        severities += locales.severities
        statuses[locales.status] += 1
    if statuses.total() > 1:
        unfinished = [
            f"{statuses[s]:,} {s}" for s in (Status.PARTIAL, Status.FAILED) if statuses[s]
        ]
        page.heading("Total")
        page.paragraph(
            f"{counted(statuses.total(), 'audit')}",
            (f" ({', '.join(unfinished)})" if unfinished else "", "bold red"),
            f": {tally(severities)}.",
        )


def _print_skill(
    page: TerminalPage, locales: LocaleReports, verbose: bool, reviews: Mapping[str, Review]
) -> None:
    recording = locales.main.recording
    names = ", ".join(report.recording.skill.locale for report in locales.reports)
    page.title(recording.skill, locales=names)
    for severity in Severity:
        if group := [each for each in locales.findings if each.finding.severity is severity]:
            page.heading(counted(len(group), severity), COLOURS[severity])
            print_findings(page, group, reviews, verbose=verbose, with_locales=bool(locales.others))
    if fixed := locales.fixed:
        page.heading("Fixed since the baseline", "green")
        for each in fixed:
            title = f"{each.rule} [{each.fingerprint}]"
            page.paragraph(title, (f": {each.message}", "dim"), indent=INDENT)
    if recording.paraphrases:
        print_test(page, recording, recording.paraphrases, verbose)
        notices = list(locales.main.verdict.notices)  # the test prints its own
    else:
        _print_coverage(page, recording, verbose)
        notices = locales.notices
    for report in locales.others:
        page.row(report.recording.skill.locale[: LABEL_WIDTH - 1], locale_summary(report))
    page.notices(notices)
    _print_left_out(page, locales, verbose)
    if problems := locales.problems:
        page.heading("Problem", "red")
        for line in "\n".join(problems).splitlines():
            page.paragraph((line, "bold"), indent=INDENT)
    page.gap()
    _print_verdict(page, locales)


def _print_coverage(page: TerminalPage, recording: Recording, verbose: bool) -> None:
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
            names = f"; not {_names(missed, verbose)}" if missed else ""
            page.row("Intents", f"{len(reached)} of {len(reached) + len(missed)} reached{names}")
    else:
        page.row("Explored", "nothing: no conversation took place")
    _print_method(page, recording.method)
    policy = recording.skill.privacy_policy
    if verbose and (facts := policy_facts(policy)):
        page.row("Policy", ", ".join(value for _, value in facts))
    elif policy.file:
        page.row("Policy", f"read from the file {policy.file}")


def _print_method(page: TerminalPage, method: Method) -> None:
    choices = [f"via {method.transport}", f"seed {method.seed}"]
    if method.strategy != Method().strategy:
        choices.append(f"{method.strategy} strategy")
    if method.black_box:
        choices.append("black box")
    page.row("Method", ", ".join(choices))
    if method.resolver:
        page.row("Resolver", method.resolver, (RESOLVER_CAVEAT, "dim"))
    if method.isolation:
        page.row("Isolation", method.isolation)


def _print_left_out(page: TerminalPage, locales: LocaleReports, verbose: bool) -> None:
    if held := locales.held_back:
        page.heading("Held back", "yellow")
        shown = held if verbose else held[:HELD_SHOWN]
        for line in shown:
            page.paragraph(line, indent=INDENT)
        page.more(len(held) - len(shown))
    if locales.gaps:
        page.heading("Not checked", "yellow")
    for reason, rules in locales.gaps.items():
        page.paragraph(reason, indent=INDENT)
        page.paragraph((_names(rules, verbose), "dim"), indent=INDENT * 2)
    if locales.suppressed:
        page.heading("Suppressed")
    by_reason = defaultdict(list)
    for hidden in locales.suppressed:
        finding = hidden.finding
        by_reason[hidden.reason].append(finding.rule)
        if verbose:
            title = f"{finding.rule} [{finding.fingerprint}]"
            page.paragraph(title, (f": {hidden.reason}", "dim"), indent=INDENT)
    for reason, rules in () if verbose else by_reason.items():
        names = _names(tuple(dict.fromkeys(rules)), verbose)
        page.paragraph(f"{len(rules):,}: {reason}", (f" ({names})", "dim"), indent=INDENT)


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
    asides = [f"{len(locales.fixed):,} fixed"] * bool(locales.fixed) + locales.caveats
    page.paragraph((sentence, f"bold {colour}"), f" {', '.join(asides)}." if asides else "")


def _names(names: Sequence[str], verbose: bool) -> str:
    if verbose or len(names) <= NAMES_SHOWN + 1:
        return ", ".join(names)
    return f"{', '.join(names[:NAMES_SHOWN])} and {len(names) - NAMES_SHOWN} more (see --verbose)"
