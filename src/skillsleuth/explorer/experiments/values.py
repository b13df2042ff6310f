"""Gives slots the values that the code compares them with, and the rest of those listed."""

from collections.abc import Iterator, Mapping, Set
from itertools import islice, product

from skillsleuth.corpora.conditions import means
from skillsleuth.explorer.experiments.bench import Bench, Streak, can_repeat, pieces_of
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.model.action import twisted
from skillsleuth.model.conditions import Check, Comparison
from skillsleuth.model.interaction import Slot

_SHARE = 0.2
_NODES_A_CHECK = 3
_FOR_A_GUARD, _MOST_LISTED = 16, 150
_FURTHEST_BACK = 8
_MOST_ATTRIBUTES = 8


class Values:
    def __init__(self, bench: Bench, vocabulary: Vocabulary) -> None:
        self._bench = bench
        self._vocabulary = vocabulary
        self._allowance = bench.allowance(_SHARE)
        self._tried: dict[Check, set[object]] = {}
        self._said: set[tuple[Node, str]] = set()
        self._looked = 0
        self._swept: set[object] = set()
        self._known: set[object] = set()
        self._given: dict[tuple[str | None, str], set[str]] = {}

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        bench, nodes = self._bench, self._bench.navigator.tree.nodes
        fresh, self._looked = nodes[self._looked :], len(nodes)
        for node in fresh:
            self._known |= pieces_of(node.turn)
            for name, value in node.turn.slots.items():
                self._given.setdefault((node.turn.intent, name), set()).add(value.lower())
        if bench.navigator.code and self._given:
            for check in (*bench.shut_checks(), *bench.lookups()):
                yield from self._try_check(check)
        for node in sorted(fresh, key=lambda node: node.depth):
            yield from self._sweep(node)

    def _try_check(self, check: Check) -> Iterator[object]:
        tried, code = self._tried.setdefault(check, set()), self._bench.code
        is_guard = check in code.arms
        # What is said goes into the report, where a password or a PIN must not.
        clue = check.clue
        if not clue.comparisons or means("secret", *clue.about) or means("key", *clue.near):
            return
        for node in self._bench.nodes_at(check.at):
            if len(tried) >= _NODES_A_CHECK or node.turn.ran in tried:
                continue
            streak = Streak(self._known)
            attempts = self._attempts(check, node)
            for source, words in islice(attempts, _FOR_A_GUARD if is_guard else _MOST_LISTED):
                tried.add(node.turn.ran)
                if not code.is_shut(check) if is_guard else streak.is_dry:
                    return
                if words != source.turn.said and (node, words) not in self._said:
                    self._said.add((node, words))
                    yield self._bench.again(source, words, node, streak)

    def _attempts(self, check: Check, node: Node) -> Iterator[tuple[Node, str]]:
        """The words that filled a slot, in this turn or one before, with other values in them."""
        is_last = True
        for source in islice(node.lineage(), _FURTHEST_BACK):
            if not (slots := said_slots(self._vocabulary, source)):
                continue
            choices: dict[str, list[str]] = {}
            for comparison in check.clue.comparisons:
                compared = self._compared(comparison, source, slots, is_last=is_last)
                for slot in (slot for slot in compared if not means("secret", slot.name)):
                    for value in _values(comparison, node):
                        found = self._vocabulary.words_for(slot, value)
                        choices[slot.name] = [*dict.fromkeys(choices.get(slot.name, []) + found)]
            choices = {name: found for name, found in choices.items() if found}
            together = (
                dict(zip(choices, each, strict=True)) for each in product(*choices.values())
            )
            alone = ({name: value} for name, found in choices.items() for value in found)
            for changes in (*islice(together, _FOR_A_GUARD // 2 * (len(choices) > 1)), *alone):
                if words := reworded(self._bench, source, changes):
                    yield source, words
            is_last = False

    def _compared(
        self, comparison: Comparison, source: Node, slots: list[Slot], *, is_last: bool
    ) -> list[Slot]:
        """Those that it names; or if it names none, but is about some slot, those last filled."""
        intent = self._vocabulary.intent(source.turn.intent)
        names = {name.lower() for name in comparison.about}
        if not (intent and means("slot", *names)):
            # Some frameworks hand a slot over as an argument of the same name.
            return [s for s in slots if s.name in comparison.about and not means("vague", s.name)]
        if any(slot.name.lower() in names for slot in intent.slots):
            return [slot for slot in slots if slot.name.lower() in names]
        return [slot for slot in slots if is_last and slot.name in source.turn.slots]

    def _sweep(self, node: Node) -> Iterator[object]:
        """Each listed value that has not been said, for as long as that brings something."""
        turn = node.turn
        if node.purpose.is_contrived or not turn.slots:
            return
        if turn.is_spoiled or turn.eliciting or node.was_refused or not can_repeat(node):
            return
        for source in islice(node.lineage(), _FURTHEST_BACK):
            for slot in said_slots(self._vocabulary, source):
                if slot.name in turn.slots and (key := (turn.intent, slot.name)) not in self._swept:
                    self._swept.add(key)
                    yield from self._sweep_slot(source, slot, node)
            if not (source.parent and source.parent.turn.eliciting):
                return

    def _sweep_slot(self, source: Node, slot: Slot, goal: Node) -> Iterator[object]:
        given = self._given[goal.turn.intent, slot.name]
        rest = [value for value in self._vocabulary.values_of(slot) if value.lower() not in given]
        streak = Streak(self._known)
        for value in rest[:_MOST_LISTED]:
            if not streak.is_dry and (words := reworded(self._bench, source, {slot.name: value})):
                yield self._bench.again(source, words, goal, streak)


def said_slots(vocabulary: Vocabulary, node: Node) -> list[Slot]:
    """The slots that other words in place of the node's could fill."""
    intent = vocabulary.intent(node.turn.intent)
    if intent is None or node.parent is None:
        return []
    name, _, asked = (node.parent.turn.eliciting or "").rpartition(".")
    return [slot for slot in intent.slots if name != intent.name or slot.name == asked]


def reworded(bench: Bench, node: Node, changes: Mapping[str, str]) -> str:
    """The node's request with other values; empty if the model has no way to say that."""
    vocabulary, parent = bench.planner.vocabulary, node.parent
    intent = vocabulary.intent(node.turn.intent) if vocabulary else None
    if not (vocabulary and intent and parent):
        return ""
    if (parent.turn.eliciting or "").startswith(f"{intent.name}."):
        words = " ".join(changes.values())
    else:
        kept = vocabulary.in_words(intent, node.turn.slots)
        words = vocabulary.request(intent, {**kept, **changes}, changes.keys())
    if words and parent.turn.session_ended:
        words = bench.planner.one_shot(words)
    return words and twisted(words, *node.turn.twists)


def _values(comparison: Comparison, node: Node) -> Iterator[str]:
    """Its own; or else what it names of the session, such as the answer, and the other slots."""
    held = node.parent.turn.attributes if node.parent else {}
    named = islice(_named(held, comparison.about), _MOST_ATTRIBUTES)
    for value in comparison.values or [*named, *node.turn.slots.values()]:
        if isinstance(value, str):
            yield value
        elif abs(value) < 1e12:
            steps = (0, 1, -1) if comparison.is_order else (0,)
            yield from (str(int(value) + step) for step in steps)


def _named(held: Mapping[str, object], names: Set[str], depth: int = 3) -> Iterator[str | float]:
    """Of a record that is named, though none of its members is, each member."""
    for name, value in held.items():
        if isinstance(value, Mapping) and depth:
            is_whole = name in names and names.isdisjoint(value)
            yield from _named(value, value.keys() if is_whole else names, depth - 1)
        elif name in names and isinstance(value, str | int | float) and not isinstance(value, bool):
            yield value
