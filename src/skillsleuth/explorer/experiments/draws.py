"""Draws again where the skill drew at random."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from skillsleuth.corpora.conditions import means
from skillsleuth.explorer.experiments.bench import Bench, Streak, can_repeat, pieces_of, with_twist
from skillsleuth.explorer.tree import Node
from skillsleuth.model.conditions import Check
from skillsleuth.model.twist import Luck

_SHARE = 0.25
_MOST_DRAWS = 250
_NODES_OF_A_KIND = 3
# After so many draws that brought one word each, the skill is taken to read out a dictionary.
_MOST_LONE_WORDS = 64
# After so many nodes in a row where nothing changed, a library is taken to draw its request ids.
_MOST_BARREN = 3
# The hosts spread the draws evenly, so these are enough for odds of 1 in 100, and of 1 in 20.
_FOR_A_GUARD, _FOR_A_LATER_GUARD = 144, 34
_FURTHEST_BACK = 4
_MOST_IN_VAIN = 2  # guards of each sort


class Draws:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._allowance = bench.allowance(_SHARE)
        self._looked = 0
        self._drawn: set[object] = set()
        self._kinds: Counter[object] = Counter()
        self._tried: set[Check] = set()
        self._has_drawn = False
        self._barren = 0
        self._lone_words = 0
        self._in_vain: Counter[int] = Counter()

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        nodes = self._bench.navigator.tree.nodes
        while self._looked < len(nodes):
            node = nodes[self._looked]
            self._looked += 1
            self._has_drawn |= node.turn.drew_random
            if node.turn.drew_random and self._is_promising(node):
                yield from self._until_dry(node)
        if self._has_drawn and self._bench.navigator.code:
            for check in self._bench.shut_checks():
                yield from self._until_open(check)

    def _is_promising(self, node: Node) -> bool:
        turn = node.turn
        is_redrawn = any(isinstance(twist, Luck) for twist in turn.twists)
        if is_redrawn or not can_repeat(node) or pieces_of(turn) <= self._drawn:
            return False
        if self._barren >= _MOST_BARREN and not self._draws_itself(node):
            return False
        self._kinds[turn.ran, turn.intent] += 1
        return self._kinds[turn.ran, turn.intent] <= _NODES_OF_A_KIND

    def _draws_itself(self, node: Node) -> bool:
        if not self._bench.navigator.code:
            return False
        code = self._bench.code
        return any(code.mark_at(spot) in node.turn.ran for spot in code.conditions.draws)

    def _until_dry(self, node: Node) -> Iterator[object]:
        streak = Streak(self._drawn)
        streak.note(node.turn)
        known = len(self._drawn)
        for number in range(1, _MOST_DRAWS):
            before = len(self._drawn)
            streak.least_news = 1 if self._lone_words < _MOST_LONE_WORDS else 2
            yield self._bench.again(node, with_twist(node, Luck(number)), node, streak)
            self._lone_words += len(self._drawn) == before + 1
            if streak.is_dry or (streak.least_news == 1 and self._lone_words >= _MOST_LONE_WORDS):
                break
        self._barren = self._barren + 1 if len(self._drawn) == known else 0

    def _until_open(self, check: Check) -> Iterator[object]:
        """What the user is to guess is no matter of luck: `Values` tells it."""
        clue, code = check.clue, self._bench.code
        if check in self._tried or not means("random", *clue.about):
            return
        drawn = [each for each in clue.comparisons if means("random", *each.about)]
        if drawn and all(means("slot", *each.about) for each in drawn):
            return
        for node in self._bench.nodes_at(check.at):
            recent = islice(node.lineage(), _FURTHEST_BACK)
            if drawer := next((each for each in recent if each.turn.drew_random), None):
                self._tried.add(check)
                has_odds = means("random", *clue.near) or any(each.values for each in drawn)
                draws = _FOR_A_GUARD if drawer is node and has_odds else _FOR_A_LATER_GUARD
                for number in range(1, draws if self._in_vain[draws] < _MOST_IN_VAIN else 0):
                    yield self._bench.again(drawer, with_twist(drawer, Luck(number)), node)
                    if not code.is_shut(check):
                        return
                self._in_vain[draws] += 1
                return
