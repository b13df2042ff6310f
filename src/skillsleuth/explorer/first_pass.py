"""What is tried before anything else: the launch, help, stop and cancel, then each feature once.

An audit that has not done these says little of a skill, however deep it went elsewhere.
"""

import math
import sys
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.explorer.moves import GUESS, Move
from skillsleuth.explorer.navigator import Budget, Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Speaker

# The guard, or a skill that greets otherwise each time, can keep a probe from being said.
_ATTEMPTS = 4
_FIRST_VISIT_TURNS = 4
_ROOM_FOR_A_FIRST_VISIT = 20  # turns


class FirstPass:
    """It runs on the `whole` budget, of which the rest of the search may have only a share.

    Neither turns nor seconds run out before cancel has been said.
    """

    def __init__(self, navigator: Navigator, planner: Planner, whole: Budget) -> None:
        self._navigator = navigator
        self._planner = planner
        self._root = navigator.tree.root(navigator.capabilities.scenarios[0])
        self._whole = whole
        has_one_user = not navigator.capabilities.resets_user
        self._is_first_visit = has_one_user and whole.turns >= _ROOM_FOR_A_FIRST_VISIT
        self._exits = list(planner.exits())
        self._attempts: Counter[str] = Counter()
        self._listening: list[Node] = []
        self._probed: set[Purpose] = set()
        self._seen = 0
        self._features: deque[Move] | None = None
        self._begun: Move | None = None

    def next(self) -> tuple[Node, Move, Budget] | None:
        """Ask before every move: a skill may listen for the first time late in the search."""
        self._look()
        self._begun = None
        if urgent := self._launch() or self._first_visit() or self._exit():
            return *urgent, replace(self._whole, turns=sys.maxsize, seconds=math.inf)
        if self._features is None:
            self._features = deque(self._find_features())
        if not self._features:
            return None
        self._begun = self._features.popleft()
        return *self._placed(self._begun), self._whole

    def unprobed(self) -> list[Purpose]:
        """Of help and stop. A skill that never listens cannot be told to stop."""
        self._look()
        wanted = (Purpose.HELP, Purpose.STOP) if self._listening else (Purpose.HELP,)
        return [purpose for purpose in wanted if purpose not in self._probed]

    def untried(self) -> list[str]:
        """The features that the run ended before: intents, or else the words that ask for them."""
        left = self._find_features() if self._features is None else self._features
        turns = [node.turn for node in self._navigator.tree.nodes]
        done = {turn.intent for turn in turns} | {turn.said for turn in turns}
        names = (move.intent or move.words for move in filter(None, (self._begun, *left)))
        return [name for name in dict.fromkeys(names) if name not in done]

    def _look(self) -> None:
        for node in self._navigator.tree.nodes[self._seen :]:
            self._seen += 1
            if _listens(node):
                self._listening.append(node)
            in_session = node.parent is not None and not node.parent.turn.session_ended
            for move in self._exits:
                is_said = node.purpose is move.purpose or node.turn.said.lower() == move.words
                if is_said and (in_session or move.purpose is Purpose.HELP):
                    self._probed.add(move.purpose)

    def _launch(self) -> tuple[Node, Move] | None:
        """Once more if it failed while the server had yet to answer anything, and now it has."""
        nodes = self._navigator.tree.nodes
        if nodes and not (nodes[0].is_unproved and not nodes[-1].turn.faults):
            return None
        launch = next(self._planner.openings(self._root))
        return (self._root, launch) if self._attempt(launch, 2) else None

    def _first_visit(self) -> tuple[Node, Move] | None:
        """Where there is only one user, what a skill asks of a new one is answered now or never."""
        here = self._navigator.position
        if self._is_first_visit and here and _listens(here) and here.depth <= _FIRST_VISIT_TURNS:
            answer = next(iter(self._planner.answers(here)), None)
            has_room = not self._navigator.is_too_deep(here, 2)
            if answer and has_room and self._attempt(answer, _FIRST_VISIT_TURNS):
                return here, answer
        self._is_first_visit = False
        return None

    def _exit(self) -> tuple[Node, Move] | None:
        for move in self._exits:
            if move.purpose in self._probed:
                continue
            node = next((n for n in self._places() if move.words not in n.children), None)
            if node and self._attempt(move, _ATTEMPTS):
                return node, move
            if move.purpose is Purpose.HELP:
                by_name = replace(move, words=self._planner.one_shot(move.words))
                if self._attempt(by_name, 1):
                    return self._root, by_name
        return None

    def _places(self) -> Iterator[Node]:
        """Where the skill listens, the cheapest to reach first."""
        navigator = self._navigator
        here = None if navigator.uses_snapshots else navigator.position
        for node in (here, self._welcome(), *self._listening[:_ATTEMPTS]):
            if node and _listens(node) and not navigator.is_too_deep(node):
                yield node

    def _attempt(self, move: Move, most: int) -> bool:
        self._attempts[move.words] += 1
        return self._attempts[move.words] <= most

    def _welcome(self) -> Node | None:
        """The latest answer to the launch, if the skill listens after it."""
        node = next(reversed(self._root.children.get(self._planner.launch, ())), None)
        return node if node and _listens(node) and not self._navigator.is_too_deep(node) else None

    def _find_features(self) -> Iterator[Move]:
        planner = self._planner
        yield from planner.example_moves()
        basic = [move for move in planner.requests() if move.is_basic]
        if planner.vocabulary:
            yield from (move for move in basic if move.intent)
            return
        if welcome := self._welcome():
            yield from (move for move in planner.answers(welcome) if move.kind != GUESS)
        yield from basic

    def _placed(self, move: Move) -> tuple[Node, Move]:
        if move.purpose is Purpose.EXAMPLE:
            return self._root, move
        if welcome := self._welcome():
            return welcome, move
        return self._root, self._planner.by_name(move)


def _listens(node: Node) -> bool:
    """Whether the next words go to the skill, and not to a question of Alexa's."""
    turn = node.turn
    hands_over = any(name.startswith("Connections.") for name in turn.directives)
    return not (turn.session_ended or turn.speaker is Speaker.PLATFORM or hands_over)
