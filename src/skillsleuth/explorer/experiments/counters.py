"""Does the same again until a counter meets its bound: the fifth visit, the tenth item."""

from collections.abc import Iterator
from itertools import islice, takewhile

from skillsleuth.corpora.conditions import means
from skillsleuth.explorer.experiments.bench import Bench, opener_of
from skillsleuth.explorer.experiments.rounds import (
    A_DAY_LATER,
    LONGEST_ROUND,
    once_more,
    plain_words,
    round_of,
)
from skillsleuth.explorer.experiments.values import reworded, said_slots
from skillsleuth.explorer.tree import Node
from skillsleuth.model.conditions import Check, Count

_SHARE = 0.12
_HIGHEST_BOUND = 100
# For a bound that the code does not spell, such as a list's length, and for counting down.
_UNKNOWN_BOUND = 25
_COUNTS_A_CHECK = 2
_MOST_STALLS = 4  # rounds in a row that add nothing, as unlucky throws do
_MOST_OTHERS, _FEW_OTHERS = 24, 2  # values for a round, with snapshots and without


class Counters:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._allowance = bench.allowance(_SHARE)
        self._tried: set[tuple[Check, Count]] = set()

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
        sound = (node for node in self._bench.nodes_at(count.at) if not node.turn.has_failed)
        steppers = [node for node in sound if len(round_of(node)) <= LONGEST_ROUND]
        if askers and steppers:
            # The turn that begins a game also counts, but from nothing each time.
            stepper = min(steppers, key=lambda node: (node not in askers, _awkwardness(node)))
            self._tried.add((check, count))
            asker = min(askers, key=_awkwardness)
            for reached in islice(self._repeat(count, stepper), rounds):
                if code.mark_at(check.at) not in reached.turn.ran:
                    once_more(self._bench, asker, reached)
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
        later, here = A_DAY_LATER if self._is_daily(count, stepper) else None, stepper
        # Back to before the first wrong answer, for a full score.
        answers = takewhile(lambda n: n.turn.intent == stepper.turn.intent, stepper.lineage())
        for earlier in () if later else answers:
            if earlier.parent and step not in earlier.turn.ran and not earlier.turn.eliciting:
                here = earlier.parent
        most = _MOST_OTHERS if self._bench.navigator.uses_snapshots else _FEW_OTHERS
        choices = [plain_words(stepper), *islice(self._other_words(stepper), most)]
        feeder, stalls = None, 0
        while True:
            start = (feeder and once_more(self._bench, feeder, here)) or here
            # The same item or answer may be turned down, where another would count.
            for words in choices:
                reached = once_more(self._bench, stepper, start, words, later)
                if reached and step in reached.turn.ran:
                    break
            else:
                return
            stalls = 0 if count.is_global or _trace(reached) != _trace(here) else stalls + 1
            if stalls and (stalls > _MOST_STALLS or not (feeder := self._feeder(stepper))):
                return
            if words != choices[0]:
                choices.append(choices.pop(choices.index(words)))  # it may be spent too
            yield (here := reached)

    def _feeder(self, stepper: Node) -> Node | None:
        """Another request that counts, as a throw fills the pot that "hold" then banks."""
        for node in self._bench.navigator.tree.nodes:
            before = node.parent.memory.counts if node.parent else None
            is_other = node.turn.intent not in (None, stepper.turn.intent) and not node.twists
            if is_other and before and node.memory.counts - before:
                return node
        return None

    def _is_daily(self, count: Count, stepper: Node) -> bool:
        """Whether the clock decides if it counts; or, for a count of visits, is read at all."""
        code = self._bench.code
        if round_of(stepper)[0] is opener_of(stepper):
            known = (*code.arms, *code.conditions.readings)
            checks = [check for check in known if code.mark_at(check.at) in stepper.turn.ran]
        else:
            step = code.mark_at(count.at)
            checks = [r.check for r in code.around(step) if r.check] if step is not None else []
        is_timed = any(means("clock", *check.clue.about) for check in checks)
        return is_timed and self._bench.navigator.capabilities.sets_clock

    def _other_words(self, node: Node) -> Iterator[str]:
        vocabulary = self._bench.planner.vocabulary
        slots = said_slots(vocabulary, node) if vocabulary else []
        slot = next((slot for slot in slots if slot.name in node.turn.slots), None)
        for value in vocabulary.values_of(slot) if vocabulary and slot else ():
            if slot and value.lower() != node.turn.slots[slot.name].lower():
                yield from filter(None, [reworded(self._bench, node, {slot.name: value})])


def _trace(node: Node) -> object:
    """All in which a count can show."""
    return node.turn.attributes, node.memory.last_written, node.turn.speech


def _awkwardness(node: Node) -> tuple[bool, int]:
    """A new session may forget the count."""
    steps = round_of(node)
    return steps[0] is opener_of(node), len(steps)
