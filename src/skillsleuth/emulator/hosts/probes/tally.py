"""Turns what a host says of its probes into a `CodeTrace`."""

from collections.abc import Mapping
from typing import Any

from skillsleuth.emulator.hosts.channel.messages import nonsense
from skillsleuth.emulator.hosts.skill_copy import ProbedFile, ProbePlan
from skillsleuth.model.code import CodeTrace, Mark

_NAMED_IN_A_NOTICE = 3
_MOST_LINES = 10_000_000


class Tally:
    """Of one skill, over all its processes and versions."""

    def __init__(self, plan: ProbePlan) -> None:
        self._marks: list[Mark] = []
        self._places: dict[tuple[str, int, int, bool], int] = {}
        self._counted: set[str] = set()
        self.unmeasured = dict(plan.unmeasured)
        self.trace = CodeTrace(self._marks)
        self.is_measured = plan.is_measured

    @property
    def notices(self) -> tuple[str, ...]:
        left = [
            f"{name} {why}" for name, why in self.unmeasured.items() if name not in self._counted
        ]
        if more := left[_NAMED_IN_A_NOTICE:]:
            left[_NAMED_IN_A_NOTICE:] = [f"and {len(more):,} more"]
        what = "leaves out some files" if self._marks else "was not measured"
        return (f"Line coverage {what}: {'; '.join(left)}.",) if left else ()

    def count(self, file: ProbedFile) -> list[int]:
        """The places of its marks. Statements that a compiler made of one share theirs."""
        self._counted.add(file.name)
        places = []
        for mark in file.marks:
            key = mark.file, mark.line, mark.column, mark.is_statement
            places.append(self._places.setdefault(key, len(self._marks)))
            if places[-1] == len(self._marks):
                self._marks.append(mark)
        return places


class Reader:
    """Of one process, which has its own numbers for the marks."""

    def __init__(self, tally: Tally, plan: ProbePlan) -> None:
        self._tally = tally
        self._untold = set(plan.modules)
        self._known: dict[str, frozenset[int]] = {}
        self._numbered: list[tuple[ProbedFile, int]] = []
        self._places: dict[str, list[int]] = {}
        self._uncounted: list[ProbedFile] = []
        for file in plan.files:
            self._add(file)

    def ran_in(self, message: Mapping[str, Any]) -> frozenset[int]:
        try:
            if self._uncounted or "marks" in message or "untouched" in message:
                self._take_files(message)
            numbers = message.get("ran", "")
            if (ran := self._known.get(numbers)) is None:
                places = (self._place(int(number)) for number in numbers.split(",") if number)
                ran = self._known[numbers] = frozenset(places)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise nonsense() from error
        self._tally.trace.reached |= (
            ran  # each time, since a search that starts again takes some out
        )
        return ran

    def _add(self, file: ProbedFile) -> None:
        self._numbered += ((file, index) for index in range(len(file.marks)))
        self._uncounted.append(file)

    def _take_files(self, message: Mapping[str, Any]) -> None:
        for name, marks in message.get("marks", {}).items():
            self._untold.remove(name)
            self._add(ProbedFile(name, [_mark(name, *mark) for mark in marks]))
        untouched = set(message.get("untouched", ()))
        for name in sorted(untouched & self._untold):
            self._tally.unmeasured[name] = "could not be parsed"
        for file in self._uncounted:
            if file.name in untouched:
                self._tally.unmeasured[file.name] = "did not load as it is written"
            elif not file.is_spare:
                self._places[file.name] = self._tally.count(file)
        self._uncounted.clear()

    def _place(self, number: int) -> int:
        file, index = self._numbered[number]
        if file.name not in self._places:
            self._places[file.name] = self._tally.count(file)
        return self._places[file.name][index]


def _mark(file: str, line: Any, last: Any, column: Any, is_statement: Any) -> Mark:
    if not all(type(n) is int and 0 <= n < _MOST_LINES for n in (line - 1, last - line, column)):
        raise ValueError("no such place")
    return Mark(file, line, last, column, bool(is_statement))
