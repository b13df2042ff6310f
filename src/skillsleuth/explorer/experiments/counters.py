"""Does the same again until a counter meets its bound: the fifth visit, the tenth item."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from skillsleuth.corpora.conditions import means
from skillsleuth.explorer.experiments.bench import Bench, opener_of, purpose_of
from skillsleuth.explorer.experiments.values import reworded, said_slots
from skillsleuth.explorer.tree import Node
from skillsleuth.model.action import Wordless, spelled, twisted, untwisted
from skillsleuth.model.conditions import Check, Count
from skillsleuth.model.recording import Purpose
from skillsleuth.model.twist import Clock

_SHARE = 0.12
_HIGHEST_BOUND = 100
# For a bound that the code does not spell, such as a list's length, and for counting down.
_UNKNOWN_BOUND = 25
_COUNTS_A_CHECK = 2
_LONGEST_ROUND = 6


class Counters:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._allowance = bench.allowance(_SHARE)
        self._tried: set[tuple[Check, Count]] = set()
        self._stop = next(move for move in bench.planner.exits() if move.purpose is Purpose.STOP)

    def trials(self) -> Iterator[object]:
        return self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        bench = self._bench
        for check in bench.shut_checks() if bench.code.conditions.counts else ():
            for count, rounds in islice(self._counts_for(check), _COUNTS_A_CHECK):
                if (check, count) not in self._tried and bench.code.is_shut(check):
                    yield from self._until_open(check, count, rounds)

    def _until_open(self, check: Check, count: Count, rounds: int) -> Iterator[object]:
        code, askers = self._bench.code, self._bench.nodes_at(check.at)
        steppers = [node for node in self._bench.nodes_at(count.at) if not node.turn.has_failed]
        if askers and steppers:
            # The turn that begins a game also counts, but from nothing each time.
            stepper = min(steppers, key=lambda node: (node not in askers, _awkwardness(node)))
            self._tried.add((check, count))
            asker = min(askers, key=_awkwardness)
            for reached in islice(self._repeat(count, stepper), rounds):
                if code.mark_at(check.at) not in reached.turn.ran:
                    self._say(reached, _round_of(asker), _plain(asker))
                yield reached
                if not code.is_shut(check):
                    return

    def _counts_for(self, check: Check) -> Iterator[tuple[Count, int]]:
        """Those that it compares, each with the most rounds that it may take."""
        for count in self._bench.code.conditions.counts:
            compared = [each for each in check.clue.comparisons if count.name in each.about]
            bounds = [v for each in compared for v in each.values if isinstance(v, float)]
            if bounds and not count.goes_down:
                if 0 <= (bound := max(bounds)) <= _HIGHEST_BOUND:
                    yield count, int(bound) + 2
            elif bounds or any(each.is_order for each in compared):
                yield count, _UNKNOWN_BOUND

    def _repeat(self, count: Count, stepper: Node) -> Iterator[Node]:
        """Where each round ends, for as long as it moves the counter."""
        code = self._bench.code
        step = code.mark_at(count.at)
        checks = (*code.arms, *code.conditions.readings)
        met = (check for check in checks if code.mark_at(check.at) in stepper.turn.ran)
        is_daily = any(means("clock", *check.clue.about) for check in met)
        steps, others, here = _round_of(stepper), self._other_words(stepper), stepper
        while len(steps) <= _LONGEST_ROUND:
            # The same item may be turned down, where another would count.
            for words in chain([_plain(stepper)], islice(others, 2)):
                reached = self._say(here, steps, words, is_daily=is_daily)
                has_run = reached is not None and step in reached.turn.ran
                if reached and has_run and (count.is_global or _trace(reached) != _trace(here)):
                    yield (here := reached)
                    break
            else:
                return

    def _other_words(self, node: Node) -> Iterator[str]:
        vocabulary = self._bench.planner.vocabulary
        slots = said_slots(vocabulary, node) if vocabulary else []
        slot = next((slot for slot in slots if slot.name in node.turn.slots), None)
        for value in vocabulary.values_of(slot) if vocabulary and slot else ():
            if slot and value.lower() != node.turn.slots[slot.name].lower():
                yield from filter(None, [reworded(self._bench, node, {slot.name: value})])

    def _say(
        self, here: Node, steps: Sequence[Node], last: str, *, is_daily: bool = False
    ) -> Node | None:
        """Take the same steps from here, with `last` as the words of the last."""
        navigator, before = self._bench.navigator, steps[0].parent
        dialogue = [(_plain(step), purpose_of(step, _plain(step))) for step in steps[:-1]]
        dialogue.append((last, purpose_of(steps[-1], last)))
        if before and before.turn.session_ended:
            leave = [(self._stop.words, Purpose.STOP)] * (not here.turn.session_ended)
            dialogue[:0] = leave + [(spelled(Wordless.NEXT_DAY), Purpose.INTENT)] * is_daily
        elif here.turn.session_ended:
            dialogue.insert(0, (self._bench.planner.launch, Purpose.LAUNCH))
        node: Node | None = here
        for words, purpose in dialogue:
            if node is None or node.turn.threw or navigator.is_too_deep(node):
                return None
            node = navigator.say(node, words, purpose)
        return node


def _round_of(node: Node) -> list[Node]:
    """The turns that it takes to do once more what the node did."""
    first = opener_of(node) if node.turn.session_ended else node
    while first.parent and first.parent.turn.eliciting:
        first = first.parent
    return node.path()[first.depth - 1 :]


def _trace(node: Node) -> object:
    """All in which a count can show."""
    return node.turn.attributes, node.memory.last_written, node.turn.speech


def _awkwardness(node: Node) -> tuple[bool, int]:
    """A new session may forget the count."""
    steps = _round_of(node)
    return steps[0] is opener_of(node), len(steps)


def _plain(node: Node) -> str:
    """Its words, without setting the clock back."""
    words, twists = untwisted(node.turn.said)
    return twisted(words, *(twist for twist in twists if not isinstance(twist, Clock)))
