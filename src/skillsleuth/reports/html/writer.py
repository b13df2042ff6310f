"""One file that works offline. A large run is counted whole, and shown as far as a browser can."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import BinaryIO

from jinja2 import Environment
from markupsafe import Markup

from skillsleuth.model.dialogue import depth
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status
from skillsleuth.reports.export import Export
from skillsleuth.reports.html.environment import set_up
from skillsleuth.reports.html.summary import AXES, Axis, Chart, chart, run_headline
from skillsleuth.reports.locales import LocaleReports, by_skill
from skillsleuth.reports.text import head

MAX_ROWS = 3000
MAX_SKILLS = 100
MAX_SKILL_CHARACTERS = 12_000_000  # for all skills together, with their clips and images
_CELL = 200

Rank = tuple[int, ...]  # lower is worse


@dataclass(frozen=True, slots=True)
class FindingRow:
    """A finding in the table. `number` is its skill's place in the export."""

    number: int
    severity: Severity
    rule: str
    fingerprint: str
    message: str
    skill: str
    skill_id: str
    developer: str
    category: str


def write_html(export: Export, out: BinaryIO) -> None:
    jinja, citation = _environment(), export.citation

    def skill_page(locales: LocaleReports, number: int, *, nested: bool = True) -> Markup:
        if citation.pseudonymised:  # a name in a picture or a clip cannot be masked
            locales = LocaleReports([replace(report, exhibits=()) for report in locales.reports])
        page = jinja.get_template("skill.html").render(
            locales=locales,
            reviews=export.reviews,
            prefix=f"s{number}-" * nested,
            nested=nested,
            unfinished="" if nested else citation.unfinished,
        )
        return Markup(page)

    contents, last = _RunContents(skill_page), None
    for last in by_skill(export.reports):
        contents.add(last)
    if last and contents.statuses.total() == 1:
        page = jinja.get_template("one.html").generate(
            citation=citation, locales=last, content=skill_page(last, 0, nested=False)
        )
    else:
        counts = contents.severities, contents.statuses, contents.suppressed
        headline = run_headline(*counts, citation.rules, citation.unfinished)
        page = jinja.get_template("many.html").generate(
            citation=citation, contents=contents, headline=headline
        )
    out.writelines(piece.encode() for piece in page)


@cache
def _environment() -> Environment:
    jinja = Environment()
    set_up(jinja)
    return jinja


class _RunContents:
    """All that the page needs of a run, gathered in one pass and in bounded memory."""

    def __init__(self, skill_page: Callable[[LocaleReports, int], Markup]) -> None:
        self.statuses: Counter[Status] = Counter()
        self.severities: Counter[Severity] = Counter()
        self.with_findings = 0
        self.suppressed = 0
        self._skill_page = skill_page
        self._counts: dict[Axis, dict[str | int, Counter[Severity]]] = {
            axis: defaultdict(Counter) for axis in AXES
        }
        self._rows: dict[Severity, list[FindingRow]] = {severity: [] for severity in Severity}
        self._pages: list[tuple[Rank, int, Markup]] = []  # sorted
        self._no_room_from: Rank | None = None

    def add(self, locales: LocaleReports) -> None:
        number = self.statuses.total()
        self.statuses[locales.status] += 1
        self.with_findings += bool(locales.findings)
        self.suppressed += len(locales.suppressed)
        self._count(locales, number)
        self._keep_page(locales, number)

    def charts(self) -> list[Chart]:
        return [chart(axis, counts) for axis, counts in self._counts.items() if counts]

    def rows(self) -> list[FindingRow]:
        return [row for rows in self._rows.values() for row in rows][:MAX_ROWS]

    def pages(self) -> dict[int, Markup]:
        return {number: page for _, number, page in self._pages}

    def _count(self, locales: LocaleReports, number: int) -> None:
        skill = locales.main.recording.skill
        category, developer = skill.category or "", skill.developer
        for finding in (each.finding for each in locales.findings):
            severity, rule = finding.severity, finding.rule
            self.severities[severity] += 1
            keys: tuple[str | int, ...] = (rule, category, developer, depth(finding))
            for axis, key in zip(AXES, keys, strict=True):
                self._counts[axis][key][severity] += 1
            if len(self._rows[severity]) < MAX_ROWS:
                texts = (finding.message, skill.name or skill.id, skill.id, developer, category)
                cells = (head(text, _CELL) for text in texts)
                self._rows[severity].append(
                    FindingRow(number, severity, rule, finding.fingerprint, *cells)
                )

    def _keep_page(self, locales: LocaleReports, number: int) -> None:
        """A worse skill pushes a milder one out."""
        severities = locales.severities
        rank = tuple(-severities[level] for level in Severity)
        if self._no_room_from and rank >= self._no_room_from:
            return
        self._pages.append((rank, number, self._skill_page(locales, number)))
        self._pages.sort()
        while (
            len(self._pages) > MAX_SKILLS
            or sum(len(page) for *_, page in self._pages) > MAX_SKILL_CHARACTERS
        ):
            self._no_room_from, *_ = self._pages.pop()
