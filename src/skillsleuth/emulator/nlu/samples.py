"""Matching an utterance word for word against a model's samples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from skillsleuth.emulator.nlu.phrases import Keys, Phrase, keys_of, terms
from skillsleuth.emulator.nlu.slot_types import Fit, HeardValue, SlotTypes
from skillsleuth.model.interaction import (
    SLOT_REFERENCE,
    DialogContext,
    Intent,
    IntentMatch,
    InteractionModel,
    Slot,
)

# Bounds the search where samples have many slots side by side.
MAX_STEPS = 5_000

# A sample's words, as keys, and its slots.
Pattern = tuple[str | Slot, ...]


def pattern_of(sample: str, intent: Intent, locale: str) -> Pattern:
    units: list[str | Slot] = []
    for index, piece in enumerate(SLOT_REFERENCE.split(sample)):
        if index % 2:
            units.append(intent.slot(piece) or Slot(piece, type=""))
        else:
            units += keys_of(piece, locale)
    return tuple(units)


def terms_of(pattern: Pattern) -> Iterator[Keys]:
    for _, run in groupby(pattern, type):
        yield from terms(tuple(unit for unit in run if isinstance(unit, str)))


@dataclass(frozen=True, slots=True)
class Filled:
    """A slot, the words that it took, and what its type made of them."""

    slot: Slot
    words: Phrase
    value: HeardValue


@dataclass(frozen=True, slots=True)
class Parse:
    intent: str
    filled: tuple[Filled, ...] = ()

    @property
    def guesses(self) -> list[Filled]:
        """The slots whose words are no known value."""
        return [filled for filled in self.filled if not filled.value.is_known]

    @property
    def slot_words(self) -> int:
        return sum(len(filled.words) for filled in self.filled)

    @property
    def rank(self) -> tuple[int, int, int]:
        """Lower is better: fewer words guessed, then fewer left to slots, then surer values."""
        guessed = sum(len(filled.words) for filled in self.guesses)
        doubt = sum(Fit.LISTED - filled.value.fit for filled in self.filled)
        return guessed, self.slot_words, doubt

    def scored(self, score: float) -> IntentMatch:
        fills = tuple(fill for filled in self.filled for fill in filled.value.fills)
        return IntentMatch(self.intent, score, fills)


def ranked(parses: Iterable[Parse], current_intent: str | None = None) -> list[Parse]:
    """Best first. A tie goes to the dialog under way, then to the model's order."""
    found = list(parses)
    if len(found) > 1:
        found.sort(key=lambda parse: (parse.rank, parse.intent != current_intent))
    return found


@dataclass(slots=True)
class _Node:
    words: dict[str, "_Node"] = field(default_factory=dict)
    slots: dict[tuple[str, str, bool], tuple[Slot, "_Node"]] = field(default_factory=dict)
    intents: list[str] = field(default_factory=list)


class SampleTree:
    """A prefix tree, so that the time to match does not grow with the number of samples."""

    def __init__(self, patterns: Iterable[tuple[str, Pattern]], types: SlotTypes) -> None:
        self._types = types
        self._root = _Node()
        for intent, pattern in patterns:
            node = self._root
            for unit in pattern:
                if isinstance(unit, str):
                    node = node.words.get(unit) or node.words.setdefault(unit, _Node())
                else:
                    edge = unit.name, unit.type, unit.multiple
                    node = node.slots.setdefault(edge, (unit, _Node()))[1]
            if intent not in node.intents:
                node.intents.append(intent)

    def parses(self, phrase: Phrase, context: DialogContext, *, guess: bool) -> Iterator[Parse]:
        """Each way in which the phrase is a sample. With `guess`, values need not be known."""
        keys = phrase.keys
        stack: list[tuple[_Node, int, tuple[Filled, ...]]] = [(self._root, 0, ())]
        for _ in range(MAX_STEPS):
            if not stack:
                return
            node, position, filled = stack.pop()
            if position == len(keys):
                yield from (Parse(intent, filled) for intent in node.intents)
                continue
            for slot, child in reversed(node.slots.values()):
                for end in range(position + 1, len(keys) + 1):
                    ends_here = end == len(keys)
                    if child.intents if ends_here else child.slots or keys[end] in child.words:
                        words = phrase.part(position, end)
                        value = self._types.read(slot, words, context)
                        if value and (guess or value.is_known):
                            stack.append((child, end, (*filled, Filled(slot, words, value))))
            if following := node.words.get(keys[position]):
                stack.append((following, position + 1, filled))


class Samples:
    """The samples of each intent that has any."""

    def __init__(self, model: InteractionModel, types: SlotTypes) -> None:
        self._types = types
        self.patterns = {
            intent.name: [pattern_of(sample, intent, model.locale) for sample in intent.samples]
            for intent in model.intents
            if intent.samples
        }
        self.all = [(intent, p) for intent, some in self.patterns.items() for p in some]
        self.tree = SampleTree(self.all, types)

    @cached_property
    def slots(self) -> dict[str, list[Slot]]:
        return {
            intent: list({u.name: u for p in patterns for u in p if isinstance(u, Slot)}.values())
            for intent, patterns in self.patterns.items()
        }

    @cached_property
    def terms(self) -> frozenset[Keys]:
        return frozenset(term for _, pattern in self.all for term in terms_of(pattern))

    @cached_property
    def unfilled(self) -> dict[Keys, str]:
        """The intent of each sample, by the words that are left when no slot is said."""
        return {tuple(u for u in p if isinstance(u, str)): name for name, p in reversed(self.all)}

    @cached_property
    def values(self) -> SampleTree:
        """Matches a value said alone. The slot with the shortest sample comes first."""
        shortest_first = sorted(self.all, key=lambda sample: len(sample[1]))
        alone = [(i, (unit,)) for i, p in shortest_first for unit in p if isinstance(unit, Slot)]
        return SampleTree(alone, self._types)
