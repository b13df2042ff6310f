"""A skill's line coverage: over all its locales, and in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from skillsleuth.model.code import CodeCoverage, FileCoverage, Stretch


def combined(measured: Iterable[CodeCoverage | None]) -> CodeCoverage | None:
    """A line is reached if any locale reached it. The first locale to miss it says why."""
    codes = [code for code in measured if code]
    if len(codes) <= 1:
        return next(iter(codes), None)
    lines: dict[str, set[int]] = defaultdict(set)
    reached: dict[str, set[int]] = defaultdict(set)
    for file in (file for code in codes for file in code.files):
        lines[file.file].update(file.reached, file.missed)
        reached[file.file].update(file.reached)
    files = [
        FileCoverage(name, tuple(sorted(reached[name])), tuple(sorted(every - reached[name])))
        for name, every in sorted(lines.items())
    ]
    untold = {file.file: set(file.missed) for file in files}
    stretches = [
        part
        for code in codes
        for stretch in code.unreached
        for part in _still_missed(stretch, lines[stretch.file], untold[stretch.file])
    ]
    return CodeCoverage(tuple(files), tuple(sorted(stretches, key=lambda s: (s.file, s.first))))


def _still_missed(stretch: Stretch, lines: set[int], untold: set[int]) -> Iterator[Stretch]:
    """Its lines are taken out of `untold`."""
    inside = [line for line in range(stretch.first, stretch.last + 1) if line in lines]
    for is_missed, group in groupby(inside, key=untold.__contains__):
        run = list(group)
        if is_missed:
            last = stretch.last if run[-1] == inside[-1] else run[-1]
            yield replace(stretch, first=run[0], last=last)
    untold.difference_update(inside)


def percent(reached: int, lines: int) -> str:
    """Rounded down, so that 100% means every line."""
    return f"{100 * reached // lines if lines else 100}%"


def lines_reached(code: CodeCoverage) -> str:
    return f"{code.reached:,} of {code.lines:,} lines reached ({percent(code.reached, code.lines)})"


def span_of(stretch: Stretch) -> str:
    return str(stretch.first) + (f"-{stretch.last}" if stretch.last > stretch.first else "")


def longest_first(code: CodeCoverage) -> list[Stretch]:
    return sorted(code.unreached, key=lambda stretch: stretch.first - stretch.last)
