"""Understanding phrasings that the model does not have: first the intent, then its slots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from zlib import crc32

from skillsleuth.corpora.builtins import intent_wordings, word_list
from skillsleuth.emulator.nlu.classifier import Guess, IntentClassifier
from skillsleuth.emulator.nlu.phrases import Phrase, keys_of
from skillsleuth.emulator.nlu.samples import Samples
from skillsleuth.emulator.nlu.slot_types import SlotTypes
from skillsleuth.emulator.nlu.tagger import SlotTagger
from skillsleuth.emulator.nlu.wordings import ALWAYS_UNDERSTOOD, wordings_of
from skillsleuth.language.embeddings import Embedder, MultilingualEmbedder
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
SENSITIVITIES = {"LOW": 0, "MEDIUM": 1, "HIGH": 2}
# The most that an intent gains because the utterance holds listed values of its slots.
LISTED_VALUE_SCORE = 0.3
LISTED_VALUE_CONFIDENCE = 0.2
# Runners-up are those this close to the best score.
CLOSE_SCORE = 0.1
MAX_MATCHES = 3
# The multilingual model puts all words that it does not know in one place, near any short sample.
NOISE = ("trozzle", "kaviro penth", "mubsk dralo fenwick", "oshkar", "zelvina", "grum tazik")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@dataclass(frozen=True, slots=True)
class Calibration:
    """Below its threshold an utterance is out of scope. There is one for each sensitivity."""

    thresholds: tuple[float, float, float]
    built_in_threshold: float
    score_share: float
    out_of_scope: tuple[str, ...] = ()


ENGLISH = Calibration((0.3, 0.38, 0.46), 0.42, 0.3)
# This model finds any two short texts alike, so its cosines count for less.
MULTILINGUAL = Calibration((0.34, 0.42, 0.5), 0.6, 0.6, NOISE)
# Words alone are less alike than meanings.
LEXICAL = Calibration((0.18, 0.228, 0.276), 0.42, 0.3)


class ParaphraseMatcher:
    def __init__(
        self, model: InteractionModel, samples: Samples, types: SlotTypes, embedder: Embedder | None
    ) -> None:
        self._samples = samples
        self._types = types
        self._locale = model.locale
        self._wordings = wordings_of(model.locale)
        is_multilingual = isinstance(embedder, MultilingualEmbedder)
        self._calibration = MULTILINGUAL if is_multilingual else ENGLISH if embedder else LEXICAL
        sensitivity = SENSITIVITIES.get(model.fallback_sensitivity.upper(), 0)
        self._threshold = self._calibration.thresholds[sensitivity]
        intents = [intent for intent in model.intents if intent.samples]
        share = min(max(EXAMPLE_BUDGET // len(intents), FEWEST_EXAMPLES), MOST_EXAMPLES)
        most = share + min(NEW_WORD_BUDGET // len(intents), MOST_EXAMPLES)
        examples = [(i.name, text) for i in intents for text in self._examples(i, share, most)]
        for name in dict.fromkeys([*ALWAYS_UNDERSTOOD, *(i.name for i in model.intents)]):
            examples += [(name, w) for w in _spread(intent_wordings(name, model.locale), WORDINGS)]
        examples += [(FALLBACK_INTENT, text) for text in self._calibration.out_of_scope]
        self._classifier = IntentClassifier(examples, self._wordings, embedder)
        # Nor do its vectors of single words help to find slots.
        for_words = None if is_multilingual else embedder
        self.tagger = SlotTagger(samples, types, self._wordings.function_words, for_words)

    def matches(self, phrase: Phrase, context: DialogContext) -> list[IntentMatch]:
        every = self._classifier.guesses(phrase.written, self._calibration.score_share)
        guesses = [guess for guess in every if self._is_eligible(guess)]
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
        has_samples = guess.intent in self._samples.patterns or guess.intent == FALLBACK_INTENT
        return has_samples or guess.confidence >= self._calibration.built_in_threshold

    def _credit_listed_values(
        self, guesses: list[Guess], phrase: Phrase, context: DialogContext
    ) -> list[Guess]:
        """The classifier has seen only a few of each type's values."""
        slots = self._samples.slots
        topical = self._wordings.topics(phrase.keys)
        types = {slot.type for some in slots.values() for slot in some}
        listed = self._types.listed_terms(types, phrase, context)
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
            choices = spellings.get(reference[1]) or word_list("something", self._locale) or [""]
            return choices[_stable_hash(f"{reference[1]} {reference.string}") % len(choices)]

        for sample in _representative(intent.samples, share, most, self._locale):
            yield Phrase.of(SLOT_REFERENCE.sub(value, sample), self._locale).written
        name = " ".join(_NAME_WORD.findall(intent.name.removeprefix("AMAZON."))).lower()
        if intent.name != FALLBACK_INTENT and (words := name.removesuffix("intent").strip()):
            yield words


def _representative(samples: Sequence[str], share: int, most: int, locale: str) -> list[str]:
    """Chosen by hash, so that adding or removing one sample leaves the choice of the rest alone."""
    drawn = sorted(samples, key=_stable_hash)
    kept = drawn[:share]
    keys_in = partial(keys_of, locale=locale)
    known = {key for sample in kept for key in keys_in(sample)}
    for sample in sorted(drawn[share:], key=lambda sample: -len(set(keys_in(sample)) - known)):
        if len(kept) < most and not known.issuperset(keys := keys_in(sample)):
            kept.append(sample)
            known.update(keys)
    return kept


def _stable_hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _spread(texts: Sequence[str], limit: int) -> list[str]:
    """At most `limit` of the texts, evenly spaced, since neighbours tend to be alike."""
    kept = min(limit, len(texts))
    return [texts[n * len(texts) // kept] for n in range(kept)]
