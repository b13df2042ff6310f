"""Understanding phrasings that the model does not have: first the intent, then its slots."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.emulator.nlu.classifier import Guess, IntentClassifier
from skillsleuth.emulator.nlu.phrases import Phrase, keys_of
from skillsleuth.emulator.nlu.samples import Samples
from skillsleuth.emulator.nlu.slot_types import SlotTypes
from skillsleuth.emulator.nlu.tagger import SlotTagger
from skillsleuth.emulator.nlu.wordings import ALWAYS_UNDERSTOOD, wordings_of
from skillsleuth.language.embeddings import Embedder
from skillsleuth.model.interaction import (
    FALLBACK_INTENT,
    SLOT_REFERENCE,
    DialogContext,
    Intent,
    IntentMatch,
    InteractionModel,
)

# Embedding is most of the cost of training. A model's intents share the budget, within limits.
EXAMPLE_BUDGET = 240
FEWEST_EXAMPLES, MOST_EXAMPLES = 4, 32
# Past its share, a sample is still learnt if it has a word that those before it lack.
NEW_WORD_BUDGET = 480
WORDINGS = 8
# The confidence below which an utterance is out of scope, by the model's fallback sensitivity.
THRESHOLDS = {"LOW": 0.3, "MEDIUM": 0.38, "HIGH": 0.46}
BUILT_IN_THRESHOLD = 0.42
# Words alone are less alike than meanings.
LEXICAL_THRESHOLD_SCALE = 0.6
# The most that an intent gains because the utterance holds listed values of its slots.
LISTED_VALUE_SCORE = 0.3
LISTED_VALUE_CONFIDENCE = 0.2
# Runners-up are those this close to the best score.
CLOSE_SCORE = 0.1
MAX_MATCHES = 3
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class ParaphraseMatcher:
    def __init__(
        self, model: InteractionModel, samples: Samples, types: SlotTypes, embedder: Embedder | None
    ) -> None:
        self._samples = samples
        self._types = types
        self._wordings = wordings_of(model.locale)
        self._threshold = THRESHOLDS.get(model.fallback_sensitivity.upper(), THRESHOLDS["LOW"])
        self._threshold *= 1 if embedder else LEXICAL_THRESHOLD_SCALE
        intents = [intent for intent in model.intents if intent.samples]
        share = min(max(EXAMPLE_BUDGET // len(intents), FEWEST_EXAMPLES), MOST_EXAMPLES)
        most = share + min(NEW_WORD_BUDGET // len(intents), MOST_EXAMPLES)
        examples = [(i.name, text) for i in intents for text in self._examples(i, share, most)]
        for name in dict.fromkeys([*ALWAYS_UNDERSTOOD, *(i.name for i in model.intents)]):
            examples += [(name, w) for w in _spread(intent_wordings(name, model.locale), WORDINGS)]
        self._classifier = IntentClassifier(examples, self._wordings, embedder)
        self.tagger = SlotTagger(samples, types, self._wordings.function_words, embedder)

    def matches(self, phrase: Phrase, context: DialogContext) -> list[IntentMatch]:
        guesses = [g for g in self._classifier.guesses(phrase.heard) if self._is_eligible(g)]
        guesses = self._credit_listed_values(guesses, phrase, context)
        guesses.sort(key=lambda guess: -guess.score)
        best = guesses[0]
        if best.confidence < self._threshold or best.intent == FALLBACK_INTENT:
            return []
        return [
            self.tagger.tag(guess.intent, phrase, context).scored(
                round(min(guess.confidence, best.confidence, 0.99), 3)
            )
            for guess in guesses[:MAX_MATCHES]
            if guess.confidence >= self._threshold
            and guess.score >= best.score - CLOSE_SCORE
            and guess.intent != FALLBACK_INTENT
        ]

    def _is_eligible(self, guess: Guess) -> bool:
        """A built-in intent's wordings are so general that much is a little like them."""
        has_samples = guess.intent in self._samples.patterns
        return has_samples or guess.confidence >= BUILT_IN_THRESHOLD

    def _credit_listed_values(
        self, guesses: list[Guess], phrase: Phrase, context: DialogContext
    ) -> list[Guess]:
        """The classifier has seen only a few of each type's values."""
        slots = self._samples.slots
        topical = set(phrase.keys) - self._wordings.function_words
        types = {slot.type for some in slots.values() for slot in some}
        listed = self._types.listed_words(types, phrase, context)
        counts = [
            len(topical & {word for slot in slots.get(g.intent, ()) for word in listed[slot.type]})
            for g in guesses
        ]
        most = max(counts) or 1
        return [
            Guess(
                guess.intent,
                guess.score + LISTED_VALUE_SCORE * words / most,
                guess.confidence + LISTED_VALUE_CONFIDENCE * words / (len(topical) or 1),
            )
            for guess, words in zip(guesses, counts, strict=True)
        ]

    def _examples(self, intent: Intent, share: int, most: int) -> Iterator[str]:
        """Samples, with values in their slots; then the intent's name, as words."""
        spellings = {slot.name: self._types.spellings(slot.type) for slot in intent.slots}

        def value(reference: re.Match[str]) -> str:
            choices = spellings.get(reference[1]) or ["something"]
            return choices[_stable_hash(f"{reference[1]} {reference.string}") % len(choices)]

        for sample in _representative(intent.samples, share, most):
            yield Phrase.of(SLOT_REFERENCE.sub(value, sample)).heard
        name = " ".join(_NAME_WORD.findall(intent.name.removeprefix("AMAZON."))).lower()
        if intent.name != FALLBACK_INTENT and (words := name.removesuffix("intent").strip()):
            yield words


def _representative(samples: Sequence[str], share: int, most: int) -> list[str]:
    """Chosen by hash, so that adding or removing one sample leaves the choice of the rest alone."""
    drawn = sorted(samples, key=_stable_hash)
    kept = drawn[:share]
    known = {key for sample in kept for key in keys_of(sample)}
    for sample in sorted(drawn[share:], key=lambda sample: -len(set(keys_of(sample)) - known)):
        if len(kept) < most and not known.issuperset(keys := keys_of(sample)):
            kept.append(sample)
            known.update(keys)
    return kept


def _stable_hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _spread(texts: Sequence[str], limit: int) -> list[str]:
    """At most `limit` of the texts, evenly spaced, since neighbours tend to be alike."""
    kept = min(limit, len(texts))
    return [texts[n * len(texts) // kept] for n in range(kept)]
