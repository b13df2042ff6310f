"""Guessing the intent of a phrasing that no sample has.

This is kernel ridge regression, which trains in one linear solve. Its kernel adds three kinds of
likeness: of sentence vectors, of words and their pieces, and of cues such as "how long".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from skillsleuth.emulator.nlu.phrases import Keys, keys_of
from skillsleuth.emulator.nlu.wordings import Wordings
from skillsleuth.language.embeddings import Embedder, Vectors

RIDGE = 0.6
MEANING_WEIGHT = 0.7
CUE_WEIGHT = 0.15
# A word pair or a piece of a word, beside a whole word.
FRAGMENT_WEIGHT = 0.5
PIECE_LENGTH = 4
# A paraphrase test trains on nearly the same examples many times over.
REMEMBERED = 8192


@dataclass(frozen=True, slots=True)
class Guess:
    """`score` ranks intents against each other; `confidence` says whether any of them fits."""

    intent: str
    score: float
    confidence: float


class IntentClassifier:
    def __init__(
        self, examples: Sequence[tuple[str, str]], wordings: Wordings, embedder: Embedder | None
    ) -> None:
        """Each example is an intent and a text. With no embedder, only the words count."""
        self._wordings = wordings
        self._embedder = embedder
        self._intents = list(dict.fromkeys(intent for intent, _ in examples))
        texts = [text for _, text in examples]
        keys = [keys_of(text, wordings.locale) for text in texts]
        self._words = _WordIndex(keys)
        cues = np.array([_cues(some, wordings) for some in keys])
        # Centred, so that cues choose between intents but never vouch for one.
        self._usual_cues = cues.mean(axis=0)
        self._cues = cues - self._usual_cues
        self._meanings = embedder.embed(texts) if embedder else None

        words = self._words.mutual_cosines()
        meanings = words if self._meanings is None else self._meanings @ self._meanings.T
        self._members = np.array([[i == j for j in self._intents] for i, _ in examples], np.float32)
        kernel = self._kernel(meanings, words, self._cues) + RIDGE * np.eye(len(texts))
        self._weights = np.linalg.solve(kernel, self._members)
        self._centre_lengths = np.sqrt(((meanings @ self._members) * self._members).sum(axis=0))

    def guesses(self, text: str, score_share: float) -> list[Guess]:
        """Confidence is that share of the score; the rest is the cosine to the intent's centre."""
        keys = keys_of(text, self._wordings.locale)
        meanings = words = self._words.cosines(keys)
        if self._embedder and self._meanings is not None:
            meanings = self._meanings @ self._embedder.embed([text])[0]
        cues = _cues(keys, self._wordings) - self._usual_cues
        scores = self._kernel(meanings, words, cues) @ self._weights
        centres = meanings @ self._members / np.maximum(self._centre_lengths, 1e-6)
        confidences = score_share * scores + (1 - score_share) * centres
        return list(map(Guess, self._intents, scores.tolist(), confidences.tolist()))

    def _kernel(self, meanings: Vectors, words: Vectors, cues: Vectors) -> Vectors:
        # Squared, since any two requests' vectors have something in common.
        meaning = words if self._meanings is None else meanings**2
        cue = cues @ self._cues.T
        kernel: Vectors = MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * words + CUE_WEIGHT * cue
        return kernel


@lru_cache(REMEMBERED)
def _cues(keys: Keys, wordings: Wordings) -> Vectors:
    cues = np.array(wordings.cues(keys), dtype=np.float32)
    return cues / math.sqrt(cues.sum())


class _WordIndex:
    """TF-IDF cosines to each example."""

    def __init__(self, examples: Sequence[Keys]) -> None:
        features = [_features(keys) for keys in examples]
        self._rows: dict[str, int] = {}
        rows = [self._rows.setdefault(name, len(self._rows)) for some in features for name in some]
        columns = np.repeat(np.arange(len(examples)), [len(some) for some in features])
        # One row more, of zeros, for the features that no example has.
        frequencies = np.bincount(np.array(rows, dtype=int), minlength=len(self._rows) + 1)
        self._rarities = 1 + np.log((1 + len(examples)) / (1 + frequencies))
        weights = np.array([w for some in features for w in some.values()]) * self._rarities[rows]
        lengths = np.sqrt(np.bincount(columns, weights**2))
        self._weights = np.zeros((len(frequencies), len(examples)), dtype=np.float32)
        self._weights[rows, columns] = weights / lengths[columns]
        self._shared = frequencies > 1

    def cosines(self, keys: Keys) -> Vectors:
        features, unknown = _features(keys), len(self._rows)
        rows = [self._rows.get(name, unknown) for name in features]
        weights = np.array(list(features.values())) * self._rarities[rows]
        cosines: Vectors = weights.astype(np.float32) @ self._weights[rows]
        return cosines / (math.hypot(*weights) or 1)

    def mutual_cosines(self) -> Vectors:
        """Most features belong to one example, and count only towards its cosine with itself."""
        shared = self._weights[self._shared]
        cosines: Vectors = shared.T @ shared
        np.fill_diagonal(cosines, self._weights.any(axis=0))
        return cosines


@lru_cache(REMEMBERED)
def _features(keys: Keys) -> dict[str, float]:
    pieces = [
        f" {key} "[start : start + PIECE_LENGTH]
        for key in keys
        for start in range(len(key) + 3 - PIECE_LENGTH)
    ]
    pairs = [f"{first}+{second}" for first, second in pairwise(keys)]
    return dict.fromkeys(pieces + pairs, FRAGMENT_WEIGHT) | {f"={key}": 1.0 for key in keys}
