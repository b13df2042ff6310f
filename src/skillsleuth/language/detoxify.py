"""Detoxify's `original` model, a BERT that scores six kinds of toxicity, run without PyTorch."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from skillsleuth.language.encoder import Encoder, Vectors
from skillsleuth.net.models import HubModel, ModelCache

DETOXIFY = HubModel("unitary/toxic-bert", ("config.json", "vocab.txt", "model.safetensors"))
THRESHOLD = 0.9  # the paper's, for Perspective
REMEMBERED_SENTENCES = 10_000
# The graver labels come first: a threat is usually an insult too.
_CATEGORIES = {
    "identity_hate": "hate",
    "threat": "threat",
    "insult": "insult",
    "obscene": "profanity",
}

Scores = dict[str, float]


class Detoxify:
    """It reads English only."""

    def __init__(self, models: ModelCache) -> None:
        self._encoder = Encoder(models, DETOXIFY)
        self._labels, self._head = models.load(
            DETOXIFY.repository, lambda thorough: models.fetch(DETOXIFY, thorough=thorough), _read
        )
        self.scores = lru_cache(REMEMBERED_SENTENCES)(self._scores)

    def _scores(self, sentence: str) -> Scores:
        (states,) = self._encoder.encode([sentence])
        pooling, pooling_bias, weights, bias = self._head
        odds = weights @ np.tanh(pooling @ states[0] + pooling_bias) + bias
        return dict(zip(self._labels, (1 / (1 + np.exp(-odds))).tolist(), strict=True))


def category(scores: Scores) -> str | None:
    """The gravest likely kind of toxicity, if any score reaches the threshold."""
    if max(scores.values()) < THRESHOLD:
        return None
    return next((kind for label, kind in _CATEGORIES.items() if scores[label] >= 0.5), "insult")


def _read(folder: Path) -> tuple[list[str], Sequence[Vectors]]:
    """The labels, and the two layers that follow the encoder."""
    from safetensors import safe_open

    labels = json.loads((folder / "config.json").read_bytes())["label2id"]
    layers = ("bert.pooler.dense", "classifier")
    with safe_open(folder / "model.safetensors", "np") as file:
        head = [file.get_tensor(f"{name}.{part}") for name in layers for part in ("weight", "bias")]
    return sorted(labels, key=labels.get), head
