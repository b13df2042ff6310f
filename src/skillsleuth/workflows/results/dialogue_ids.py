"""The dialogues of recordings, each known by a number, so that a long one costs only its length."""

from collections.abc import Sequence
from typing import NamedTuple

from skillsleuth.model.dialogue import earlier_turns
from skillsleuth.model.recording import Recording
from skillsleuth.model.scenario import Scenario


class _Last(NamedTuple):
    """A path's last words, and the number of the path before them."""

    before: int | None
    said: str
    scenario: Scenario


class Paths:
    """The same words in the same scenario get the same number, in whichever recording."""

    def __init__(self) -> None:
        self._numbers: dict[_Last, int] = {}
        self._lasts: list[_Last] = []
        self._depths: list[int] = []

    def add(self, recording: Recording) -> list[int]:
        """The number of each step's path."""
        numbers: list[int] = []
        for step in recording.steps:
            before = None if step.parent is None else numbers[step.parent]
            last = _Last(before, step.turn.said, step.scenario)
            if last not in self._numbers:
                self._numbers[last] = len(self._lasts)
                self._lasts.append(last)
                self._depths.append(1 if before is None else self._depths[before] + 1)
            numbers.append(self._numbers[last])
        return numbers

    def has(self, scenario: Scenario, words: Sequence[str]) -> bool:
        number = None
        for said in words:
            if (number := self._numbers.get(_Last(number, said, scenario))) is None:
                return False
        return True

    def depth(self, path: int) -> int:
        return self._depths[path]

    def words(self, path: int, most: int) -> tuple[str, ...]:
        """The last `most` of them, after a count of those that are left out."""
        words: list[str] = []
        number: int | None = path
        while number is not None and len(words) < most:
            number, said, _ = self._lasts[number]
            words.append(said)
        if number is not None:
            words.append(earlier_turns(self._depths[number]))
        return tuple(reversed(words))
