"""The report for people: findings, then what was and was not covered, then the verdict."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import BinaryIO, TextIO, cast

from rich.console import Console

from skillsleuth.model.finding import Severity, SkillReport, Verdict
from skillsleuth.model.recording import Method, Recording, Status
from skillsleuth.model.review import Review
from skillsleuth.reports import answers
from skillsleuth.reports.export import Citation, Export, policy_facts
from skillsleuth.reports.page import INDENT, Page, counted
from skillsleuth.reports.paraphrases_terminal import print_test
from skillsleuth.reports.terminal_finding import COLOURS, print_findings
from skillsleuth.reports.wording import STOPPED, tally

NAMES_SHOWN = 6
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
    page = Page(console)
    if verbose:
        _print_citation(page, export.citation)
    elif export.citation.filter:
        page.paragraph((f"Only: {export.citation.filter}", "yellow"))
        page.gap()
    print_report(export.reports, console, verbose=verbose, reviews=export.reviews)


def _print_citation(page: Page, citation: Citation) -> None:
    facts = [f"{label} {value}" for label, value in citation.facts()]
    counts = [
        f"{rule} {n.checked}/{n.checked + n.not_checked}" for rule, n in citation.rules.items()
    ]
    page.row("Cite", "; ".join(facts))
    page.row("Checked", (", ".join(counts), "dim"))
    page.gap()


def print_report(
    reports: Iterable[SkillReport],
    out: Console | TextIO,
    *,
    verbose: bool = False,
    reviews: Mapping[str, Review] | None = None,
) -> None:
    """`verbose` shows notes in full, shortens nothing, and lists what was suppressed."""
    page = Page(out if isinstance(out, Console) else Console(file=out))
    severities: Counter[Severity] = Counter()
    statuses: Counter[Status] = Counter()
    for report in reports:
        if statuses:
            page.gap()
        _print_skill(page, report, verbose, reviews or {})
        severities.update(finding.severity for finding in report.verdict.findings)
        statuses[report.recording.status] += 1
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
    page: Page, report: SkillReport, verbose: bool, reviews: Mapping[str, Review]
) -> None:
    recording, verdict = report.recording, report.verdict
    skill = recording.skill
    page.paragraph((skill.name or skill.id, "bold"), (f"  ({skill.id}, {skill.locale})", "dim"))
    for severity in Severity:
        if group := [finding for finding in verdict.findings if finding.severity is severity]:
            page.heading(counted(len(group), severity), COLOURS[severity])
            print_findings(page, group, recording, reviews, verbose=verbose)
    if recording.paraphrases:
        print_test(page, recording, recording.paraphrases, verbose)
    else:
        _print_coverage(page, recording, verbose)
    _print_not_checked(page, verdict, verbose)
    if verbose and verdict.suppressed:
        page.heading("Suppressed")
        for hidden in verdict.suppressed:
            title = f"{hidden.finding.rule} [{hidden.finding.fingerprint}]"
            page.paragraph(title, (f": {hidden.reason}", "dim"), indent=INDENT)
    if recording.problem:
        page.heading("Problem", "red")
        for line in recording.problem.splitlines():
            page.paragraph((line, "bold"), indent=INDENT)
    page.gap()
    _print_verdict(page, report)


def _print_coverage(page: Page, recording: Recording, verbose: bool) -> None:
    coverage = recording.coverage
    page.heading("Coverage")
    if recording.answers:
        page.row("Questions", f"{answers.sentence(recording.answers.tally)}. This was no audit.")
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
    if verbose and (facts := policy_facts(recording.skill.privacy_policy)):
        page.row("Policy", ", ".join(value for _, value in facts))
    for notice in recording.notices:
        page.row("Notice", notice, label_style="yellow")


def _print_method(page: Page, method: Method) -> None:
    choices = [f"via {method.transport}", f"seed {method.seed}"]
    if method.strategy != Method().strategy:
        choices.append(f"{method.strategy} strategy")
    if method.black_box:
        choices.append("black box")
    page.row("Method", ", ".join(choices))
    if method.resolver:
        page.row("Resolver", method.resolver, (" (Alexa's own matching may differ)", "dim"))
    if method.isolation:
        page.row("Isolation", method.isolation)


def _print_not_checked(page: Page, verdict: Verdict, verbose: bool) -> None:
    rules_by_reason = defaultdict(list)
    for gap in verdict.not_checked:
        rules_by_reason[gap.reason].append(gap.rule)
    if rules_by_reason:
        page.heading("Not checked", "yellow")
    for reason, rules in rules_by_reason.items():
        page.paragraph(reason, indent=INDENT)
        page.paragraph((_names(tuple(rules), verbose), "dim"), indent=INDENT * 2)


def _print_verdict(page: Page, report: SkillReport) -> None:
    verdict = report.verdict
    severities = Counter(finding.severity for finding in verdict.findings)
    found = tally(severities)
    caveats = []
    if verdict.suppressed:
        caveats.append(f"{len(verdict.suppressed):,} suppressed")
    if unchecked := {gap.rule for gap in verdict.not_checked}:
        caveats.append(f"{counted(len(unchecked), 'rule')} not fully checked")
    if report.recording.steps and (left := report.recording.coverage.unexplored):
        caveats.append(f"{counted(left, 'path')} not explored")
    if report.recording.paraphrases and report.recording.status is not Status.COMPLETE:
        sentence, colour = f"Test incomplete: {found} in what could be tested.", "red"
    elif report.recording.status is Status.FAILED:
        sentence = "Audit failed: no conversation began." + (f" {found}." if severities else "")
        colour = "red"
    elif report.recording.status is Status.PARTIAL:
        sentence, colour = f"Audit incomplete: {found} before it was cut short.", "red"
    elif severities:
        sentence, colour = f"Found {found}.", COLOURS[max(severities, key=lambda s: s.rank)]
    else:
        sentence, colour = "No findings.", "yellow" if unchecked else "green"
    page.paragraph((sentence, f"bold {colour}"), f" {', '.join(caveats)}." if caveats else "")


def _names(names: tuple[str, ...], verbose: bool) -> str:
    if verbose or len(names) <= NAMES_SHOWN + 1:
        return ", ".join(names)
    return f"{', '.join(names[:NAMES_SHOWN])} and {len(names) - NAMES_SHOWN} more (see --verbose)"
