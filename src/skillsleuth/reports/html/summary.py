"""Verdicts and charts, for one skill or a run."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status
from skillsleuth.model.run import RuleCount
from skillsleuth.reports.locales import LocaleReports
from skillsleuth.reports.phrases import tally, worst
from skillsleuth.reports.text import counted

Axis = Literal["rule", "category", "developer", "depth"]
AXES: tuple[Axis, ...] = get_args(Axis)
MAX_BARS = 12


@dataclass(frozen=True, slots=True)
class Headline:
    """`tone` is a class in the style sheet. Only a whole, clean audit is "good"."""

    tone: str
    sentence: str
    caveats: list[str]


@dataclass(frozen=True, slots=True)
class Bar:
    """`key` is the rule, category, developer or depth that it counts."""

    key: str | int
    label: str
    counts: Counter[Severity]


@dataclass(frozen=True, slots=True)
class Chart:
    axis: Axis
    bars: list[Bar]
    is_cut: bool

    @property
    def longest(self) -> int:
        return max(bar.counts.total() for bar in self.bars)


def chart(axis: Axis, counts: Mapping[str | int, Counter[Severity]]) -> Chart:
    """The longest bars. Depths are in order instead, and the last bar holds all the deepest."""
    if axis == "depth":
        deepest = MAX_BARS - 1
        depths: dict[int, Counter[Severity]] = defaultdict(Counter)
        for key, found in counts.items():
            depths[min(int(key), deepest)] += found
        names = {0: "In the listing", deepest: f"{deepest} turns or more"}
        bars = [Bar(n, names.get(n) or counted(n, "turn"), depths[n]) for n in sorted(depths)]
        return Chart(axis, bars, is_cut=False)
    keys = sorted(counts, key=lambda key: (-counts[key].total(), key))
    bars = [Bar(key, str(key) or "(not given)", counts[key]) for key in keys[:MAX_BARS]]
    return Chart(axis, bars, is_cut=len(keys) > MAX_BARS)


def skill_headline(locales: LocaleReports, unfinished: str = "") -> Headline:
    severities, caveats = locales.severities, [unfinished] * bool(unfinished) + locales.caveats
    if locales.status is Status.COMPLETE and not unfinished:
        return _headline(severities, caveats)
    sentence = "Audit failed" if locales.status is Status.FAILED else "Audit incomplete"
    return Headline("error", sentence + (f": {tally(severities)}" if severities else ""), caveats)


def run_headline(
    severities: Counter[Severity],
    statuses: Mapping[Status, int],
    suppressed: int,
    rules: Mapping[str, RuleCount],
    unfinished: str = "",
) -> Headline:
    unchecked = sum(bool(count.not_checked) for count in rules.values())
    faults = [unfinished] * bool(unfinished) + [
        f"{counted(statuses[status], 'audit')} {words}"
        for status, words in ((Status.FAILED, "failed"), (Status.PARTIAL, "partial"))
        if statuses.get(status)
    ]
    counts = (suppressed, "finding", "suppressed"), (unchecked, "rule", "not fully checked")
    caveats = faults + [f"{counted(count, noun)} {words}" for count, noun, words in counts if count]
    if faults and not severities:
        if {status for status, count in statuses.items() if count} == {Status.FAILED}:
            return Headline("error", "Failed", caveats)
        return Headline("error", "Incomplete", [*caveats, "nothing was found in the rest"])
    return _headline(severities, caveats) if statuses else Headline("plain", "No skills", [])


def _headline(severities: Counter[Severity], caveats: list[str]) -> Headline:
    if level := worst(severities):
        return Headline(level, f"Found {tally(severities)}", caveats)
    return Headline("warning" if caveats else "good", "No findings", caveats)
