"""Says again what brought an invented reply, with each of the others that could be invented."""

from collections import Counter
from collections.abc import Iterator

from skillsleuth.explorer.experiments.bench import Bench, can_repeat, pieces_of, with_twist
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Purpose
from skillsleuth.model.twist import OtherReply

_SHARE = 0.15
_NODES_OF_AN_INTENT = 3
_PATIENCE = 12  # replies in a row that bring no new line or word


class OtherReplies:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._allowance = bench.allowance(_SHARE)
        self._looked = 0
        self._known: set[object] = set()
        self._tried: Counter[str | None] = Counter()

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        nodes = self._bench.navigator.tree.nodes
        while self._looked < len(nodes):
            node = nodes[self._looked]
            self._looked += 1
            if (count := sum(call.variants for call in node.seen.calls)) and self._is_new(node):
                self._tried[node.turn.intent] += 1
                yield from self._vary(node, count)

    def _is_new(self, node: Node) -> bool:
        if node.turn.twists or node.purpose is Purpose.BAD_VALUE or not can_repeat(node):
            return False
        is_spent = self._tried[node.turn.intent] >= _NODES_OF_AN_INTENT
        return not is_spent and self._learn(node)

    def _vary(self, node: Node, count: int) -> Iterator[object]:
        misses = 0
        for number in range(1, count + 1):
            yield (other := self._bench.again(node, with_twist(node, OtherReply(number)), node))
            misses = 0 if other and self._learn(other) else misses + 1
            if misses >= _PATIENCE:
                return

    def _learn(self, node: Node) -> bool:
        fresh = pieces_of(node.turn) - self._known
        self._known |= fresh
        return bool(fresh)
