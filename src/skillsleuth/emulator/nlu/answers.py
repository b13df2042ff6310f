"""Hearing the answer when Alexa has asked for one slot."""

from skillsleuth.corpora.slots import odd_shapes
from skillsleuth.emulator.nlu.phrases import Phrase, word_count
from skillsleuth.emulator.nlu.samples import Filled, Parse, SampleTree, pattern_of, ranked
from skillsleuth.emulator.nlu.slot_types import Fit, HeardValue, SlotTypes
from skillsleuth.emulator.nlu.wordings import Wordings
from skillsleuth.model.interaction import NO_NUMBER, DialogContext, Intent, Slot, SlotFill

# A longer reply is more likely a new request than an unlisted value.
MAX_UNLISTED_WORDS = 6
# A known value among more strange words than this is a coincidence.
MAX_STRAY_WORDS = 2


class SlotQuestion:
    def __init__(self, intent: Intent, slot: Slot, types: SlotTypes, wordings: Wordings) -> None:
        self.intent = intent.name
        self._slot = slot
        self._slots = [slot, *(other for other in intent.slots if other != slot)]
        self._types = types
        self._wordings = wordings
        samples = (*slot.samples, *intent.samples)
        patterns = [pattern_of(sample, intent, wordings.locale) for sample in samples]
        self._tree = SampleTree([(intent.name, p) for p in [(slot,), *patterns]], types)
        self._filler = wordings.function_words | {
            unit for pattern in patterns for unit in pattern if isinstance(unit, str)
        }

    def known_answer(self, phrase: Phrase, context: DialogContext) -> Parse | None:
        """A known value alone, after a lead-in such as "it's", or in a sample."""
        for words in self._wordings.values(phrase):
            if parses := ranked(self._tree.parses(words, context, guess=False)):
                return next((parse for parse in parses if self._answers(parse)), parses[0])
        return None

    def guessed_answer(self, phrase: Phrase, context: DialogContext) -> Parse | None:
        """Known values anywhere in the words, or else a value that the type does not list."""
        parses = ranked(self._tree.parses(phrase, context, guess=True))
        framed = next((p for p in parses if p.slot_words < len(phrase) and self._answers(p)), None)
        whole = self._types.read(self._slot, phrase, context)
        if whole and whole.fit is Fit.FREE_TEXT:
            return framed or Parse(self.intent, (Filled(self._slot, phrase, whole),))
        found, others = self._known_values(phrase, context)
        if found.filled and not others:
            return found
        # In "dark blue" the other word is part of the value; in "make mine the blue" it is not.
        is_in_sentence = others <= MAX_STRAY_WORDS and (word_count(phrase.keys) > 3 or not whole)
        if not framed and is_in_sentence and self._answers(found):
            return found
        return framed or self._unlisted(phrase, context)

    def no_number(self, phrase: Phrase) -> Parse | None:
        """One report, of 2018: a word that is no number answers a question for one, as "?"."""
        takes_it = any(shape.value == NO_NUMBER for shape in odd_shapes(self._slot.type))
        if not takes_it or word_count(phrase.keys) > 1 or self._wordings.intent_of(phrase.keys):
            return None
        value = HeardValue(Fit.UNLISTED, (SlotFill(self._slot.name, phrase.heard, NO_NUMBER),))
        return Parse(self.intent, (Filled(self._slot, phrase, value),))

    def _unlisted(self, phrase: Phrase, context: DialogContext) -> Parse | None:
        *_, words = self._wordings.values(phrase)
        value = self._types.read(self._slot, words, context)
        if value is None or word_count(words.keys) > MAX_UNLISTED_WORDS:
            return None
        return Parse(self.intent, (Filled(self._slot, words, value),))

    def _known_values(self, phrase: Phrase, context: DialogContext) -> tuple[Parse, int]:
        """The longest value at each place, and how many words are neither value nor filler."""
        filled: list[Filled] = []
        empty = list(self._slots)
        strays: list[str] = []
        start = 0
        while start < len(phrase):
            options = [
                Filled(slot, *found)
                for slot in empty
                if (found := self._types.longest_known(slot, phrase, start, context))
            ]
            best = max(options, key=lambda f: (len(f.words), f.value.fit), default=None)
            if best is None or self._wordings.function_words.issuperset(best.words.keys):
                strays += {phrase.keys[start]} - self._filler
                start += 1
            else:
                filled.append(best)
                empty.remove(best.slot)
                start += len(best.words)
        return Parse(self.intent, tuple(filled)), word_count(strays)

    def _answers(self, parse: Parse) -> bool:
        return any(filled.slot == self._slot for filled in parse.filled)
