"""What the tagger is told of each word: its spelling, its classes, and the classes around it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from skillsleuth.explorer.questions.tokens import classes

Matrix = NDArray[np.float32]
Places = NDArray[np.intp]


@lru_cache(maxsize=1 << 15)
def spellings(key: str, language: str) -> tuple[str, ...]:
    """A word's ends stand in for its part of speech. A blank is a feature that is missing."""
    ends = (f"{key[:3]}-", f"-{key[-2:]}", f"-{key[-3:]}") if len(key) > 3 else ("", "", "")
    return (f"<{language}>", key, *ends)


@dataclass(frozen=True, slots=True)
class Batch:
    """Passages end to end, a row for each word. Sentences and passages are numbered upwards."""

    spellings: Places
    marks: NDArray[np.uint64]
    sentence: Places
    passage: Places

    def sides(self, step: int) -> Places:
        """For each word, the one so many before, itself, and the one so many after.

        One that is outside the passage is the row past the last.
        """
        size = len(self.passage)
        at = np.arange(size)[:, None] + (-step, 0, step)
        inside = (at >= 0) & (at < size) & (self.passage[at % size] == self.passage[:, None])
        return np.where(inside, at, size)


def context(batch: Batch) -> Matrix:
    """For each class: is this word one, how near is one in its sentence, and is one in others?"""
    own = (batch.marks[:, None] & np.array([*classes().values()], dtype=np.uint64)) > 0
    size = len(own)
    at = np.arange(size, dtype=np.int32)[:, None]
    first, end = _bounds(batch.sentence)
    top, bottom = _bounds(batch.passage)
    # Row n holds the last of each class before word n, and the first from word n on.
    edge = np.ones((1, own.shape[1]), dtype=np.int32)
    before = np.maximum.accumulate(np.vstack([-edge, np.where(own, at, -1)]))
    after = np.minimum.accumulate(np.vstack([np.where(own, at, size), size * edge])[::-1])[::-1]
    previous = np.maximum(first[np.maximum(first - 1, 0)], top)
    following = np.minimum(end[np.minimum(end, size - 1)], bottom)
    sentences_left = batch.sentence[bottom - 1] - batch.sentence
    place = (at[:, 0] - first, end - 1 - at[:, 0], bottom - 1 - at[:, 0], sentences_left)
    columns = (
        own,
        (before[:-1] >= first[:, None]) * _nearness(at - before[:-1]),
        (after[1:] < end[:, None]) * _nearness(after[1:] - at),
        before[first] >= previous[:, None],
        after[end] < following[:, None],
        after[end] < bottom[:, None],
        np.column_stack([1 / (1 + distance) for distance in place]),
        np.column_stack([distance == 0 for distance in place]),
    )
    return np.hstack(columns, dtype=np.float32)


def _nearness(distance: NDArray[np.int32]) -> Matrix:
    return np.float32(4) / (distance.astype(np.float32) + 3)


def _bounds(numbers: Places) -> tuple[Places, Places]:
    return np.searchsorted(numbers, numbers), np.searchsorted(numbers, numbers, side="right")
