"""The table that tells languages apart, which scripts/train_languages.py writes.

Its first line names the languages. The others are sorted, and each holds a key, a tab, and a
character for each language: how much less likely the key is there than where it is likeliest.
"""

import gzip
from bisect import bisect_left
from functools import cache

from skillsleuth.corpora import load

FILE = load.DATA / "word_costs.txt.gz"
ZERO = ord("0")  # the character for a cost of nothing
PIECE = "#"  # begins a key that is part of a word
_FROM_CHARACTERS = bytes((byte - ZERO) % 256 for byte in range(256))


@cache
def languages() -> tuple[str, ...]:
    return tuple(_lines()[0].decode().split())


def costs(key: str) -> bytes:
    """In nats, in the order of `languages`; empty for a key that is not listed."""
    lines, start = _lines(), f"{key}\t".encode()
    line = lines[bisect_left(lines, start, 1, len(lines) - 1)]
    return line[len(start) :].translate(_FROM_CHARACTERS) if line.startswith(start) else b""


@cache
def _lines() -> list[bytes]:
    # Searched in place, since a dictionary of them takes several times as long to make.
    return gzip.decompress(FILE.read_bytes()).splitlines()
