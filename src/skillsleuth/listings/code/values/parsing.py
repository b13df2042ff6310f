"""A source file as terms, made once for all who read it. None of them may change a term."""

from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached

from skillsleuth.listings.code import python_trees
from skillsleuth.listings.code.values.from_python import python_terms
from skillsleuth.listings.code.values.from_script import script_terms
from skillsleuth.listings.code.values.terms import Term
from skillsleuth.model import limits

# Terms take about a hundred times the memory of their text.
_KEPT: LRUCache[object, tuple[Term | None, int]] = LRUCache(
    limits.MAX_SOURCE_BYTES // 4, getsizeof=lambda made: made[1]
)


def terms_of(path: Path, text: str) -> Term | None:
    """None if it cannot be parsed, or is nested too deeply."""
    return _made(path, text)[0]


@cached(_KEPT, lock=Lock())
def _made(path: Path, text: str) -> tuple[Term | None, int]:
    try:
        if path.suffix != ".py":
            return script_terms(text), len(text) + 1
        module = python_trees.parse_source(text)
        return python_terms(module) if module else None, len(text) + 1
    except (ValueError, RecursionError, MemoryError):
        return None, len(text) + 1
