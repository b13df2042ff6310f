"""Finding an intent's slots in a phrasing that none of its samples has.

An intent's samples are read as a bigram model over words and slots, and each slot type as one over
the words of its values. The parse is the likeliest way for them to have produced the utterance.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from skillsleuth.emulator.nlu.phrases import Phrase, keys_of
from skillsleuth.emulator.nlu.samples import Filled, Parse, Samples
from skillsleuth.emulator.nlu.slot_types import Fit, SlotTypes, value_ends
from skillsleuth.emulator.nlu.word_models import EDGE, WordModel
from skillsleuth.language.embeddings import Embedder
from skillsleuth.model.interaction import DialogContext, Slot

BEAM = 16
# The chance of a function word, before any count: in the words around slots, and in a value.
FUNCTION_WORD_IN_CARRIER = 0.01
FUNCTION_WORD_IN_VALUE = 0.001
# The chance of any one number, date or other built-in value.
BUILT_IN_VALUE = 0.02
# The highest chance that a value is not listed, and a plural's chance beside its singular's.
MAX_OPENNESS = 0.6
LOOSE_VALUE = 0.1
# What it costs to have, or to lack, a slot that a sample does not.
SLOT_DIFFERENCE = 0.15

# The last word or slot of a path, and the slots that it has used.
_State = tuple[str, frozenset[str]]


@dataclass(frozen=True, slots=True)
class _Step:
    """One word outside any slot, or one slot's whole value."""

    end: int
    unit: str
    score: float = 0.0
    filled: Filled | None = None


@dataclass(frozen=True, slots=True)
class _Path:
    score: float
    filled: tuple[Filled, ...] = ()


class SlotTagger:
    def __init__(
        self,
        samples: Samples,
        types: SlotTypes,
        function_words: frozenset[str],
        embedder: Embedder | None,
    ) -> None:
        self._samples = samples
        self._types = types
        self._embedder = embedder
        self._in_carriers = dict.fromkeys(function_words, FUNCTION_WORD_IN_CARRIER)
        self._in_values = dict.fromkeys(function_words, FUNCTION_WORD_IN_VALUE)
        units = (unit for _, pattern in samples.all for unit in pattern)
        self._uses = Counter(unit.type for unit in units if isinstance(unit, Slot))
        self._carrier = cache(self._new_carrier)
        self._value_words = cache(self._new_value_words)

    def tag(self, intent: str, phrase: Phrase, context: DialogContext) -> Parse:
        if not self._samples.slots.get(intent):
            return Parse(intent)
        carrier = self._carrier(intent)
        paths: list[dict[_State, _Path]] = [{} for _ in range(len(phrase) + 1)]
        paths[0][EDGE, frozenset()] = _Path(0.0)
        for start in range(len(phrase)):
            steps = list(self._steps(intent, phrase, start, context))
            best = heapq.nlargest(BEAM, paths[start].items(), key=lambda item: item[1].score)
            for (last, used), path in best:
                for step in steps:
                    if step.unit in used:
                        continue
                    score = path.score + step.score + math.log(carrier.chance(last, step.unit))
                    state = step.unit, (used | {step.unit} if step.filled else used)
                    rival = paths[step.end].get(state)
                    if rival is None or rival.score < score:
                        filled = (*path.filled, step.filled) if step.filled else path.filled
                        paths[step.end][state] = _Path(score, filled)
        return Parse(intent, self._best_ending(intent, paths[-1]).filled)

    def _steps(
        self, intent: str, phrase: Phrase, start: int, context: DialogContext
    ) -> Iterator[_Step]:
        yield _Step(start + 1, phrase.keys[start])
        for slot in self._samples.slots[intent]:
            for end in value_ends(phrase, start):
                words = phrase.part(start, end)
                value = self._types.read(slot, words, context)
                if value and (value.is_known or not words.cuts_a_word):
                    filled = Filled(slot, words, value)
                    yield _Step(end, _unit(slot), math.log(self._value_chance(filled)), filled)

    def _best_ending(self, intent: str, paths: dict[_State, _Path]) -> _Path:
        """Favours the sets of slots that the samples have together."""
        together = Counter(
            frozenset(_unit(unit) for unit in pattern if isinstance(unit, Slot))
            for pattern in self._samples.patterns[intent]
        )

        def score(state: _State) -> float:
            last, used = state
            usual = sum(n * SLOT_DIFFERENCE ** len(used ^ slots) for slots, n in together.items())
            return paths[state].score + math.log(usual * self._carrier(intent).chance(last, EDGE))

        return paths[max(paths, key=score)]

    def _value_chance(self, filled: Filled) -> float:
        if filled.value.fit is Fit.BUILT_IN:
            return BUILT_IN_VALUE
        values = self._value_words(filled.slot.type)
        # A type with many uses and few values has probably listed them all.
        variety = min(1.0, values.size / self._uses[filled.slot.type]) if values.size else 1.0
        openness = MAX_OPENNESS * variety**3
        chance = openness * values.chance_of_all(filled.words.keys)
        if filled.value.is_known:
            weight = LOOSE_VALUE if filled.value.fit is Fit.LOOSE else 1.0
            chance += weight * (1 - openness) / max(values.size, 1)
        return chance

    def _new_carrier(self, intent: str) -> WordModel:
        samples = [tuple(map(_unit, pattern)) for pattern in self._samples.patterns[intent]]
        return WordModel(samples, self._in_carriers, self._embedder)

    def _new_value_words(self, type_name: str) -> WordModel:
        values = [keys_of(each, self._types.locale) for each in self._types.spellings(type_name)]
        return WordModel(values, self._in_values, self._embedder)


def _unit(unit: str | Slot) -> str:
    return f"{{{unit.name}}}" if isinstance(unit, Slot) else unit
