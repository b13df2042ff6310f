"""A small convolutional network that finds the replies in a passage, and tells its type.

One serves every language, since most of what it sees is the classes of words. numpy runs it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skillsleuth.explorer.questions.features import Batch, Matrix, Places, context, spellings
from skillsleuth.explorer.questions.tokens import Passage
from skillsleuth.explorer.questions.understanding import QuestionType

# How far to either side each layer looks.
STEPS = (1, 2, 4, 8, 1)
TYPES = tuple(QuestionType)


Weights = dict[str, Matrix]


@dataclass(frozen=True, slots=True)
class Tags:
    """For each word, the chance that a reply starts at it, ends at it if begun, and holds it.

    `types` are all of them, the likeliest first.
    """

    starts: Sequence[float]
    ends: Sequence[float]
    inside: Sequence[float]
    types: Sequence[QuestionType]
    takes_yes: bool


@dataclass(frozen=True, slots=True)
class Tagger:
    """The mean of several `networks`, since each has errors of its own.

    `vocabulary` gives each spelling's row in their weights. Row 0, for all others, is zero.
    """

    vocabulary: Mapping[str, int]
    networks: Sequence[Weights] = ()

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        with np.load(path) as saved:
            arrays = dict(saved)
        names = arrays.pop("vocabulary").tobytes().decode().split("\n")
        each = zip(*(array.astype(np.float32) for array in arrays.values()), strict=True)
        networks = [dict(zip(arrays, layers, strict=True)) for layers in each]
        return cls({name: row for row, name in enumerate(names)}, networks)

    def save(self, path: Path) -> None:
        arrays = {
            name: np.array([weights[name] for weights in self.networks], dtype=np.float16)
            for name in self.networks[0]
        }
        names = np.frombuffer("\n".join(self.vocabulary).encode(), dtype=np.uint8)
        np.savez(path, allow_pickle=False, vocabulary=names, **arrays)

    def batch(self, passage: Passage) -> Batch:
        words = [(n, s, token) for n, s in enumerate(passage.sentences) for token in s.tokens]
        named = (spellings(token.key, sentence.language) for _, sentence, token in words)
        return Batch(
            np.array([[self.vocabulary.get(name, 0) for name in names] for names in named]),
            np.array([token.marks for *_, token in words], dtype=np.uint64),
            np.array([number for number, *_ in words]),
            np.zeros(len(words), dtype=np.intp),
        )

    def tag(self, passage: Passage) -> Tags:
        batch = self.batch(passage)
        around, sides = context(batch), [batch.sides(step) for step in STEPS]
        tags, verdicts = [], []
        for weights in self.networks:
            states = weights["spellings"][batch.spellings].sum(axis=1)
            states += layer(weights, "context", around)
            for depth, neighbours in enumerate(sides):
                states += np.maximum(layer(weights, f"step {depth}", window(states, neighbours)), 0)
            tags.append(layer(weights, "tags", states))
            pooled = np.maximum(layer(weights, "pool", states).max(axis=0), 0)
            verdicts.append(layer(weights, "type", pooled))
        starts, ends, inside = sigmoid(np.mean(tags, axis=0)).T.tolist()
        *scores, yes = np.mean(verdicts, axis=0).tolist()
        types = sorted(TYPES, key=lambda kind: -scores[TYPES.index(kind)])
        return Tags(starts, ends, inside, types, yes > 0)


def layer(weights: Weights, name: str, values: Matrix) -> Matrix:
    return values @ weights[name] + weights[f"{name} bias"]


def window(states: Matrix, sides: Places) -> Matrix:
    """Each word's state between those of its neighbours."""
    padded = np.concatenate([states, np.zeros_like(states[:1])])
    return padded[sides].reshape(len(states), -1)


def sigmoid(logits: Matrix) -> Matrix:
    squashed: Matrix = (1 + np.tanh(logits / 2)) / 2
    return squashed
