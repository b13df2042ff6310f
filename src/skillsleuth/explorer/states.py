"""When two points of a conversation count as the same state.

They do if the skill remembers exactly the same, or else if it remembers the same in outline, asks
the same and tells the same story. They stop doing so when one reply leads from them to different
results. Merging only chooses what to try next: every turn is still recorded and judged.
"""

import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from skillsleuth.explorer.novelty import masked
from skillsleuth.language.text import sentences
from skillsleuth.model.recording import Purpose

Route = list[tuple[str, Purpose, "State"]]


@dataclass(eq=False, repr=False, slots=True)
class State:
    """`key` is all of it but the story. `leads` says where each reply first led from it."""

    number: int
    key: Hashable
    is_open: bool
    leads: dict[str, tuple[Purpose, "State"]] = field(default_factory=dict)


class States:
    def __init__(self) -> None:
        self.by_memory: dict[Hashable, State] = {}
        self._count = 0
        self._known: dict[tuple[Hashable, str], State] = {}
        self._told: set[str] = set()

    def __len__(self) -> int:
        return self._count

    def new(self, key: Hashable, *, is_open: bool = True) -> State:
        self._count += 1
        return State(self._count, key, is_open)

    def ended(self, key: Hashable) -> State:
        if (key, "") not in self._known:
            self._known[key, ""] = self.new(key, is_open=False)
        return self._known[key, ""]

    def asking(self, key: Hashable, story: str, ours: frozenset[str], before: State) -> State:
        """A scene is known by its longest sentence, since praise and small talk come and go."""
        told = sorted((masked(line, ours) for line in sentences(story)), key=len, reverse=True)
        telling = (line for line in told if (key, line) in self._known or line not in self._told)
        mark = next(telling, None)
        self._told.update(told)
        if mark is None and before.key == key:
            return before
        mark = mark or next(iter(told), "")
        if (key, mark) not in self._known:
            self._known[key, mark] = self.new(key)
        return self._known[key, mark]


def routes_from(start: State, longest: float = math.inf) -> dict[State, Route]:
    """The shortest known ways, as the words to say and where each leads. None ends a session."""
    routes: dict[State, Route] = {start: []}
    waiting = deque(routes)
    while waiting and len(routes[waiting[0]]) < longest:
        state = waiting.popleft()
        for words, (purpose, following) in state.leads.items():
            if following.is_open and following not in routes:
                routes[following] = [*routes[state], (words, purpose, following)]
                waiting.append(following)
    return routes
