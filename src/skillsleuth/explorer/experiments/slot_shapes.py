"""Gives each slot every shape in which it really arrives: empty, unlisted, a synonym, and so on.

Words are tried where there are any. Where they may be heard otherwise, a twist does it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skillsleuth.corpora.builtins import word_list
from skillsleuth.corpora.slots import has_entities, odd_shapes, phrase
from skillsleuth.explorer.experiments.bench import Bench
from skillsleuth.explorer.experiments.values import Values, reworded, said_slots
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.model.action import twisted
from skillsleuth.model.interaction import UNLISTED_VALUE, Slot
from skillsleuth.model.recording import Purpose
from skillsleuth.model.twist import SlotAs

_SHARE = 0.1
_LONGEST_DIALOG = 6


@dataclass(frozen=True, slots=True)
class _Shape:
    """`words` are said for the slot. Without any, it is given the `value`."""

    fits: Callable[[str], bool]
    words: str = ""
    value: str = ""
    is_valid: bool = False


class SlotShapes:
    """The `values` go first: an odd shape can open a guard whose bounds they have yet to try."""

    def __init__(self, bench: Bench, vocabulary: Vocabulary, values: Values) -> None:
        self._values = values
        self._bench = bench
        self._vocabulary = vocabulary
        self._allowance = bench.allowance(_SHARE)
        self._looked = 0
        self._varied: set[object] = set()

    def trials(self) -> Iterator[object]:
        yield from self._values.trials()
        yield from self._allowance.spend(self._trials())

    def _trials(self) -> Iterator[object]:
        navigator = self._bench.navigator
        fresh, self._looked = navigator.tree.nodes[self._looked :], len(navigator.tree.nodes)
        for node in fresh:
            if not node.turn.slots or node.purpose.is_contrived or node.twists or node.was_refused:
                continue
            for slot in said_slots(self._vocabulary, node):
                # The code for an answer may be other than that for the same words out of turn.
                key = node.turn.intent, slot.name, node.purpose is Purpose.ANSWER
                if slot.name in node.turn.slots and key not in self._varied:
                    self._varied.add(key)
                    yield from self._vary(node, slot)

    def _vary(self, node: Node, slot: Slot) -> Iterator[object]:
        navigator, parent = self._bench.navigator, node.parent
        assert parent is not None
        heard = (n.turn for n in navigator.tree.nodes if n.turn.intent == node.turn.intent)
        if node.purpose is Purpose.ANSWER:
            heard = (n.turn for known in parent.children.values() for n in known)
        given = {t.slots.get(slot.name, "") for t in heard if t.intent == node.turn.intent}
        for shape in self._shapes(node, slot):
            words = reworded(self._bench, node, {slot.name: shape.words}) if shape.words else ""
            if not shape.words and navigator.capabilities.twists:
                words = twisted(node.turn.said, SlotAs(slot.name, shape.value))
            if words and not any(map(shape.fits, given)):
                valid = Purpose.ONE_SHOT if parent.turn.session_ended else Purpose.INTENT
                said = navigator.say(parent, words, valid if shape.is_valid else Purpose.BAD_VALUE)
                self._finish_dialog(said, slot)
                yield None

    def _finish_dialog(self, node: Node | None, slot: Slot) -> None:
        """The skill may see the value only when the other slots have been asked for."""
        navigator = self._bench.navigator
        for _ in range(_LONGEST_DIALOG):
            asked = node.turn.eliciting if node else None
            if not (node and asked) or asked.endswith(f".{slot.name}"):
                return
            moves = self._vocabulary.slot_answers(asked) or self._bench.planner.answers(node)
            if not moves or navigator.is_too_deep(node):
                return
            node = navigator.say(node, moves[0].words, Purpose.ANSWER)

    def _shapes(self, node: Node, slot: Slot) -> Iterator[_Shape]:
        skill, intent = self._bench.planner.skill, self._vocabulary.intent(node.turn.intent)
        listed = skill.model.slot_type(slot.type) if skill.model else None
        if not (intent and intent.auto_delegate and slot.required):  # or Alexa asks for it
            yield _Shape(lambda value: not value)
        if listed or has_entities(slot.type):
            yield _Shape(UNLISTED_VALUE.__eq__, value=UNLISTED_VALUE)
        entries = listed.values if listed else ()
        names = {entry.value.lower() for entry in entries}
        if synonyms := [s for entry in entries for s in entry.synonyms if s.lower() not in names]:
            yield _Shape(synonyms.__contains__, synonyms[0], is_valid=True)
        if slot.multiple and len(two := self._vocabulary.some_values(slot)[:2]) == 2:
            for conjunction in word_list("conjunctions", skill.locale)[:1]:
                both = f" {conjunction} ".join(two)
                yield _Shape(lambda value: ", " in value, both, is_valid=True)
        for odd in odd_shapes(slot.type):
            yield _Shape(odd.fits, phrase(odd.phrase, skill.locale), odd.value)
