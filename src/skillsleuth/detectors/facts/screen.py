"""A linear model of words, which reads a sentence a hundred times faster than an encoder.

It picks the sentences that are worth the encoder's time, and so errs towards passing them.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np

ROWS = 1 << 17
_TOKEN = re.compile(r"\w+|[^\w\s,.]")


def rows(folded: str) -> list[int]:
    """The weights' rows for a sentence's words, their pieces and their pairs."""
    tokens = _TOKEN.findall(folded)
    found = {_row(f"{first} {second}") for first, second in pairwise(["", *tokens, ""])}
    return list(found.union(*map(_word_rows, tokens)))


@lru_cache(maxsize=1 << 15)
def _word_rows(word: str) -> tuple[int, ...]:
    marked = f"<{word[:30]}>"
    return word_row(word), *(_row(marked[at : at + 4]) for at in range(len(marked) - 3))


def word_row(word: str) -> int:
    return _row(f"={word}")


def _row(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % ROWS


class Screen:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as stream, np.load(stream) as arrays:
            self._labels: list[str] = arrays["labels"].tolist()
            self._weights = np.ascontiguousarray(arrays["weights"])
            self._least = {False: arrays["speech"], True: arrays["description"]}

    def labels(self, folded: str, *, description: bool) -> set[str]:
        """Those that the sentence may have. Speech that may have one may have any."""
        found = rows(folded)
        scores = self._weights.take(found, axis=0).sum(axis=0) / len(found) ** 0.5
        passing = (scores >= self._least[description]).nonzero()[0]
        if len(passing) and not description:
            return set(self._labels)
        return {self._labels[at] for at in passing}


load_screen = cache(Screen)
