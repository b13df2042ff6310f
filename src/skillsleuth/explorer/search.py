"""The default strategy: merge states, and try first whatever is likeliest to show something new."""

from dataclasses import dataclass

from skillsleuth.explorer import macros
from skillsleuth.explorer.expansion import Expansion
from skillsleuth.explorer.experiments.choice import experiments_for
from skillsleuth.explorer.first_pass import FirstPass
from skillsleuth.explorer.frontier import QueuedMove
from skillsleuth.explorer.moves import Macro, Move
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.playouts import Playouts
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Branch, Purpose
from skillsleuth.model.turn import FaultKind

_ATTEMPTS = 3
# What a restart must be worth, in price, to leave the state where the conversation is.
_RESTART = 1.25
# Snapshots are checked at the first new states, and at every so many after them.
_CHECKED_AT_FIRST, _CHECKED_EVERY = 8, 8
# Where turns are cheap, a skill that is exhausted sooner than this gets its dropped moves back.
_SECOND_LOOK_TURNS = 600


@dataclass
class Search:
    navigator: Navigator
    planner: Planner
    first_pass: FirstPass
    seed: int
    thorough: bool

    def __post_init__(self) -> None:
        navigator, planner, thorough = self.navigator, self.planner, self.thorough
        self._playouts = Playouts(navigator, planner, self.seed, thorough)
        usual, is_slow = navigator.capabilities.scenarios[0], navigator.capabilities.slow
        self._expansion = Expansion(planner, self._playouts, usual, breadth=4 if thorough else 1)
        self._frontier = self._expansion.frontier
        self._second_look = 0 if is_slow else _SECOND_LOOK_TURNS * (8 if thorough else 1)
        self._inspected = 0
        self._unverified: list[Node] = []
        self.cut_by_depth: list[Branch] = []

    @property
    def waiting(self) -> int:
        return self._frontier.waiting

    def unexplored(self) -> list[Branch]:
        return self.cut_by_depth + [Branch(e.node.id, e.move.words) for e in self._frontier.left()]

    def run(self) -> None:
        for scenario in self.navigator.capabilities.scenarios:
            self._expansion.begin(self.navigator.tree.root(scenario))
        self._do_first_pass()
        experiments = experiments_for(self.navigator, self.planner, thorough=self.thorough)
        size = 0
        while size < len(self.navigator.tree.nodes):
            size = len(self.navigator.tree.nodes)
            self._empty_frontier()
            for experiment in experiments:
                for _ in experiment.trials():
                    self._inspect()

    def _empty_frontier(self) -> None:
        while entry := self._choose() or self._reconsider():
            self._frontier.take(entry)
            self._make(entry, self._travel(entry.node))
            self._inspect()
            self._do_first_pass()
            while self._unverified:
                self.navigator.verify(self._unverified.pop())

    def _do_first_pass(self) -> None:
        navigator, usual = self.navigator, self.navigator.budget
        while due := self.first_pass.next():
            node, move, navigator.budget = due
            # The frontier's own move, if it has one, so that it is not made and judged twice.
            place = self._expansion.places.of(node)
            entry = self._frontier.find(place, move.words) or QueuedMove(node, move, done=True)
            self._frontier.take(entry)
            self._make(entry, node if node is navigator.position else self._travel(node))
            self._inspect()
        navigator.budget = usual

    def _reconsider(self) -> QueuedMove | None:
        return self._frontier.revive() if self.navigator.turns < self._second_look else None

    def _choose(self) -> QueuedMove | None:
        frontier, places = self._frontier, self._expansion.places
        best, here = frontier.peek(), self._standing()
        if best is None or here is None:
            return best
        # Every restart costs a replay, so a move that can be made from here comes at a discount.
        place = places.of(here)
        waiting = frontier.waiting_in(place)
        nearby = (entry for entry in waiting if places.of(entry.node) is place)
        local = min(nearby, key=frontier.price, default=best)
        is_worth_it = frontier.price(local) <= frontier.price(best) + _RESTART
        return local if is_worth_it else best

    def _standing(self) -> Node | None:
        """Where the conversation is, if it matters and it can go on from there."""
        navigator, here = self.navigator, self.navigator.position
        if navigator.uses_snapshots or here is None or here.turn.session_ended:
            return None
        return None if navigator.is_too_deep(here) else here

    def _travel(self, goal: Node) -> Node:
        """The nearest node that stands for the goal's place; the goal itself if there is none."""
        navigator, places = self.navigator, self._expansion.places
        can_restore = navigator.uses_snapshots and not navigator.is_too_deep(goal)
        if can_restore or goal.turn.session_ended:
            return goal
        starts = filter(None, (self._standing(), navigator.tree.root(goal.scenario)))
        routes = [
            (start, route)
            for start in starts
            if (route := places.route(start, goal)) is not None
            and len(route) < goal.depth
            and not navigator.is_too_deep(start, len(route))
        ]
        if not routes:
            return goal
        node, route = min(routes, key=lambda pair: len(pair[1]))
        for step in route:
            reached = navigator.say(node, step.turn.said, step.purpose)
            self._inspect()
            if reached is None or reached.state.key != step.state.key:
                return goal
            node = reached
        return node if places.are_alike(node, goal) else goal

    def _make(self, entry: QueuedMove, node: Node) -> None:
        move, news = entry.move, self._expansion.news
        if self.navigator.is_too_deep(node) and move.macro is not Macro.REFUSE:
            if move.purpose is Purpose.ANSWER:
                self.cut_by_depth.append(Branch(node.id, move.words))
        elif move.macro:
            before = len(news)
            self._follow_macro(move, node)
            self._inspect()
            self._frontier.learn(entry, fruitful=len(news) > before)
        elif child := self.navigator.say(node, move.words, move.purpose):
            self._frontier.learn(entry, fruitful=self._is_news(child))
            if move.purpose is Purpose.ANSWER and not child.was_refused:
                self._frontier.answered.add(entry.node.state.key)
            if any(f.kind in (FaultKind.TIMEOUT, FaultKind.CRASH) for f in child.turn.faults):
                self._frontier.ban(move)
        elif entry.attempts < _ATTEMPTS:  # the skill led elsewhere this time
            entry.attempts += 1
            entry.extra += 1
            self._frontier.push(entry)

    def _follow_macro(self, move: Move, node: Node) -> None:
        navigator = self.navigator
        match move.macro:
            case Macro.PLAY:
                end = self._playouts.play(node, move.kind, self._is_news)
                if move.kind == "first":  # a long dialogue is the best test of the snapshots
                    self._unverified.append(end)
            case Macro.REPEAT:
                macros.repeat(navigator, node)
            case Macro.RETURN if navigator.capabilities.sets_clock:
                macros.return_daily(navigator, node, self.planner.launch)
            case Macro.REFUSE:
                macros.refuse_permissions(navigator, node)

    def _is_news(self, node: Node) -> bool:
        self._inspect()
        return node in self._expansion.news

    def _inspect(self) -> None:
        """Look at the nodes that have grown since the last look, during replays too."""
        places = self._expansion.places
        for node in self.navigator.tree.nodes[self._inspected :]:
            self._inspected += 1
            known = places.states
            self._expansion.inspect(node)
            if places.states > known and (known < _CHECKED_AT_FIRST or known % _CHECKED_EVERY == 0):
                self._unverified.append(node)
