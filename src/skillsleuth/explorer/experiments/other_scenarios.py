"""Holding a few known dialogues in each other scenario, to see whether the skill tells it apart."""

from collections import Counter
from collections.abc import Iterator

from skillsleuth.explorer.macros import say_all
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.untaken import Untaken
from skillsleuth.model.recording import Purpose
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Service

_NOT_THE_ACCOUNTS = (Service.STORAGE, Service.OUTBOUND, Service.PROGRESSIVE_RESPONSE)
_DULL_TURNS = 20


class OtherScenarios:
    """Those are the dialogues that ask Alexa about the user, or that stand at an untaken branch."""

    def __init__(self, navigator: Navigator, untaken: Untaken, breadth: int) -> None:
        self._navigator = navigator
        self._untaken = untaken
        self._usual, *self._others = navigator.capabilities.scenarios
        self._most_dull = _DULL_TURNS * breadth
        self._seen = 0
        self._covered: set[object] = set()
        self._dull: Counter[Scenario] = Counter()

    def trials(self) -> Iterator[object]:
        navigator = self._navigator
        grown, self._seen = navigator.tree.nodes[self._seen :], len(navigator.tree.nodes)
        plain = (n for n in grown if self._others and n.scenario == self._usual and not n.twists)
        for node in sorted(plain, key=lambda node: node.depth):
            calls = (call for call in node.seen.calls if call.service not in _NOT_THE_ACCOUNTS)
            is_sure = self._adds({(node.seen.intent, call.service) for call in calls})
            is_sure |= node.id == 0
            if not (self._may_differ(node) or is_sure):
                continue
            dialogue = [(step.turn.said, step.purpose) for step in node.path()]
            for scenario in self._others:
                if is_sure or self._dull[scenario] < self._most_dull:
                    size = len(navigator.tree.nodes)
                    say_all(navigator, navigator.tree.root(scenario), dialogue)
                    for added in navigator.tree.nodes[size:]:
                        self._dull[scenario] = 0 if added.news else self._dull[scenario] + 1
                    yield scenario

    def _may_differ(self, node: Node) -> bool:
        if self._untaken.sees_lines:
            return self._adds(set(self._untaken.forks(node.seen.ran)))
        return bool(node.news) and node.purpose is not Purpose.BAD_VALUE

    def _adds(self, signs: set[object]) -> bool:
        is_new = not signs <= self._covered
        self._covered |= signs
        return is_new
