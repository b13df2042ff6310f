"""Gives every command in every place, where commands move the user about, as in an adventure.

The way on is then a known room with something new in the bag, which is no news to the search.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.model.recording import Purpose

_MOST_VALUES = 16  # of one intent, or they are data and not commands
_NO_NAMES = ("", "*", "True", "False")


class Walks:
    def __init__(self, navigator: Navigator, vocabulary: Vocabulary) -> None:
        self._navigator = navigator
        self._vocabulary = vocabulary
        self._looked = 0
        self._places: set[object] = set()
        self._waiting: list[Node] = []
        self._exits: defaultdict[object, set[object]] = defaultdict(set)
        self._has_a_map = False

    def trials(self) -> Iterator[object]:
        """The latest place comes first, since it is the furthest on."""
        self._look()
        while self._has_a_map and self._waiting:
            node = self._waiting.pop()
            for words in self._commands:
                yield self._navigator.say(node, words, Purpose.INTENT)
            self._look()

    @cached_property
    def _commands(self) -> list[str]:
        vocabulary = self._vocabulary
        commands = []
        for move in vocabulary.moves:
            if move.is_basic and (intent := vocabulary.intent(move.intent)):
                given = [{s.name: value} for s in intent.slots for value in vocabulary.values_of(s)]
                forms = [vocabulary.request(intent, each, each.keys()) for each in given]
                commands += forms if 0 < len(forms) <= _MOST_VALUES else [move.words]
        return list(filter(None, commands))

    def _look(self) -> None:
        for node in self._navigator.tree.nodes[self._looked :]:
            self._looked += 1
            parent, turn = node.parent, node.turn
            if parent is None or node.twists or turn.session_ended or turn.eliciting or turn.threw:
                continue
            place = node.memory.session, node.memory.size
            if place not in self._places and not self._navigator.is_too_deep(node):
                self._places.add(place)
                self._waiting.append(node)
            if turn.slots and not (self._has_a_map or turn.drew_random or parent.turn.eliciting):
                # A map shows when one intent leads from one place to several, by its value.
                exits = self._exits[parent.memory.session, parent.memory.counts, turn.intent]
                before = _names(parent)
                moved = {(at, to) for at, to in _names(node).items() if before.get(at, to) != to}
                exits.update([frozenset(moved)] if moved else ())
                self._has_a_map = len(exits) > 1


def _names(node: Node) -> dict[str, str]:
    """The attributes that hold one, such as a room's."""
    signs = (sign.partition("=") for sign in node.memory.session)
    return {path: name for path, _, name in signs if name not in _NO_NAMES}
