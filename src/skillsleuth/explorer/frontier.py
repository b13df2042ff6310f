"""The moves not yet made, with new behaviour first.

A move's price starts at its cost, and rises as moves of its kind bring nothing new in its state or
in states like it. The queue is priced lazily: an entry is priced again when it comes to the top.
"""

import heapq
import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from skillsleuth.explorer.moves import GUESS, Move
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Purpose

# A family's states are alike but not the same, so it takes more to give up on all of them.
_FAMILY_PATIENCE = 2
# An answer such as "no" may lead nowhere new in ten scenes and somewhere in the eleventh.
_ENDLESS_PATIENCE = 6
_PER_TURN_OF_DEPTH = 0.05


@dataclass(eq=False, slots=True)
class QueuedMove:
    """An `essential` move is put off when its kind shows nothing, but never dropped."""

    node: Node
    move: Move
    extra: float = 0.0
    essential: bool = False
    attempts: int = 0
    done: bool = False

    @property
    def in_state(self) -> tuple[str, str]:
        return self.node.state.key, self.move.kind

    @property
    def at_question(self) -> tuple[str, str]:
        return self.node.state.question, self.move.words

    @property
    def in_family(self) -> tuple[str, str]:
        return self.node.state.family, self.move.kind


@dataclass(slots=True)
class Frontier:
    """`patience` multiplies that of every move. `answered` holds the states that took a reply."""

    patience: int = 1
    _heap: list[tuple[float, int, QueuedMove]] = field(default_factory=list)
    _dropped: list[tuple[float, int, QueuedMove]] = field(default_factory=list)
    _said: set[str] = field(default_factory=set)
    _by_state: dict[str, list[QueuedMove]] = field(default_factory=dict)
    _order: "count[int]" = field(default_factory=count)
    _tries: Counter[tuple[str, str]] = field(default_factory=Counter)
    _fruitless: Counter[tuple[str, str]] = field(default_factory=Counter)
    _barren: dict[tuple[str, str], str] = field(default_factory=dict)
    _banned: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    waiting: int = 0

    def push(self, entry: QueuedMove) -> None:
        entry.done = False
        self.waiting += 1
        self._by_state.setdefault(entry.node.state.key, []).append(entry)
        heapq.heappush(self._heap, (self.price(entry), next(self._order), entry))

    def peek(self) -> QueuedMove | None:
        while self._heap:
            priced, order, entry = self._heap[0]
            if entry.done or self._is_dropped(entry):
                heapq.heappop(self._heap)
                if not (entry.done or entry.move.macro):
                    heapq.heappush(self._dropped, (priced, order, entry))
                self.take(entry)
            elif (price := self.price(entry)) > priced:
                heapq.heapreplace(self._heap, (price, order, entry))
            else:
                return entry
        return None

    def revive(self) -> QueuedMove | None:
        """The likeliest of the moves that were dropped."""
        while self._dropped:
            entry = heapq.heappop(self._dropped)[2]
            if entry.move.kind not in self._banned:
                return entry
        return None

    def waiting_in(self, node: Node) -> list[QueuedMove]:
        """The moves left in this node's state, wherever they were queued."""
        queued = self._by_state.get(node.state.key, [])
        queued[:] = [entry for entry in queued if not (entry.done or self._is_dropped(entry))]
        return queued

    def find(self, node: Node, words: str) -> QueuedMove | None:
        """The first move with these words that waits at this node."""
        queued = self._by_state.get(node.state.key, ())
        return next((e for e in queued if e.move.words == words and e.node is node), None)

    def take(self, entry: QueuedMove) -> None:
        self.waiting -= not entry.done
        entry.done = True

    def learn(self, entry: QueuedMove, *, fruitful: bool) -> None:
        self._tries[entry.in_state] += 1
        self._said.add(entry.move.words)
        self._barren.setdefault(entry.at_question, "" if fruitful else entry.node.state.key)
        for where in (entry.in_state, entry.in_family):
            self._fruitless[where] = 0 if fruitful else self._fruitless[where] + 1

    def ban(self, move: Move) -> None:
        self._banned.add(move.kind)

    def left(self) -> list[QueuedMove]:
        live = dict.fromkeys(entry for _, _, entry in sorted(self._heap) if not entry.done)
        return [entry for entry in live if not self._is_dropped(entry)]

    def price(self, entry: QueuedMove) -> float:
        tries = self._tries[entry.in_state]
        return (
            entry.move.cost
            + entry.extra
            + entry.node.depth * _PER_TURN_OF_DEPTH
            # An endless supply of facts is always new, and must not starve the rest.
            + math.log2(1 + tries) / 4
            + self._fruitless[entry.in_state] / (entry.move.patience or _ENDLESS_PATIENCE)
            + math.log2(1 + self._fruitless[entry.in_family]) / 4
        )

    def _is_dropped(self, entry: QueuedMove) -> bool:
        if entry.move.kind in self._banned:
            return True
        if entry.move.patience is None or entry.essential:
            return False
        # Any one slot value may have a branch of its own, so each is said at least once.
        if entry.move.purpose is Purpose.INTENT and entry.move.words not in self._said:
            return False
        if entry.move.kind == GUESS and entry.node.state.key not in self.answered:
            return False
        # What showed nothing at this question is not tried again for another kind of user.
        # Between sessions it is: a request that found nothing stored may now find something.
        is_barren = self._barren.get(entry.at_question, "") not in ("", entry.node.state.key)
        if is_barren and not (entry.node.earlier and entry.move.purpose is Purpose.ONE_SHOT):
            return True
        patience = entry.move.patience * self.patience
        return (
            self._fruitless[entry.in_state] >= patience
            or self._fruitless[entry.in_family] >= patience * _FAMILY_PATIENCE
        )
