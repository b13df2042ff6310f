"""The table that tells languages apart, which scripts/train_languages.py writes.

Its first line names the languages. The others are sorted, and each holds a key, a tab, and a
character for each language: how much less likely the key is there than where it is likeliest.
It is under CC BY-SA 4.0, not the project's licence: see word_costs.NOTICE beside it.
"""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache

from skillsleuth.corpora import load

FILE = load.DATA / "word_costs.txt.gz"
ZERO = ord("0")  # the character for a cost of nothing
PIECE = "#"  # begins a key that is part of a word
COMMON = "*"  # before a language: the key of its commonest words, which stand in place of costs
_FROM_CHARACTERS = bytes((byte - ZERO) % 256 for byte in range(256))


@cache
def languages() -> tuple[str, ...]:
    return tuple(_lines()[0].decode().split())


@lru_cache(maxsize=1 << 14)
def costs(key: str) -> bytes:
    """In nats, in the order of `languages`; empty for a key that is not listed."""
    return _entry(key).translate(_FROM_CHARACTERS)


@cache
def common_words(language: str) -> frozenset[str]:
    """Those in Latin letters."""
    return frozenset(_entry(COMMON + language).decode().split())


def _entry(key: str) -> bytes:
    lines, start = _lines(), f"{key}\t".encode()
    line = lines[bisect_left(lines, start, 1, len(lines) - 1)]
    return line[len(start) :] if line.startswith(start) else b""


@cache
def _lines() -> list[bytes]:
    # Searched in place, since a dictionary of them takes several times as long to make.
    return gzip.decompress(FILE.read_bytes()).splitlines()
