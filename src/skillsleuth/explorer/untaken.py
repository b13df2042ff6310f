"""Which requests stand at a branch of the code that has not been taken.

A request whose own code has all run has little more to show, in whatever state it is made.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from skillsleuth.explorer.tree import Node
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.recording import Purpose

# What more requests than this run is the dispatcher or an interceptor, and no one's own code.
_MOST_SHARERS = 3


class Untaken:
    def __init__(self, code: CodeTrace | None) -> None:
        self._code = code or CodeTrace()
        self._requests: dict[str, str] = {}
        self._ran: defaultdict[str, set[int]] = defaultdict(set)
        self._sharers: defaultdict[int, int] = defaultdict(int)
        self._next: dict[int, int] = {}
        self._sorted = 0
        self._ahead: dict[str, bool] = {}

    @property
    def sees_lines(self) -> bool:
        return bool(self._code.marks)

    def notice(self, node: Node) -> None:
        turn = node.seen
        request = turn.intent or ("launch" if node.purpose is Purpose.LAUNCH else node.purpose)
        self._requests[turn.said] = request
        if fresh := turn.ran - self._ran[request]:
            self._ran[request] |= fresh
            self._ahead.clear()
            for mark in fresh:
                self._sharers[mark] += 1

    def request_of(self, words: str) -> str:
        """The intent that these words last reached, or else their purpose; empty if unsaid."""
        return self._requests.get(words, "")

    def lies_ahead(self, request: str) -> bool:
        """True too if that cannot be told, or if the skill has yet to take up a custom intent."""
        if not self.sees_lines or request not in self._ran:
            return True
        if request not in self._ahead:
            own = self._own(request)
            is_unheeded = not own and not request.startswith("AMAZON.")
            self._ahead[request] = is_unheeded or bool(self.forks(own))
        return self._ahead[request]

    def heeds(self, request: str, ran: frozenset[int]) -> bool:
        """False if the request has code of its own, and was taken by other code this time."""
        own = self._own(request)
        return not own or not own.isdisjoint(ran)

    def forks(self, ran: Iterable[int]) -> set[int]:
        """Those of the marks whose successor in the source has never run."""
        marks, reached = self._code.marks, self._code.reached
        if self._sorted != len(marks):
            self._sorted = len(marks)
            order = sorted((m.file, m.line, m.column, place) for place, m in enumerate(marks))
            self._next = {one[3]: other[3] for one, other in pairwise(order) if one[0] == other[0]}
        return {mark for mark in ran if self._next.get(mark, mark) not in reached}

    def _own(self, request: str) -> set[int]:
        return {mark for mark in self._ran[request] if self._sharers[mark] <= _MOST_SHARERS}
