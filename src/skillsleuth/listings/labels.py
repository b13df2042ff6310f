"""The store's labels, in any of its languages, under the names that the rules know."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from skillsleuth.corpora.catalogues import store_words

_ASIN = re.compile(r"(?<![0-9A-Z])B0[0-9A-Z]{8}(?![0-9A-Z])")
_LEVELS = re.compile(r"\s*(?:[>›»|]|\s/\s)\s*")
_SCOPE = re.compile(r"\w+:\S+")


@lru_cache(maxsize=4096)
def folded(label: str) -> str:
    """What is left of a label without case, accents, spaces or punctuation."""
    decomposed = unicodedata.normalize("NFKD", label.replace("&", "and").casefold())
    return "".join(filter(str.isalnum, decomposed))


def asin_in(address: str) -> str:
    """The last one, since a slug comes first and may hold anything."""
    return str(next(reversed(_ASIN.findall(address.partition("?")[0])), ""))


def permission_scope(label: str) -> str | None:
    """The manifest's name for a permission, or None for a label that is not known."""
    if _SCOPE.fullmatch(label):
        return label
    key = folded(label)
    return next((scope for start, scope in _permissions() if key.startswith(start)), None)


def english_category(name: str) -> str:
    """The American store's name for a category. One that is not known stays as it is."""
    return _categories().get(folded(name), name)


def category_levels(crumbs: Iterable[str]) -> tuple[str | None, str]:
    """The category and subcategory, from breadcrumbs or from a path such as "Kids > Games"."""
    words = store_words("labels")["words"]
    names = (name for crumb in crumbs for name in _LEVELS.split(crumb.lstrip("‹ ")))
    real = (name for name in names if name and name.lower() not in words["not_a_category"])
    levels = list(dict.fromkeys(map(english_category, real)))
    levels.sort(key=lambda level: level not in words["strict_categories"])
    return next(iter(levels), None), "".join(levels[1:2])


def content_rating(label: str) -> str:
    key = folded(label)
    return "Guidance Suggested" if "guidance" in key else "Mature" if "mature" in key else ""


@cache
def _permissions() -> list[tuple[str, str]]:
    known = store_words("labels")["permissions"]
    starts = [(folded(label), scope) for scope, labels in known.items() for label in labels]
    return sorted(starts, key=lambda start: -len(start[0]))


@cache
def _categories() -> dict[str, str]:
    known = store_words("labels")["categories"]
    return {folded(name): english for english, names in known.items() for name in (english, *names)}
