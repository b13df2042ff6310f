"""The default strategy: go on from whatever is news, and stop when nothing has been for a while.

The moves that are due come first, then the experiments, then the doubtful moves.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from skillsleuth.explorer import macros
from skillsleuth.explorer.expansion import OTHER_OPTION, Expansion
from skillsleuth.explorer.experiments.choice import experiments_for
from skillsleuth.explorer.experiments.experiment import Rota
from skillsleuth.explorer.experiments.other_scenarios import OtherScenarios
from skillsleuth.explorer.first_pass import FirstPass
from skillsleuth.explorer.frontier import Frontier, QueuedMove
from skillsleuth.explorer.moves import Macro, Move
from skillsleuth.explorer.navigator import Navigator, OutOfBudgetError, UnsoundSnapshotError
from skillsleuth.explorer.novelty import masked
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.playouts import Playouts
from skillsleuth.explorer.salvage import retrace, suspects
from skillsleuth.explorer.states import routes_from
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.untaken import Untaken
from skillsleuth.model.recording import Branch, Purpose
from skillsleuth.model.turn import FaultKind

THOROUGH_BREADTH = 4

_ATTEMPTS = 3
# What a restart must be worth, in price, to leave the state where the conversation is.
_RESTART, _A_STEP = 0.75, 0.2
_NEARBY = 2
# The search ends once doubtful moves have shown nothing for this many turns.
_DULL_TURNS, _DULL_TURNS_WITHOUT_LINES = 25, 100
_DULL_TRIALS = 150  # turns, likewise for one experiment: enough to meet odds of 1 in 100
_WITH_RELOADS = 0.4  # of that, where each trial also loads the skill again
_SECOND_TIME = 0.1  # of that, where a scout has made the experiments already
# Snapshots that have passed this many checks are good enough to scout with.
_PASSED_CHECKS = 6
# Experiments wait for the due moves until a third of the turns, or this many, have been spent.
_HEAD_START = 300
_GROWTH = 25  # nodes, before a busy search asks the experiments again


@dataclass
class Search:
    """A minor locale has a `share` of the patience, as the main one has tried the same code."""

    navigator: Navigator
    planner: Planner
    first_pass: FirstPass
    seed: int
    thorough: bool
    share: float = 1
    scouted: Sequence[Node] = ()

    def __post_init__(self) -> None:
        navigator, planner = self.navigator, self.planner
        self._breadth = THOROUGH_BREADTH if self.thorough else 1
        self._usual = navigator.capabilities.scenarios[0]
        self._untaken = untaken = Untaken(navigator.code)
        self._frontier = frontier = Frontier(untaken, self._breadth)
        self._playouts = Playouts(navigator, planner, frontier, self.seed, self.thorough)
        self._expansion = Expansion(planner, frontier, untaken, self._usual)
        self._inspected = 0
        self._dull = 0
        self._unchecked: Counter[str] = Counter()
        self._unverified: list[Node] = []
        self._checks = 0
        self.has_given_up = False  # on an experiment
        self._exits: set[str] = set()
        self._too_deep: list[QueuedMove] = []
        self.is_scouting = False  # its snapshots have failed a check, and it goes on regardless

    @property
    def is_good_scout(self) -> bool:
        return self._checks >= _PASSED_CHECKS

    @property
    def cut_by_depth(self) -> list[Branch]:
        left = (entry for entry in self._too_deep if entry.move.words not in entry.node.state.leads)
        answers = (e for e in left if e.move.purpose is Purpose.ANSWER and not e.move.macro)
        return [Branch(entry.node.id, entry.move.words) for entry in answers]

    @property
    def waiting(self) -> int:
        return len(self._frontier)

    def unexplored(self) -> list[Branch]:
        left: dict[object, Branch] = {}
        for entry in self._frontier.left():
            node, words = entry.node, entry.move.words
            left.setdefault((node if entry.exact else node.state, words), Branch(node.id, words))
        return list(dict.fromkeys((*self.cut_by_depth, *left.values())))

    def run(self) -> None:
        navigator, breadth = self.navigator, self._breadth
        self._settle()
        retrace(navigator, self.scouted)
        self._expansion.begin(navigator.tree.root(self._usual))
        experiments = experiments_for(navigator, self.planner, thorough=self.thorough)
        scenarios = OtherScenarios(navigator, self._untaken, breadth)
        patience = breadth * _DULL_TRIALS * min(self.share, _SECOND_TIME if self.scouted else 1)
        patience *= 1 if navigator.uses_snapshots else _WITH_RELOADS
        rota = Rota(navigator, [scenarios, *experiments], patience)
        head_start = min(navigator.budget.turns // 3 if navigator.budget else 0, _HEAD_START)
        dull = _DULL_TURNS if self._untaken.sees_lines else _DULL_TURNS_WITHOUT_LINES
        while True:
            entry, before = self._choose(), navigator.turns
            is_due = entry is not None and self._frontier.is_due(entry)
            is_owed = before - head_start > 2 * rota.turns
            growth = _GROWTH if is_due or self._dull else 1
            if (is_owed or not is_due) and rota.try_one(growth=growth):
                pass
            elif entry and (is_due or self._dull < dull * self.share * breadth**2):
                self._make(entry, self._travel(entry))
                self._dull += 0 if is_due else navigator.turns - before
            elif not rota.try_one(growth=1):
                self.has_given_up = rota.has_given_up
                return self._check_last()
            self._settle()

    def _check_last(self) -> None:
        """The checks on the way are a sample, and one global can slip between them."""
        if self.navigator.uses_snapshots and not self.is_scouting:
            with suppress(OutOfBudgetError):  # the search itself has ended
                self._unverified += suspects(self.navigator)
                self._verify()

    def _settle(self) -> None:
        """Take in what has grown, and do what cannot wait."""
        navigator, usual = self.navigator, self.navigator.budget
        self._inspect()
        while due := self.first_pass.next():
            node, move, navigator.budget = due
            entry = QueuedMove(node, move, (move.kind, node.turn.session_ended))
            self._make(entry, node if node is navigator.position else self._travel(entry))
            self._inspect()
        navigator.budget = usual
        self._verify()

    def _verify(self) -> None:
        while self._unverified and not self.is_scouting:
            node = self._unverified.pop()
            was_replayed = node.replayed
            try:
                self.navigator.verify(node)
            except UnsoundSnapshotError:
                self.is_scouting = self.is_good_scout
                if not self.is_scouting:
                    raise
            self._checks += not was_replayed

    def _choose(self) -> QueuedMove | None:
        frontier = self._frontier
        best, here = frontier.peek(), self._standing()
        if best is None or here is None:
            return best
        # Every restart costs a replay, so a move that is a step or two away comes at a discount.
        is_doubtful, price = frontier.rank(best)
        offers = [(is_doubtful, price + _RESTART, best)]
        for state, way in routes_from(here.state, _NEARBY).items():
            if not self.navigator.is_too_deep(here, len(way)):
                for entry in frontier.waiting_in(state):
                    if entry.node is here or (entry.node.state is state and not entry.exact):
                        is_doubtful, price = frontier.rank(entry)
                        offers.append((is_doubtful, price + len(way) * _A_STEP, entry))
        return min(offers, key=lambda offer: offer[:2])[2]

    def _standing(self) -> Node | None:
        """Where the conversation is, if it matters and it can go on from there."""
        navigator, here = self.navigator, self.navigator.position
        if navigator.uses_snapshots or here is None or here.turn.session_ended:
            return None
        return None if navigator.is_too_deep(here) else here

    def _travel(self, entry: QueuedMove) -> Node:
        """The nearest node in the state of the move's node; that node itself if there is none."""
        navigator, goal = self.navigator, entry.node
        can_restore = navigator.uses_snapshots and not navigator.is_too_deep(goal)
        if can_restore or entry.exact or goal.turn.session_ended:
            return goal
        starts = filter(None, (self._standing(), navigator.tree.root(goal.scenario)))
        routes = [
            (start, way)
            for start in starts
            if (way := routes_from(start.state).get(goal.state)) is not None
            and len(way) < goal.depth
            and not navigator.is_too_deep(start, len(way))
        ]
        if not routes:
            return goal
        node, way = min(routes, key=lambda pair: len(pair[1]))
        for words, purpose, expected in way:
            reached = navigator.say(node, words, purpose)
            if reached is None or reached.state is not expected:
                return goal
            node = reached
        return node

    def _make(self, entry: QueuedMove, node: Node) -> None:
        navigator, frontier, move = self.navigator, self._frontier, entry.move
        entry.taken, size = True, len(navigator.tree.nodes)
        if navigator.is_too_deep(node):
            self._too_deep.append(entry)
        elif move.macro:
            self._follow_macro(move, node)
            if grown := navigator.tree.nodes[size:]:
                # What is heard on the way, the search would have come to by itself.
                ends = (n.news.code or (n.news and n.turn.session_ended) for n in grown)
                frontier.learn(entry, fruitful=any(ends) or bool(grown[-1].news))
        elif child := navigator.say(node, move.words, move.purpose):
            if entry.fate != OTHER_OPTION or child.news or _makes_no_difference(child):
                frontier.learn(entry, fruitful=self._exit_varies(child) or bool(child.news))
            kinds = {fault.kind for fault in child.turn.faults}
            # A "yes" that ends the process in one scene is still the way on in the others.
            is_fatal = FaultKind.CRASH in kinds and not (
                child.news and move.purpose is Purpose.ANSWER
            )
            if is_fatal or FaultKind.TIMEOUT in kinds:
                frontier.ban(move)
        elif entry.attempts < _ATTEMPTS:  # the skill led elsewhere this time
            entry.attempts += 1
            entry.extra += 1
            frontier.push(entry)

    def _exit_varies(self, node: Node) -> bool:
        """Help or a farewell that is made from the state may break in any state."""
        if node.purpose not in (Purpose.HELP, Purpose.STOP) or not node.seen.ran:
            return False
        known = len(self._exits)
        self._exits.add(masked(node.seen.heard, node.our_words))
        return len(self._exits) > known

    def _follow_macro(self, move: Move, node: Node) -> None:
        if move.macro is Macro.PLAY:
            self._playouts.play(node, move.kind, move.topic)
            return
        end = macros.repeat(self.navigator, self.planner, node)
        if end.memory.size > node.memory.size:
            self._expansion.ask_with_more_stored(end)

    def _inspect(self) -> None:
        """Look at the nodes that have grown since the last look, during replays too."""
        for node in self.navigator.tree.nodes[self._inspected :]:
            self._inspected += 1
            self._expansion.inspect(node)
            if node.is_staged:
                continue
            self._playouts.notice(node)
            if self._too_deep and node.parent and node.parent.state is not node.state:
                self._take_short_cuts(node)
            if node.news:
                self._dull = 0
                if self._calls_for_a_check(node):
                    self._unverified.append(node)

    def _calls_for_a_check(self, node: Node) -> bool:
        """Of the snapshots. A global most often shows as a split, or as code that is new."""
        if node.replayed:
            return False
        kind = "split" if node.splits else "code" if node.news.code else "text"
        self._unchecked[kind] += 1
        return self._unchecked[kind].bit_count() == 1

    def _take_short_cuts(self, node: Node) -> None:
        """A state that was first met at the depth limit may now have a shorter way to it."""
        root = self.navigator.tree.root(node.scenario)
        ways, waiting, self._too_deep = routes_from(root.state), self._too_deep, []
        for entry in waiting:
            way = None if entry.exact or entry.attempts else ways.get(entry.node.state)
            if way is None or self.navigator.is_too_deep(root, len(way)):
                self._too_deep.append(entry)
            else:
                entry.attempts += 1
                self._frontier.push(entry)


def _makes_no_difference(node: Node) -> bool:
    """Whether another reply led to the same question, or the question was only drawn by lot."""
    assert node.parent is not None
    others = (other for known in node.parent.children.values() for other in known)
    asked = [other.understood.question for other in others if not other.turn.session_ended]
    is_same = not node.turn.session_ended and asked.count(node.understood.question) > 1
    return is_same or node.parent.seen.drew_random
