"""The moves not yet made. Those that are due come first, and the doubtful ones after them.

The queue is priced lazily: an entry is priced again when it comes to the top.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import count

from skillsleuth.explorer.moves import Move
from skillsleuth.explorer.states import State
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.untaken import Untaken
from skillsleuth.model.recording import Purpose

ALWAYS = math.inf

_PER_TURN_OF_DEPTH = 0.05
_NOTHING_AHEAD = 3
_MANY_ANSWERS = 32


@dataclass(eq=False, slots=True)
class QueuedMove:
    """It is due until `patience` moves of its `fate` have shown nothing in a row.

    Once its request has no untaken branch ahead, `spent_patience` holds instead, if there is one.
    A move that is `exact` is for its very node, and any other for any node in that state.
    """

    node: Node
    move: Move
    fate: Hashable = None
    patience: float = ALWAYS
    spent_patience: float | None = None
    exact: bool = False
    extra: float = 0.0
    attempts: int = 0
    taken: bool = False


class Frontier:
    """`breadth` multiplies every patience."""

    def __init__(self, untaken: Untaken, breadth: int) -> None:
        self.untaken = untaken
        self._breadth = breadth
        self._heap: list[tuple[tuple[bool, float], int, QueuedMove]] = []
        self._order = count()
        self._by_state: defaultdict[State, list[QueuedMove]] = defaultdict(list)
        self._put_off: defaultdict[Hashable, set[QueuedMove]] = defaultdict(set)
        self._numbers: dict[QueuedMove, int] = {}
        self._tries: Counter[Hashable] = Counter()
        self._dry: Counter[Hashable] = Counter()
        self._banned: set[str] = set()

    def __len__(self) -> int:
        return len(self._numbers)

    def push(self, entry: QueuedMove) -> None:
        entry.taken = False
        if not self._is_done(entry):
            self._by_state[entry.node.state].append(entry)
            self._numbers[entry] = next(self._order)
            self._enter(entry)

    def peek(self) -> QueuedMove | None:
        while self._heap:
            ranked, _, entry = self._heap[0]
            if not self._is_live(entry):
                heapq.heappop(self._heap)
                if self._is_done(entry):  # one that is only banned is still left
                    self._numbers.pop(entry, None)
            elif self.rank(entry) > ranked:
                heapq.heappop(self._heap)
                self._enter(entry)
            else:
                return entry
        return None

    def waiting_in(self, state: State) -> list[QueuedMove]:
        queued = self._by_state[state]
        queued[:] = filter(self._is_live, queued)
        return queued

    def left(self) -> Iterator[QueuedMove]:
        return (entry for entry in self._numbers if not self._is_done(entry))

    def learn(self, entry: QueuedMove, *, fruitful: bool) -> None:
        self._tries[entry.fate] += 1
        self._dry[entry.fate] += 1
        if fruitful:
            self.revive(entry.fate)

    def revive(self, fate: Hashable, credit: int = 0) -> None:
        """Its moves are due again, with `credit` more fruitless tries than their patience."""
        self._dry[fate] = min(self._dry[fate], -credit)
        for waiting in filter(self._is_live, self._put_off.pop(fate, ())):
            self._enter(waiting)

    def ban(self, move: Move) -> None:
        self._banned.add(move.kind)

    def is_due(self, entry: QueuedMove) -> bool:
        if entry.node.scouted:
            return False
        patience = entry.patience
        if entry.spent_patience is not None and not self._has_hope(entry.move):
            patience = entry.spent_patience
        return bool(patience) and self._dry[entry.fate] < patience * self._breadth

    def rank(self, entry: QueuedMove) -> tuple[bool, float]:
        """Whether it is doubtful, and its price."""
        price = entry.move.cost + entry.extra + entry.node.depth * _PER_TURN_OF_DEPTH
        if self.is_due(entry):
            # An endless supply of facts is always new, and must not starve the rest.
            many = _MANY_ANSWERS if entry.move.purpose is Purpose.ANSWER else 1
            return False, price + math.log2(1 + self._tries[entry.fate] / many) / 2
        price += _NOTHING_AHEAD * (not self._has_hope(entry.move))
        return True, price / 2 + math.log2(1 + max(self._dry[entry.fate], 0))

    def _has_hope(self, move: Move) -> bool:
        return self.untaken.lies_ahead(move.topic or self.untaken.request_of(move.words))

    def _is_done(self, entry: QueuedMove) -> bool:
        made = entry.node.children if entry.exact else entry.node.state.leads
        return entry.taken or entry.move.words in made

    def _is_live(self, entry: QueuedMove) -> bool:
        return not (self._is_done(entry) or entry.move.kind in self._banned)

    def _enter(self, entry: QueuedMove) -> None:
        rank = self.rank(entry)
        if rank[0] and entry.patience:
            self._put_off[entry.fate].add(entry)
        heapq.heappush(self._heap, (rank, self._numbers[entry], entry))
