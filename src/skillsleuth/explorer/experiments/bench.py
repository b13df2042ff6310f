"""What the experiments that follow the code's clues have in common."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from skillsleuth.explorer.code_map import CodeMap
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.language.scripts import MARKS, UNSPACED
from skillsleuth.language.text import sentences
from skillsleuth.model.action import twisted, untwisted
from skillsleuth.model.conditions import Check, Spot
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import DEFAULT_CLOCK
from skillsleuth.model.turn import Turn
from skillsleuth.model.twist import Twist

# A word without digits; in a script that has no spaces, one character.
_WORD = re.compile(rf"[{UNSPACED}]|(?<![^\W{UNSPACED}])(?:[^\W\d{UNSPACED}]|[{MARKS}])++(?!\d)")
_DIGITS = re.compile(rf"[^\W{UNSPACED}]*\d[^\W{UNSPACED}]*")
_LEAST_PATIENCE, _MOST_PATIENCE = 4, 40
_WORTH_SAVING = 2  # turns, for what is known to be kept again with a shorter dialogue
_USUAL_TURNS = 2500


@dataclass
class Allowance:
    """The turns that one experiment may still use."""

    navigator: Navigator
    left: float

    def spend(self, trials: Iterable[object]) -> Iterator[object]:
        """Runs the trials while it lasts. What the search uses between them is not counted."""
        waiting = iter(trials)
        while self.left > 0:
            before = self.navigator.turns
            for trial in waiting:
                self.left -= self.navigator.turns - before
                yield trial
                break
            else:
                return


class Streak:
    """When to stop drawing from a store of unknown size: the more it gave, the longer we wait.

    It counts words, not sentences, so that a sentence of several drawn parts does not multiply.
    It adds them to `known`.
    """

    def __init__(self, known: set[object]) -> None:
        self._known = known
        self.least_news = 1  # how many new pieces make a find
        self._finds = 0
        self._misses = 0

    def note(self, turn: Turn | None) -> None:
        fresh = pieces_of(turn) - self._known if turn else set()
        self._known |= fresh
        is_find = len(fresh) >= self.least_news
        self._finds += is_find
        self._misses = 0 if is_find else self._misses + 1

    @property
    def is_dry(self) -> bool:
        return self._misses >= min(_LEAST_PATIENCE + max(self._finds - 1, 0), _MOST_PATIENCE)


class Bench:
    def __init__(self, navigator: Navigator, planner: Planner) -> None:
        self.navigator = navigator
        self.planner = planner
        self._map: CodeMap | None = None
        self._looked = 0
        self._kinds: dict[object, Node] = {}
        self._shown_at: dict[object, int] = {}  # the least depth

    def allowance(self, share: float) -> Allowance:
        """Of the budget. Without snapshots each trial also restarts the skill."""
        budget = self.navigator.budget
        turns = share * (budget.turns if budget else _USUAL_TURNS)
        return Allowance(self.navigator, turns if self.navigator.uses_snapshots else turns / 2)

    @property
    def code(self) -> CodeMap:
        trace = self.navigator.code
        assert trace is not None
        if self._map is None or self._map.size != len(trace.marks):
            self._map = CodeMap(trace)
        return self._map

    def shut_checks(self) -> Iterator[Check]:
        """Those that have been weighed, and still keep some code from running."""
        code = self.code
        shut = (check for check in code.arms if code.is_shut(check))
        return filter(code.was_weighed, shut)

    def lookups(self) -> Iterator[Check]:
        return filter(self.code.was_weighed, self.code.conditions.lookups)

    def nodes_at(self, spot: Spot | None) -> list[Node]:
        """A node for each way in which this code has run, the plainest first."""
        self._catch_up()
        mark = self.code.mark_at(spot)
        found = (node for node in self._kinds.values() if mark in node.turn.ran)
        return sorted(found, key=_oddness)

    def again(
        self, start: Node, words: str, goal: Node, streak: Streak | None = None
    ) -> Node | None:
        """Say other words in place of those of `start`, and then the same as far as the goal.

        The last turn stays out of the tree unless it shows something new, or shows it sooner.
        """
        last: Turn | None = None

        def keep(turn: Turn) -> bool:
            nonlocal last
            last = turn
            self._catch_up()
            later = goal.depth + _WORTH_SAVING
            return any(self._shown_at.get(sign, later) >= later for sign in _shown_by(turn))

        node = start.parent
        for step in goal.path()[start.depth - 1 :]:
            assert step.parent
            is_astray = node and node.turn.session_ended != step.parent.turn.session_ended
            if node is None or is_astray or self.navigator.is_too_deep(node):
                node = None
                break
            said = words if step is start else step.turn.said
            purpose = purpose_of(step, said)
            node = self.navigator.say(node, said, purpose, keep if step is goal else None)
        if streak:
            streak.note(node.turn if node else last)
        return node

    def _catch_up(self) -> None:
        for node in self.navigator.tree.nodes[self._looked :]:
            self._looked += 1
            for sign in () if node.is_staged else _shown_by(node.turn):
                self._shown_at[sign] = min(self._shown_at.get(sign, node.depth), node.depth)
            if can_repeat(node):
                opener = opener_of(node)
                kind = node.turn.ran, node.turn.intent, opener is node, opener.depth > 1
                self._kinds[kind] = min(self._kinds.get(kind, node), node, key=_oddness)


def can_repeat(node: Node) -> bool:
    is_lost = any(f.loses_process for f in node.turn.faults)
    return not (is_lost or node.is_staged)


def opener_of(node: Node) -> Node:
    """The first turn of the node's session. A root is its own."""
    return next((n for n in node.lineage() if n.parent and n.parent.turn.session_ended), node)


def time_of(node: Node) -> datetime:
    """When its session opened."""
    payloads = (payload for each in opener_of(node).lineage() for payload in each.turn.payloads)
    for payload in payloads:
        with suppress(ValueError):
            return datetime.fromisoformat(str(payload.request.get("timestamp"))).astimezone(UTC)
    return DEFAULT_CLOCK


def with_twist(node: Node, twist: Twist) -> str:
    """The node's words, with this twist in place of any of its kind."""
    plain, twists = untwisted(node.turn.said)
    return twisted(plain, *(each for each in twists if type(each) is not type(twist)), twist)


def purpose_of(node: Node, words: str) -> Purpose:
    """Of words said in place of the node's. The rules take some purposes for a promise."""
    is_same = untwisted(words)[0] == untwisted(node.turn.said)[0]
    if is_same and node.purpose is not Purpose.EXAMPLE:
        return node.purpose
    if node.parent and node.parent.turn.session_ended:
        return Purpose.ONE_SHOT if node.turn.intent else Purpose.LAUNCH
    return Purpose.ANSWER if node.parent and node.parent.turn.eliciting else Purpose.INTENT


def pieces_of(turn: Turn) -> set[object]:
    """Its marks and its words, but for an echo of what it was told."""
    told = " ".join([untwisted(turn.said)[0], *turn.slots.values(), *turn.invented])
    text = " ".join(f"{part.text} {part.url.partition('?')[0]}" for part in turn.parts)
    own = words_in(text) - words_in(told)
    return {*own, *turn.ran, *(fault.code for fault in turn.faults)}


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _shown_by(turn: Turn) -> Iterator[object]:
    yield turn.ran
    yield from ((fault.code, fault.location) for fault in turn.faults)
    for part in turn.parts:
        yield part.url.partition("?")[0]
        yield from sentences(_DIGITS.sub("0", part.text))


def _oddness(node: Node) -> tuple[bool, bool, int]:
    return node.turn.has_failed, node.purpose.is_contrived, node.depth
