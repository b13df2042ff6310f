"""Giving one intent the value that another was given, or a name that the skill spoke.

"I watered the fern" gets anywhere only after "add a fern". Chains come of themselves, since each
link that runs new code is offered the same values again.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from skillsleuth.corpora.builtins import type_kind
from skillsleuth.explorer.moves import Cost, Move
from skillsleuth.explorer.planner import Planner
from skillsleuth.explorer.tree import Node
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, Slot
from skillsleuth.model.recording import Purpose

ACROSS = "from elsewhere"  # ends the kind of a move whose value its own intent was not given

_NOT_FOR_NAMES = re.compile(r"(four_digit_|phone)?number|ordinal|date|time|duration|month|dayof.*")
_LIST_MARK = re.compile(r"[,:;、]")
_VALUES_A_SLOT, _LONGEST_NAME, _STRINGS_READ, _DEEPEST = 2, 5, 200, 5


class Carrier:
    def __init__(self, planner: Planner) -> None:
        self._vocabulary = planner.vocabulary
        model = planner.skill.model
        self._intents = {i.name: i for i in model.intents} if model and planner.vocabulary else {}

    def requests(self, node: Node, name: str) -> Iterator[Move]:
        if not (intent := self._intents.get(name)):
            return
        own = {value.text for value in node.memory.kept if value.intent == name}
        for slot in intent.slots:
            for value in self._values(node, intent, slot):
                if words := self._request(node, intent, slot, value):
                    kind = f"{name} again" if value in own else f"{name} {ACROSS}"
                    yield Move(words, Purpose.INTENT, Cost.RETURN, kind, topic=name)

    def answers(self, node: Node) -> Iterator[Move]:
        """For a slot that is being asked for."""
        name, _, asked = (node.seen.eliciting or "").rpartition(".")
        if (intent := self._intents.get(name)) and (slot := intent.slot(asked)):
            for value in self._values(node, intent, slot):
                yield Move(value, Purpose.ANSWER, Cost.ANSWER, f"{name} {ACROSS}", 2)

    def _values(self, node: Node, intent: Intent, slot: Slot) -> list[str]:
        """One that was given for the same thing, or else any name, and one that was spoken."""
        alike, others = self._given(node, intent, slot)
        if not _takes_names(slot):
            return alike[:1]
        return list(dict.fromkeys([*(alike[:1] or others[:_VALUES_A_SLOT]), *_names_in(node)[:1]]))

    def _given(self, node: Node, intent: Intent, slot: Slot) -> tuple[list[str], list[str]]:
        alike, others = [], []
        for value in node.memory.kept:
            giver = self._intents.get(value.intent)
            source = giver.slot(value.slot) if giver else None
            if source is None or (giver is intent and source is not slot):
                continue
            if source.name == slot.name or source.type == slot.type:
                alike.append(value.text)
            elif _takes_names(source):
                others.append(value.text)
        return alike, others

    def _request(self, node: Node, intent: Intent, slot: Slot, value: str) -> str:
        """The sample with the fewest other slots. They get what is remembered, or the usual."""
        assert self._vocabulary is not None
        samples = [s for s in intent.samples if slot.name in SLOT_REFERENCE.findall(s)]
        # A bare value may be heard as any intent's.
        sample = min(samples, key=lambda s: (_is_bare(s), s.count("{"), len(s)), default="")
        values = {slot.name: value}
        for other in filter(None, map(intent.slot, SLOT_REFERENCE.findall(sample))):
            known = [*self._given(node, intent, other)[0], *self._vocabulary.values_of(other), ""]
            values.setdefault(other.name, known[0])
        return " ".join(SLOT_REFERENCE.sub(lambda ref: values.get(ref[1], ""), sample).split())


def _is_bare(sample: str) -> bool:
    return not SLOT_REFERENCE.sub("", sample).strip()


def _takes_names(slot: Slot) -> bool:
    return not _NOT_FOR_NAMES.fullmatch(type_kind(slot.type) or "")


def _names_in(node: Node) -> list[str]:
    """What the skill read out from its data, and what stands between the commas of a list."""
    turn = node.seen
    spoken = f" {spoken_form(turn.heard)} "
    held = [*turn.invented, *islice(_listed(turn.attributes), _STRINGS_READ)]
    if any(not call.writes for call in turn.calls):
        held += (item for s in sentences(turn.heard) for item in _LIST_MARK.split(s)[1:-1])
    names = (name for name in map(spoken_form, held) if 0 < len(name.split()) <= _LONGEST_NAME)
    return [name for name in names if f" {name} " in spoken and not name.isdecimal()]


def _listed(value: Any, depth: int = 0, *, is_in_list: bool = False) -> Iterator[str]:
    if isinstance(value, str) and is_in_list:
        yield value
    elif isinstance(value, dict | list) and depth < _DEEPEST:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _listed(item, depth + 1, is_in_list=is_in_list or isinstance(value, list))
