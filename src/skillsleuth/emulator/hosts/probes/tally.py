"""Turns what a host says of its probes into a `CodeTrace`."""

from collections.abc import Iterable, Mapping
from typing import Any

from skillsleuth.emulator.hosts.channel.messages import nonsense
from skillsleuth.model.code import CodeTrace, Mark


class Tally:
    """Of one skill, over all its processes and versions."""

    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self._places: dict[tuple[str, int, int, bool], int] = {}
        self.trace = CodeTrace(self._marks)

    def place_of(self, mark: Mark) -> int:
        key = mark.file, mark.line, mark.column, mark.is_statement
        if key not in self._places:
            self._places[key] = len(self._marks)
            self._marks.append(mark)
        return self._places[key]


class Reader:
    """Of one process, which has its own numbers for the marks."""

    def __init__(self, tally: Tally, marks: Iterable[Mark]) -> None:
        self._tally = tally
        self._places = [tally.place_of(mark) for mark in marks]
        self._known: dict[str, frozenset[int]] = {"": frozenset()}

    def ran_in(self, message: Mapping[str, Any]) -> frozenset[int]:
        try:
            for file, marks in message.get("marks", ()):
                self._places += (self._tally.place_of(Mark(file, *mark)) for mark in marks)
            numbers = message.get("ran", "")
            if (ran := self._known.get(numbers)) is None:
                ran = frozenset(self._places[int(number)] for number in numbers.split(","))
                self._known[numbers] = ran
                self._tally.trace.reached |= ran
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise nonsense() from error
        return ran
