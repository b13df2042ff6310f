"""LCOV: the lines that an audit reached, for editors, genhtml and coverage services."""

from collections.abc import Iterator
from typing import BinaryIO

from skillsleuth.reports.export import Export
from skillsleuth.reports.inert import inert
from skillsleuth.reports.locales import by_skill
from skillsleuth.reports.streaming import write_lines


def write_lcov(export: Export, out: BinaryIO) -> None:
    write_lines(_lines(export), out)


def _lines(export: Export) -> Iterator[str]:
    """How often a line ran is not counted, so each has 1 or 0."""
    yield "TN:SkillSleuth"
    for locales in by_skill(export.reports):
        for file in locales.code.files if locales.code else ():
            runs = dict.fromkeys(file.missed, 0) | dict.fromkeys(file.reached, 1)
            yield f"SF:{inert(export.path_of(locales.main.recording.skill, file.file))}"
            yield from (f"DA:{line},{count}" for line, count in sorted(runs.items()))
            yield from (f"LF:{len(runs)}", f"LH:{len(file.reached)}", "end_of_record")
