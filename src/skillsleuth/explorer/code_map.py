"""Joins the conditions in a skill's source to the marks that tell what ran."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from skillsleuth.model.code import CodeTrace
from skillsleuth.model.conditions import Check, Region, Spot


class CodeMap:
    def __init__(self, trace: CodeTrace) -> None:
        self.trace = trace
        self.size = len(trace.marks)
        self.conditions = trace.conditions()
        spots = (Spot(mark.file, mark.line, mark.column) for mark in trace.marks)
        self._marks = sorted((spot, number) for number, spot in enumerate(spots))
        self._outer: dict[Region, Region | None] = {}
        self._region_of: dict[int, Region | None] = {}
        self._inside: defaultdict[Region, set[int]] = defaultdict(set)
        self.arms: dict[Check, list[Region]] = {}
        self.mark_at = cache(self._find_mark)
        self._nest()

    def _nest(self) -> None:
        regions = sorted(self.conditions.regions, key=lambda region: region.end, reverse=True)
        waiting = sorted(regions, key=lambda region: region.start)[::-1]
        around: list[Region] = []
        for spot, number in self._marks:
            while waiting and waiting[-1].start <= spot:
                region = waiting.pop()
                around = [each for each in around if each.end > region.start]
                self._outer[region] = around[-1] if around else None
                around.append(region)
            around = [each for each in around if each.end > spot]
            self._region_of[number] = around[-1] if around else None
            for region in around:
                self._inside[region].add(number)
        for region in self._inside:
            if region.check:
                self.arms.setdefault(region.check, []).append(region)

    def around(self, mark: int) -> Iterator[Region]:
        """The regions that hold a mark, innermost first."""
        region = self._region_of.get(mark)
        while region:
            yield region
            region = self._outer[region]

    def inside(self, region: Region) -> set[int]:
        return self._inside[region]

    def was_entered(self, region: Region) -> bool:
        return not self._inside[region].isdisjoint(self.trace.reached)

    def was_weighed(self, check: Check) -> bool:
        return self.mark_at(check.at) in self.trace.reached

    def is_shut(self, check: Check) -> bool:
        """Whether some code that it guards has never run."""
        return not all(map(self.was_entered, self.arms.get(check, ())))

    def before(self, spot: Spot) -> Iterator[int]:
        """The marks on the way to a spot, last first: not those of a branch that ends before it."""
        for at in range(bisect_right(self._marks, (spot, self.size)) - 1, -1, -1):
            its_spot, number = self._marks[at]
            if its_spot.file != spot.file:
                return
            if (region := self._region_of[number]) is None or region.end > spot:
                yield number

    def _find_mark(self, spot: Spot | None) -> int | None:
        """The mark that runs when the code at this spot does."""
        for number in self.before(spot) if spot else ():
            mark = self.trace.marks[number]
            is_arm = self._region_of[number] is not None and number == self._first_in(number)
            if mark.is_statement or is_arm:
                return number
        return None

    def _first_in(self, mark: int) -> int:
        region = self._region_of[mark]
        assert region
        return self._marks[bisect_right(self._marks, (region.start, -1))][1]
