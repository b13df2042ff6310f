"""Says again what brought an invented reply, with each of the others that could be invented."""

import re
from collections import Counter
from collections.abc import Iterator

from skillsleuth.explorer.experiments.bench import (
    Bench,
    can_repeat,
    pieces_of,
    purpose_of,
    with_twist,
)
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Turn
from skillsleuth.model.twist import OtherReply

_SHARE = 0.15
_NODES_OF_AN_INTENT = 3
_PATIENCE = 12  # replies in a row that bring no new line or word
_CHANCES = 2  # of one variant of one address, which many intents may call


class OtherReplies:
    def __init__(self, bench: Bench) -> None:
        self._navigator = bench.navigator
        self._allowance = bench.allowance(_SHARE)
        self._looked = 0
        self._known: set[object] = set()
        self._tried: Counter[str | None] = Counter()
        self._misses: Counter[object] = Counter()

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        nodes = self._navigator.tree.nodes
        while self._looked < len(nodes):
            node = nodes[self._looked]
            self._looked += 1
            if self._is_new(node):
                yield from self._vary(node)

    def _is_new(self, node: Node) -> bool:
        if node.turn.twists or node.purpose is Purpose.BAD_VALUE or not can_repeat(node):
            return False
        is_varied = any(call.variants for call in node.seen.calls)
        if is_new := is_varied and self._learn(node.turn):
            self._tried[node.turn.intent] += 1
        return is_new and self._tried[node.turn.intent] <= _NODES_OF_AN_INTENT

    def _vary(self, node: Node) -> Iterator[object]:
        """A turn that shows nothing new stays out of the tree, lest the search go on from it."""
        assert node.parent
        variants = [
            (call.method, re.sub(r"\d+", "", call.target), call.variants, at)
            for call in node.seen.calls
            for at in range(call.variants)
        ]
        misses = 0
        for number, variant in enumerate(variants, 1):
            if misses < _PATIENCE and self._misses[variant] < _CHANCES:
                words = with_twist(node, OtherReply(number))
                other = self._navigator.say(
                    node.parent, words, purpose_of(node, words), self._learn
                )
                misses = 0 if other else misses + 1
                self._misses[variant] += not other
                yield other

    def _learn(self, turn: Turn) -> bool:
        fresh = pieces_of(turn) - self._known
        self._known |= fresh
        return bool(fresh)
