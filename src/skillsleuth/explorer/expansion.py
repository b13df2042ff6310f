"""Looks at each node as the tree grows, and queues the moves that it deserves."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from skillsleuth.explorer.frontier import Frontier, QueuedMove
from skillsleuth.explorer.moves import Cost, Macro, Move
from skillsleuth.explorer.places import Places
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.playouts import Playouts
from skillsleuth.explorer.states import features, filled_attributes
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Speaker

_ECHOED = (Purpose.BAD_VALUE, Purpose.NONSENSE)
_ASKED_FOR = (Purpose.ANSWER, Purpose.LAUNCH, Purpose.EXAMPLE, Purpose.ONE_SHOT)
_REQUESTS = (Purpose.ANSWER, Purpose.INTENT, Purpose.EXAMPLE, Purpose.ONE_SHOT)
_ASIDES = (Purpose.HELP, Purpose.NONSENSE)
_EXITS = (Purpose.HELP, Purpose.STOP, Purpose.CANCEL)
_IDLE = (Purpose.LAUNCH, *_EXITS)
_FORM_STYLES = ("first", "today", "option 2", "last")
_PROBED_PLACES = 12
_LOOPS_A_FAMILY = 3
_EFFECTS = 12
_RETURNING_USERS = 3


class Expansion:
    """`news` holds the nodes that showed something which no earlier node of their scenario had."""

    def __init__(self, planner: Planner, playouts: Playouts, usual: Scenario, breadth: int) -> None:
        self._breadth = breadth
        self.frontier = Frontier(patience=breadth)
        self.places = Places()
        self.news: set[Node] = set()
        self._planner = planner
        self._playouts = playouts
        self._usual = usual
        self._shown: dict[Scenario, set[str]] = defaultdict(set)
        self._questions: set[str] = set()
        self._offered: set[str] = set()
        self._loops: Counter[str] = Counter()
        self._played: set[str] = set()
        self._effects: set[object] = set()
        self._returning_users = 0
        self._permissions: set[str] = set()

    def begin(self, root: Node) -> None:
        self.places.add(root, frozenset())
        self._queue(root, self._planner.openings(root))
        self._queue_returns(root)

    def inspect(self, node: Node) -> None:
        if node.turn.speaker is not Speaker.PLATFORM:
            self._expand(node)
        elif not node.turn.session_ended:
            self.places.stay(node)
        self.places.connect(node)
        self._playouts.notice(node, is_news=node in self.news)

    def _expand(self, node: Node) -> None:
        echo = node.turn.said.rpartition(" ")[2] if node.purpose in _ECHOED else ""
        shown = features(node.seen, echo)
        if not shown <= self._shown[node.scenario]:
            self._shown[node.scenario] |= shown
            self.news.add(node)
        if node.turn.session_ended:
            self._expand_ending(node)
        elif self.places.count(node) and _is_aside(node):
            self._expand_aside(node)
        else:
            self._expand_question(node, shown)
            self._notice_loop(node)
        self._notice_effect(node)
        if used := {call.permission for call in node.seen.calls} - {""} - self._permissions:
            self._permissions |= used
            self._queue(node, [_macro(Macro.REFUSE, Cost.HELP)])

    def _expand_question(self, node: Node, shown: frozenset[str]) -> None:
        answers = self._planner.answers(node)
        # Names are masked in the text, so it is the replies that tell "Paris or Rome?" apart.
        replies = {move.words for move in answers if not move.words[-1].isdigit()}
        if not self.places.add(node, shown | replies):
            return
        self._offered |= replies
        rank = self.places.count(node)
        was_asked_for = rank == 1 or node.purpose in _ASKED_FOR
        # The same scene with another random fact most likely leads where it did before.
        is_doubtful = not was_asked_for or self.places.echoes(node)
        self._queue(node, answers, extra=2 * is_doubtful)
        if rank == 1:
            is_new_question = node.state.question not in self._questions
            self._questions.add(node.state.question)
            for probe in self._planner.probes():
                self._queue(node, [probe], essential=is_new_question or probe.purpose in _EXITS)
            self._queue(node, self._planner.requests())
        elif was_asked_for:
            exits = self._planner.exits()
            self._queue(node, exits, essential=rank <= _PROBED_PLACES * self._breadth)

    def _expand_aside(self, node: Node) -> None:
        """Help may name things to say that the question did not."""
        self.places.stay(node)
        unheard = [move for move in self._planner.answers(node) if move.words not in self._offered]
        self._offered.update(move.words for move in unheard)
        self._queue(node, unheard)

    def _expand_ending(self, node: Node) -> None:
        # These come first of all, but a user who has done something makes the better returning one.
        only_left = node.purpose in _EXITS and all(n.purpose in _IDLE for n in node.lineage())
        if not only_left and self.places.add(node, frozenset()):
            self._queue(node, self._planner.openings(node))
            if node.earlier:
                self._queue_returns(node)
        elif node in self.news and node.earlier and node.purpose is Purpose.ANSWER:
            self._queue(node, [Move(self._planner.launch, Purpose.LAUNCH, Cost.VALUE, "return", 3)])
        if node in self.news:
            if any(name.startswith("AudioPlayer.") for name in node.seen.directives):
                self._queue(node, self._planner.player_commands())
            # A skill that says what to try and then closes has still said what it understands.
            if node.parent and not node.parent.turn.session_ended:
                self._queue(node.parent, self._planner.answers(node), extra=Cost.INTENT)

    def _notice_effect(self, node: Node) -> None:
        """After "add milk", "read my list" may say more, and so may a fifth "add milk"."""
        parent, turn = node.parent, node.seen
        if parent is None or node.purpose not in _REQUESTS or node.was_refused or turn.eliciting:
            return
        if turn.intent is None:  # out of sight, any request that is news may have had an effect
            gained = frozenset({turn.said})
            changed = node in self.news and node.purpose is not Purpose.ANSWER
        else:
            gained = filled_attributes(turn) - filled_attributes(parent.seen)
            remembered = turn.attributes != parent.seen.attributes and not turn.session_ended
            changed = node.wrote or remembered
        effect = (turn.intent, gained, node.wrote)
        is_full = len(self._effects) >= _EFFECTS * self._breadth
        if not changed or is_full or effect in self._effects or node.scenario != self._usual:
            return
        self._effects.add(effect)
        # Words that open a session can be repeated only if it has closed again, and the reverse.
        if turn.session_ended == parent.turn.session_ended:
            self._queue(node, [_macro(Macro.REPEAT, Cost.RELAUNCH)])
        moves = self._planner.openings(node) if turn.session_ended else self._planner.requests()
        self._queue(node, (move for move in moves if move.is_basic), extra=1.5, essential=True)

    def _notice_loop(self, node: Node) -> None:
        """Queue playouts where a form begins, or where answering leads to more of the same."""
        if node.seen.eliciting and node.parent and not node.parent.seen.eliciting:
            self._queue_playouts(node, _FORM_STYLES)
        for later in node.lineage():
            earlier = later.parent
            if earlier is None or earlier.turn.session_ended or later.purpose is not Purpose.ANSWER:
                return
            if earlier.state.family == node.state.family:
                before, after = earlier.seen, node.seen
                if (before.heard, before.attributes) != (after.heard, after.attributes):
                    self._queue_playouts(earlier, self._playouts.styles(earlier))
                return

    def _queue_playouts(self, start: Node, styles: Iterable[str]) -> None:
        loops = self._loops[start.state.family]
        if start.state.key in self._played or loops >= _LOOPS_A_FAMILY:
            return
        self._played.add(start.state.key)
        self._loops[start.state.family] += 1
        # Playouts are long, so those of a second scenario or a second visit can wait.
        extra = loops + (start.scenario != self._usual) + bool(start.earlier)
        moves = (
            Move("", Purpose.ANSWER, Cost.PLAYOUT + rank / 10, style, 1, macro=Macro.PLAY)
            for rank, style in enumerate(styles)
        )
        self._queue(start, moves, extra=extra)

    def _queue_returns(self, node: Node) -> None:
        if node.scenario == self._usual and self._returning_users < _RETURNING_USERS:
            self._returning_users += 1
            self._queue(node, [_macro(Macro.RETURN, Cost.RELAUNCH)])

    def _queue(
        self, node: Node, moves: Iterable[Move], *, extra: float = 0, essential: bool = False
    ) -> None:
        is_returning = bool(node.earlier) and not node.turn.session_ended
        extra += (node.scenario != self._usual) + is_returning
        for move in moves:
            if move.words not in node.children:
                self.frontier.push(QueuedMove(node, move, extra, essential))


def _macro(macro: Macro, cost: float) -> Move:
    return Move("", Purpose.INTENT, cost, macro.name, macro=macro)


def _is_aside(node: Node) -> bool:
    """Whether the skill has only helped or apologised, and asked the same thing again."""
    is_same_question = node.parent is not None and node.parent.state.key == node.state.key
    return is_same_question and (node.purpose in _ASIDES or node.was_refused)
