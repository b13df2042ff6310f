"""How near some words are to an intent's samples. No resolver has a say in it."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from rapidfuzz import fuzz, process

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.paraphrase_test import threshold
from skillsleuth.language.embeddings import Embedder, Vectors
from skillsleuth.language.text import spoken_form, words
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.paraphrase_test import Overlap, Trial, TrialResult
from skillsleuth.model.phrasing import filled
from skillsleuth.phrasing.samples import carrier_words, sample_key, slot_values

# Embedding is the cost, so only the samples that share most words with the text are compared.
SHORTLIST = 24
PAIRS_COMPARED = 3
# Samples that share less of their spelling are taken not to overlap.
LEAST_SHARED = 0.7
_UNCLEAR = (TrialResult.AMBIGUOUS, TrialResult.SET_ASIDE)


class Likeness:
    """The cosine of sentence vectors, or of words where there is no embedder."""

    def __init__(self, model: InteractionModel, embedder: Embedder | None) -> None:
        self._model = model
        self._embedder = embedder
        self._samples = cache(self._spoken_samples)

    def nearest(self, text: str, intent: str) -> list[tuple[str, float]]:
        """Some of the intent's samples, or of a built-in one's wordings, the nearest first."""
        spoken, text = self._samples(intent), spoken_form(text)
        short = sorted(spoken, key=lambda sample: -_shared(text, spoken[sample]))[:SHORTLIST]
        cosines = self._cosines(text, [spoken[sample] for sample in short])
        return sorted(zip(short, cosines, strict=True), key=lambda pair: -pair[1])

    def is_fair_reading(self, text: str, meant: str, reached: str) -> bool:
        """Whether a listener could take the words for the intent that they reached."""
        theirs, ours = (
            max((cosine for _, cosine in self.nearest(text, intent)), default=0.0)
            for intent in (reached, meant)
        )
        return theirs >= max(threshold("ambiguous_likeness"), ours - threshold("ambiguous_margin"))

    def overlaps(self, trials: Sequence[Trial]) -> tuple[Overlap, ...]:
        """Pairs with paraphrases that could mean either, or with nearly the same sample."""
        strays: dict[frozenset[str], list[Trial]] = {}
        for trial in trials:
            if trial.reached and trial.reached != trial.probe.intent:
                strays.setdefault(frozenset((trial.reached, trial.probe.intent)), []).append(trial)
        custom = [intent.name for intent in self._model.intents if intent.samples]
        pairs = {frozenset(pair) for pair in combinations(custom, 2)} | strays.keys()
        found = []
        for first, second in sorted(sorted(pair) for pair in pairs if len(pair) == 2):
            between = strays.get(frozenset((first, second)), [])
            is_unclear = any(trial.result in _UNCLEAR for trial in between)
            if closest := self._closest(first, second, 0.0 if is_unclear else LEAST_SHARED):
                likeness, samples = closest
                if is_unclear or likeness >= threshold("overlap_likeness"):
                    found.append(Overlap((first, second), samples, likeness, len(between)))
        return tuple(sorted(found, key=lambda overlap: (-overlap.strays, -overlap.likeness)))

    def _closest(
        self, first: str, second: str, least_shared: float
    ) -> tuple[float, tuple[str, str]] | None:
        ours, theirs = (
            [s for s in self._samples(name) if carrier_words(s)] for name in (first, second)
        )
        if not ours or not theirs:
            return None
        keys = [[sample_key(sample) for sample in some] for some in (ours, theirs)]
        shared = process.cdist(*keys, scorer=fuzz.token_sort_ratio, dtype=np.uint8).ravel()
        compared = []
        for place in np.argsort(100 - shared, kind="stable")[:PAIRS_COMPARED].tolist():
            if shared[place] >= 100 * least_shared:
                one, other = ours[place // len(theirs)], theirs[place % len(theirs)]
                texts = self._samples(first)[one], self._samples(second)[other]
                compared.append((round(self._cosines(texts[0], texts[1:])[0], 2), (one, other)))
        return max(compared, default=None)

    def _spoken_samples(self, name: str) -> dict[str, str]:
        """Each of an intent's samples, with its spoken form."""
        intent = self._model.intent(name)
        values = slot_values(self._model, intent) if intent else {}
        own = intent.samples if intent else ()
        samples = (*own, *intent_wordings(name, self._model.locale))
        return {sample: spoken_form(filled(sample, values)) for sample in samples}

    def _cosines(self, text: str, others: Sequence[str]) -> list[float]:
        if self._embedder is None:
            return [_shared(text, other) for other in others]
        vectors: Vectors = self._embedder.embed([text, *others])
        return [min(float(cosine), 1.0) for cosine in vectors[1:] @ vectors[0]]


def _shared(first: str, second: str) -> float:
    ours, theirs = set(words(first)), set(words(second))
    return len(ours & theirs) / float((len(ours) * len(theirs)) ** 0.5 or 1)
