"""Bigram models small enough to count from a few samples, that still rate words they lack."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise

from skillsleuth.emulator.nlu.phrases import Keys
from skillsleuth.language.embeddings import Embedder, Vectors

EDGE = "<edge>"
# Chances before any count.
NEW_WORD = 1e-4
ENDING = 0.2
# Above 1, this trusts a few samples' word order less than Witten-Bell smoothing does.
SMOOTHING = 2
# A word is rated by its cosine to the nearest of a model's commonest words: a usual cosine leaves
# its chance alone, and each 0.1 more, up to the cap, makes it six times as likely.
WORDS_EMBEDDED = 32
USUAL_COSINE = 0.4
CAPPED_COSINE = 0.7
LIKENESS_WEIGHT = 18
_DIGIT = re.compile(r"\d")


class WordModel:
    def __init__(
        self,
        sequences: Sequence[Keys],
        function_words: Mapping[str, float],
        embedder: Embedder | None,
    ) -> None:
        """`function_words` have a chance of their own, since their vectors say little."""
        self.size = len(sequences)
        self._function_words = function_words
        self._embedder = embedder
        self._words = Counter(word for sequence in sequences for word in sequence)
        self._counts: Counter[str] = Counter()
        self._following: dict[str, Counter[str]] = defaultdict(Counter)
        for sequence in sequences:
            for previous, word in pairwise([EDGE, *map(_shape, sequence), EDGE]):
                self._following[previous][word] += 1
                self._counts[word] += 1
        self._totals = {previous: some.total() for previous, some in self._following.items()}
        self._chance_alone = cache(self._unigram_chance)

    def chance(self, previous: str, word: str) -> float:
        previous, alone = _shape(previous), self._chance_alone(word)
        if previous not in self._totals:
            return alone
        counts = self._following[previous]
        unseen = SMOOTHING * len(counts)
        seen = counts[_shape(word)]
        return (seen + unseen * alone) / (self._totals[previous] + unseen)

    def chance_of_all(self, words: Keys) -> float:
        return math.prod(self.chance(*pair) for pair in pairwise([EDGE, *words, EDGE]))

    def _unigram_chance(self, word: str) -> float:
        seen, unseen = self._counts[_shape(word)], len(self._counts) or 1
        return (seen + unseen * self._prior(word)) / (self._counts.total() + unseen)

    def _prior(self, word: str) -> float:
        if word == EDGE:
            return ENDING
        if word in self._function_words:
            return self._function_words[word]
        embedder = self._embedder
        if embedder is None or not word.isalnum() or not self._commonest:
            return NEW_WORD
        cosines: Vectors = embedder.embed(self._commonest) @ embedder.embed([word])[0]
        nearest = sorted(cosines.tolist())[-2:]
        likeness = min(sum(nearest) / len(nearest), CAPPED_COSINE)
        return NEW_WORD * math.exp(LIKENESS_WEIGHT * (likeness - USUAL_COSINE))

    @cached_property
    def _commonest(self) -> list[str]:
        words = (word for word, _ in self._words.most_common() if word.isalnum())
        return [word for word in words if word not in self._function_words][:WORDS_EMBEDDED]


def _shape(word: str) -> str:
    """One number tells as much as another of its length."""
    return _DIGIT.sub("0", word) if word[0].isdecimal() else word
