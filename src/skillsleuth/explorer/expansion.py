"""Looks at each node as the tree grows, and queues the moves that it deserves.

Every state gets every move. What differs is how many fruitless tries elsewhere make one doubtful.
"""

from collections.abc import Hashable, Iterable

from skillsleuth.explorer.carrying import ACROSS, Carrier
from skillsleuth.explorer.frontier import ALWAYS, Frontier, QueuedMove
from skillsleuth.explorer.moves import GUESS, Cost, Macro, Move
from skillsleuth.explorer.novelty import outcome
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.states import State
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.untaken import Untaken
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Speaker
from skillsleuth.model.twist import AsUser

OTHER_OPTION = "any option but the first"  # the fate of those, in a quiz that goes on regardless

_EXITS = (Purpose.HELP, Purpose.STOP)
_GOES_ON = (Purpose.ANSWER, Purpose.INTENT)
_REQUESTS = (Purpose.INTENT, Purpose.EXAMPLE, Purpose.ONE_SHOT)
# Fruitless tries in a row, before a move is doubtful.
_BRIEF, _USUAL, _LONG, _AT_EXITS = 2, 4, 8, 16


class Expansion:
    def __init__(
        self, planner: Planner, frontier: Frontier, untaken: Untaken, usual: Scenario
    ) -> None:
        self._planner = planner
        self._frontier = frontier
        self._untaken = untaken
        self._carrier = Carrier(planner)
        self._usual = usual
        self._opened = {usual}
        self._expanded: set[State] = set()
        self._done: set[Hashable] = set()

    def begin(self, root: Node) -> None:
        self._expanded.add(root.state)
        self.ask_all(root)
        self._queue(root, self._planner.example_moves())

    def inspect(self, node: Node) -> None:
        parent, turn = node.parent, node.turn
        assert parent is not None
        if node.is_staged:
            is_alone = not any(isinstance(twist, AsUser) for twist in node.twists)
            if turn.mishap and node.news.code and is_alone and not turn.session_ended:
                invited = (move for move in self._planner.answers(node) if move.kind != GUESS)
                self._queue(node, invited, fate="after a mishap", patience=_USUAL, exact=True)
            return
        self._untaken.notice(node)
        if turn.speaker is Speaker.PLATFORM and not node.news:
            return
        if node.news and node.scenario not in self._opened:
            self._opened.add(node.scenario)
            self.ask_all(node)
        if node.splits:
            self._expand(parent)
            self._answer(parent, is_new=True)
        is_merged = node.state in self._expanded
        if not is_merged:
            self._expand(node)
        is_distinct = self._once(node.state, outcome(node.seen), node.memory.counts)
        if is_distinct and not turn.session_ended and (node.news or not turn.twists):
            self._answer(node, is_new=bool(node.news))
            if is_merged:  # this tests the merging
                options = (move for move in self._planner.answers(node) if move.kind != GUESS)
                self._answer_again(node, options, _BRIEF * bool(node.news), exact=True)
        if node.news:
            self._follow_up(parent, node)
        self._come_back(parent, node)
        if turn.intent and (turn.intent, "varied") not in self._done:
            self._vary(parent, turn.intent)
        if turn.intent and (parent.news or parent.news.memory):
            self._carry(parent, node, turn.intent)

    def ask_all(self, node: Node) -> None:
        self._queue(node, self._uninvited(node))

    def ask_with_more_stored(self, node: Node) -> None:
        self._queue(node, self._uninvited(node), spent=0, exact=True)

    def _expand(self, node: Node) -> None:
        self._expanded.add(node.state)
        if node.scenario not in self._opened:
            return
        news, is_blind = node.news, not self._untaken.sees_lines
        is_new_mode = news.memory and (news.code or is_blind)
        is_fresh = bool(news or news.memory)
        patience = ALWAYS if is_new_mode else (_USUAL if news.memory or is_blind else _BRIEF)
        for move in self._uninvited(node):
            is_exit = move.purpose in _EXITS and not node.turn.session_ended
            if not is_fresh:
                self._queue(node, [move], patience=0)
            elif is_exit or move.purpose is Purpose.LAUNCH:
                # These also show whether a mode has handlers of its own.
                is_sure = news.memory and (news.code or move.purpose is Purpose.LAUNCH)
                self._queue(node, [move], patience=_AT_EXITS, spent=ALWAYS if is_sure else _BRIEF)
            else:
                self._queue(node, [move], patience=patience, spent=_BRIEF)

    def _uninvited(self, node: Node) -> list[Move]:
        planner = self._planner
        requests = planner.requests(by_name=node.turn.session_ended)
        plain = [move for move in requests if move.is_basic or not move.topic]
        if node.turn.session_ended:
            return list(planner.openings(node, plain))
        return [*planner.probes(), *plain]

    def _answer(self, node: Node, *, is_new: bool) -> None:
        answers = [*self._planner.answers(node), *self._carrier.answers(node)]
        is_first, is_sure = True, node.news.code
        if node.purpose is Purpose.HELP and node.parent and not is_sure:
            # Help that repeats the options most likely leaves them as they were.
            offered = {move.words for move in self._planner.answers(node.parent)}
            repeated = [m for m in answers if m.words in offered and m.kind != GUESS]
            self._answer_again(node, repeated, _BRIEF)
            answers, is_first = [m for m in answers if m not in repeated], not repeated
        for move in answers:
            is_option = move.patience is None and move.purpose is Purpose.ANSWER
            if move.cost == Cost.SCRIPTED or (is_first and (is_new or node.seen.eliciting)):
                self._queue(node, [move])
            elif not is_new:
                self._answer_again(node, [move], _USUAL * (node.scenario in self._opened))
            elif is_option:
                self._queue(node, [move], fate=OTHER_OPTION, patience=ALWAYS if is_sure else _LONG)
            elif move.patience and (is_sure or move.kind != GUESS):
                self._queue(node, [move], fate=(node.state, move.kind), patience=move.patience)
            else:
                self._queue(node, [move], patience=ALWAYS if is_sure else _USUAL)
            is_first = False

    def _answer_again(
        self, node: Node, moves: Iterable[Move], patience: int, *, exact: bool = False
    ) -> None:
        for move in moves:
            fate = "again", exact, self._untaken.request_of(move.words)
            spent = patience * bool(node.news)
            self._queue(node, [move], fate, patience, spent, exact=exact, extra=2)

    def _follow_up(self, parent: Node, node: Node) -> None:
        """What else is worth a try, now that these words have shown something."""
        planner, turn, is_blind = self._planner, node.seen, not self._untaken.sees_lines
        is_uninvited = node.purpose not in (Purpose.ANSWER, Purpose.GESTURE) and not turn.twists
        if node.news.code and is_uninvited and self._once(parent.state, "has handlers"):
            self.ask_all(parent)
        where = parent.scenario, parent.turn.session_ended, parent.memory.session
        if turn.intent and (node.news.code or is_blind) and self._once(turn.intent, where):
            self._vary(parent, turn.intent)
        is_lookup = node.memory.counts == parent.memory.counts and not turn.drew_random
        if is_lookup and not (node.news.code or turn.slots or is_blind):
            # "Tell me more" has other text for each item, some of it heard already by other ways.
            for move in planner.requests():
                if move.is_basic and move.intent == turn.intent:
                    self._frontier.revive((move.kind, False), credit=_LONG)
        has_grown = node.memory.size > parent.memory.size and node.memory.kept != parent.memory.kept
        may_repeat = has_grown if not is_blind else node.purpose in _REQUESTS
        if may_repeat and self._once(turn.intent or turn.said, "is repeated"):
            repeat = Move("", Purpose.INTENT, Cost.RELAUNCH, "repeat", macro=Macro.REPEAT)
            self._queue(node, [repeat], patience=_USUAL)
        if not turn.session_ended:
            if node.purpose in _GOES_ON and not (parent.turn.session_ended or turn.twists):
                further = Move(turn.said, node.purpose, Cost.INTENT, "further")
                self._queue(node, [further], ("further", turn.intent or turn.said), _BRIEF)
            return
        if any(name.startswith("AudioPlayer.") for name in turn.directives):
            self._queue(node, planner.player_commands(), patience=_USUAL, exact=True)
        gestures = (move for move in planner.answers(node) if move.purpose is Purpose.GESTURE)
        self._queue(node, gestures, patience=_USUAL, exact=True)

    def _come_back(self, parent: Node, node: Node) -> None:
        """Without lines, any ending may have left something else behind."""
        is_ending = node.turn.session_ended and node.purpose is Purpose.ANSWER
        is_blind = not self._untaken.sees_lines
        if is_ending and is_blind and node.memory.stored and (node.news or parent.news):
            launch = Move(self._planner.launch, Purpose.LAUNCH, Cost.VALUE, "return")
            self._queue(node, [launch], patience=_LONG, exact=True)

    def _vary(self, node: Node, intent: str) -> None:
        """The intent's other shapes and values, and wrong ones."""
        is_first = self._once(intent, "varied")
        moves = (m for m in self._planner.requests() if m.topic == intent and not m.is_basic)
        for move in self._worded(node, moves):
            fate = node.state, move.kind if is_first else (intent, move.purpose)
            self._queue(node, [move], fate, _USUAL)

    def _carry(self, node: Node, reply: Node, intent: str) -> None:
        """Other values are worth giving only where the intent's own code takes the request."""
        if self._untaken.heeds(intent, reply.seen.ran) and self._once(node, intent, "carried"):
            for move in self._worded(node, self._carrier.requests(node, intent)):
                is_sure = node.news.memory and (node.news.code or node.turn.session_ended)
                patience = ALWAYS if is_sure and move.kind.endswith(ACROSS) else _BRIEF
                self._queue(node, [move], patience=patience, spent=1, exact=True)

    def _worded(self, node: Node, requests: Iterable[Move]) -> Iterable[Move]:
        return map(self._planner.by_name, requests) if node.turn.session_ended else requests

    def _once(self, *what: Hashable) -> bool:
        is_first = what not in self._done
        self._done.add(what)
        return is_first

    def _queue(
        self,
        node: Node,
        moves: Iterable[Move],
        fate: Hashable = None,
        patience: float = ALWAYS,
        spent: float | None = None,
        *,
        exact: bool = False,
        extra: float = 0,
    ) -> None:
        extra += (node.scenario != self._usual) + bool(node.memory.stored)
        for move in moves:
            shared = fate or (move.kind, node.turn.session_ended)
            is_exact = exact or move.purpose is Purpose.GESTURE or bool(move.macro)
            self._frontier.push(QueuedMove(node, move, shared, patience, spent, is_exact, extra))
