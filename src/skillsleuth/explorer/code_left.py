"""The code that never ran, by the statement at which each turn left it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from skillsleuth.corpora.conditions import means
from skillsleuth.explorer.code_map import CodeMap
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.conditions import Region, RegionKind, Spot
from skillsleuth.model.turn import Turn

_NO_FEATURES = (RegionKind.CATCH, RegionKind.DEAD, RegionKind.HANDLER)


def ran_in(turns: Iterable[Turn]) -> frozenset[int]:
    return frozenset[int]().union(*{turn.ran for turn in turns})


class CodeLeft:
    """It deals in places among `marks`. What only handles errors is never left."""

    def __init__(self, trace: CodeTrace | None) -> None:
        self._trace = trace or CodeTrace()
        self.marks = self._trace.marks

    def statements(self, ran: Iterable[int]) -> set[int]:
        return {place for place in ran if self.marks[place].is_statement}

    def after(self, ran: Set[int]) -> set[int]:
        """The statements that lie on from these, in the same function."""
        return {place for last in ran for place in self._after.get(last, ())}

    def behind(self, ran: Set[int]) -> set[int]:
        """Those, and the functions that they would have called."""
        left = self.after(ran)
        if not left:
            return left
        code = self._code
        uncalled = {
            region: set(map(code.mark_at, region.uses))
            for region in code.conditions.regions
            if region.kind is RegionKind.FUNCTION and region.uses and not code.was_entered(region)
        }
        while called := [region for region, callers in uncalled.items() if callers & left]:
            for region in called:
                del uncalled[region]
                left |= self.statements(code.inside(region))
        return left

    def waits_for_a_reply(self, ran: Set[int]) -> bool:
        """Whether one of these tests a back end's reply, and has a branch that was never taken."""
        checks = {region.check for place in self.after(ran) for region in self._shut(place)[-1:]}
        return any(check and means("reply", *check.clue.about) for check in checks)

    def falls_back(self, ran: Set[int]) -> bool:
        """Whether one of these handles an error, or is an arm as in `reply || "Not now"`."""
        return any(
            not self.marks[place].is_statement
            or any(region.kind is RegionKind.CATCH for region in self._code.around(place))
            for place in ran
        )

    @cached_property
    def _code(self) -> CodeMap:
        return CodeMap(self._trace)

    @cached_property
    def _after(self) -> dict[int | None, list[int]]:
        reached, after = self._trace.reached, defaultdict(list)
        lasts: dict[Spot, int | None] = {}
        for place, start in self._starts():
            if start not in lasts:
                before = (each for each in self._code.before(start) if each in reached)
                lasts[start] = next(before, None)
            after[lasts[start]].append(place)
        return after

    def _starts(self) -> Iterator[tuple[int, Spot]]:
        """Each statement that is left, with the start of the widest branch that holds it."""
        loaded = {self.marks[place].file for place in self._trace.reached}
        for place, mark in enumerate(self.marks):
            if mark.is_statement and place not in self._trace.reached and mark.file in loaded:
                shut = self._shut(place)
                if not any(region.name or region.kind in _NO_FEATURES for region in shut):
                    yield place, shut[-1].start if shut else Spot(mark.file, mark.line, mark.column)

    def _shut(self, place: int) -> list[Region]:
        return [each for each in self._code.around(place) if not self._code.was_entered(each)]
