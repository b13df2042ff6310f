"""One skill's locales side by side, so that what they share is said once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from skillsleuth.model.code import CodeCoverage
from skillsleuth.model.finding import Finding, Fixed, Severity, SkillReport
from skillsleuth.model.recording import Status
from skillsleuth.reports.code_lines import combined
from skillsleuth.reports.phrases import tally
from skillsleuth.reports.text import counted


@dataclass(frozen=True, slots=True)
class SharedFinding:
    """A finding as `report`'s locale has it. `reason` says why it is suppressed, if it is."""

    finding: Finding
    report: SkillReport
    reason: str = ""
    locales: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LocaleReports:
    """The main locale's report comes first."""

    reports: Sequence[SkillReport]

    @property
    def main(self) -> SkillReport:
        return self.reports[0]

    @property
    def others(self) -> Sequence[SkillReport]:
        return self.reports[1:]

    @cached_property
    def findings(self) -> list[SharedFinding]:
        """Worst first."""
        return _shared(SharedFinding(f, r) for r in self.reports for f in r.verdict.findings)

    @cached_property
    def suppressed(self) -> list[SharedFinding]:
        return _shared(
            SharedFinding(hidden.finding, report, hidden.reason)
            for report in self.reports
            for hidden in report.verdict.suppressed
        )

    @property
    def severities(self) -> Counter[Severity]:
        return Counter(each.finding.severity for each in self.findings)

    @property
    def fixed(self) -> list[Fixed]:
        """Those that no locale has any longer."""
        left = {f.fingerprint for report in self.reports for f in report.verdict.all_findings}
        gone = {each.fingerprint: each for r in self.reports[::-1] for each in r.verdict.fixed}
        return [each for fingerprint, each in gone.items() if fingerprint not in left]

    @property
    def status(self) -> Status:
        statuses = {report.recording.status for report in self.reports}
        return statuses.pop() if len(statuses) == 1 else Status.PARTIAL

    @cached_property
    def code(self) -> CodeCoverage | None:
        return combined(report.recording.coverage.code for report in self.reports)

    @property
    def problems(self) -> list[str]:
        return list(self._labelled(lambda r: filter(None, [r.recording.problem])).values())

    @property
    def notices(self) -> list[str]:
        return list(self._labelled(lambda report: report.notices).values())

    @property
    def held_back(self) -> list[str]:
        def lines(report: SkillReport) -> Iterator[str]:
            for held in report.recording.held_back:
                yield f'"{held.words}"' + (f', to "{held.question}"' if held.question else "")

        return list(self._labelled(lines).values())

    @cached_property
    def gaps(self) -> dict[str, list[str]]:
        """The rules that were not fully checked, by the reason."""
        labels = self._labelled(lambda report: (gap.reason for gap in report.verdict.not_checked))
        rules: dict[str, dict[str, None]] = defaultdict(dict)
        for report in self.reports:
            for gap in report.verdict.not_checked:
                rules[labels[gap.reason]][gap.rule] = None
        return {reason: list(names) for reason, names in rules.items()}

    @property
    def caveats(self) -> list[str]:
        """All that keeps "no findings" from meaning that all is well, but for the status."""
        unchecked = {rule for rules in self.gaps.values() for rule in rules}
        recordings = [report.recording for report in self.reports]
        left = sum(each.coverage.unexplored for each in recordings if each.steps)
        counts = (
            (len(self.suppressed), "finding", "suppressed"),
            (len(unchecked), "rule", "not fully checked"),
            (left, "path", "not explored"),
            (len(self.held_back), "answer", "held back"),
        )
        return [f"{counted(count, noun)} {words}" for count, noun, words in counts if count]

    def _labelled(self, texts: Callable[[SkillReport], Iterable[str]]) -> dict[str, str]:
        """Each distinct text, with the names of its locales in front unless all have it."""
        locales = defaultdict(list)
        for report in self.reports:
            for text in dict.fromkeys(texts(report)):
                locales[text].append(report.recording.skill.locale)
        return {
            text: text if len(names) == len(self.reports) else f"{', '.join(names)}: {text}"
            for text, names in locales.items()
        }


def by_skill(reports: Iterable[SkillReport]) -> Iterator[LocaleReports]:
    """An export has each skill's reports next to each other."""
    for _, group in groupby(reports, key=lambda report: report.recording.skill.id):
        yield LocaleReports(tuple(group))


def locale_summary(report: SkillReport) -> str:
    recording = report.recording
    found = tally(Counter(finding.severity for finding in report.verdict.findings))
    status = "" if recording.status is Status.COMPLETE else f"{recording.status}; "
    return f"{status}{counted(recording.coverage.turns, 'turn')}, {found}"


def _shared(every: Iterable[SharedFinding]) -> list[SharedFinding]:
    first: dict[object, SharedFinding] = {}
    for each in every:
        finding = each.finding
        places = tuple((m.subject, *(crash.place for crash in m.crashes)) for m in finding.members)
        key = (finding.fingerprint, finding.severity, places, each.reason)
        first.setdefault(key, each).locales.append(each.report.recording.skill.locale)
    return sorted(first.values(), key=lambda each: -each.finding.severity.rank)
