"""Requests that no model lists, and that Alexa or a reviewer sends all the same."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillsleuth.corpora import packs
from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.model.action import CUT_OFF, REFUSED, spelled, twisted
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import CAN_FULFILL_INTERFACE, FaultKind, Speaker, Turn
from skillsleuth.model.twist import NewMembers

_EXITS, _NAMELESS = 3, 6


@dataclass
class Unasked:
    navigator: Navigator
    planner: Planner
    _looked: int = 0
    _has_refused: bool = False
    _left: set[frozenset[str]] = field(default_factory=set)

    def trials(self) -> Iterator[object]:
        nodes = self.navigator.tree.nodes
        is_first, fresh, self._looked = not self._looked, nodes[self._looked :], len(nodes)
        if is_first and fresh:
            yield from self._add_members(fresh[0])
            yield from self._ask_without_name(fresh[0])
        if not self._has_refused and (refused := next(filter(_was_let_off, fresh), None)):
            self._has_refused = True
            yield self.navigator.say(refused, spelled(REFUSED), Purpose.SILENCE)
        for node in fresh:
            if len(self._left) < _EXITS and self._is_worth_leaving(node):
                self._left.add(frozenset(node.seen.attributes))
                leave = invocation_phrases(self.planner.skill.locale).exit[0]
                yield self.navigator.say(node, leave, Purpose.SILENCE)
                if len(self._left) == 1 and self.navigator.capabilities.twists:
                    yield self.navigator.say(node, spelled(CUT_OFF), Purpose.SILENCE)

    def _is_worth_leaving(self, node: Node) -> bool:
        """On "exit" the session is ended for the skill, which often saves what that holds."""
        turn = node.turn
        is_open = not turn.session_ended and turn.speaker is Speaker.SKILL and not node.twists
        is_new = frozenset(node.seen.attributes) not in self._left
        may_go_on = not (_is_handed_over(turn) or self.navigator.is_too_deep(node))
        return is_open and is_new and may_go_on

    def _add_members(self, launch: Node) -> Iterator[object]:
        """Certification tests that a skill accepts properties that it does not know."""
        if self.navigator.capabilities.twists and launch.parent and not launch.turn.has_failed:
            words = twisted(launch.turn.said, NewMembers())
            yield self.navigator.say(launch.parent, words, launch.purpose, lambda t: t.has_failed)

    def _ask_without_name(self, launch: Node) -> Iterator[object]:
        """Amazon offers this in some languages only."""
        skill = self.planner.skill
        is_offered = packs.table(skill.locale, "values").get("asks_without_name")
        if CAN_FULFILL_INTERFACE in skill.interfaces and is_offered and launch.parent:
            own = [move for move in self.planner.requests() if move.is_basic and move.intent]
            for move in own[:_NAMELESS]:
                yield self.navigator.say(launch.parent, move.words, Purpose.GESTURE)


def _is_handed_over(turn: Turn) -> bool:
    return any(name.startswith("Connections.") for name in turn.directives)


def _was_let_off(node: Node) -> bool:
    """Whether its session goes on after an answer that Alexa refuses."""
    turn = node.turn
    is_refused = any(f.kind is FaultKind.INVALID_RESPONSE and not f.excuse for f in turn.overlooked)
    return is_refused and not (turn.session_ended or node.twists or _is_handed_over(turn))
