"""The store's labels, in any of its languages, under the names that the rules know."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from skillsleuth.corpora import load, packs
from skillsleuth.language.scripts import UNSPACED

_ASIN = re.compile(r"(?<![0-9A-Z])B0[0-9A-Z]{8}(?![0-9A-Z])")
_LEVELS = re.compile(r"\s*(?:[>›»|;]|\s/\s)\s*")
_SCOPE = re.compile(r"\w+:\S+", re.ASCII)
_REMARK = re.compile(r"[(:]| [-–] ")
_BETWEEN_WORDS = re.compile(r"[\s'’&・]+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_SHORTEST_OPENING = 5  # bytes; a shorter label, such as "CAP", begins too many other words
_LONGEST = 200  # characters of a label


@lru_cache(maxsize=4096)
def folded(label: str) -> str:
    """What is left of a label without case, accents, spaces or punctuation."""
    decomposed = unicodedata.normalize("NFKD", label.replace("&", "and").casefold())
    return "".join(filter(str.isalnum, decomposed))


def asin_in(address: str) -> str:
    """The last one, since a slug comes first and may hold anything."""
    return str(next(reversed(_ASIN.findall(address.partition("?")[0])), ""))


@lru_cache(maxsize=4096)
def permission_scope(label: str, *, whole: bool = False) -> str | None:
    """The manifest's name for a permission, or None for a label that is not known.

    Its opening words are enough unless it must be `whole`: "Email verified" is then no permission.
    """
    if _SCOPE.fullmatch(label):
        return label
    bare = _bare(_REMARK.split(unicodedata.normalize("NFKC", label[:_LONGEST]))[0])
    if not whole and bare in _bare_permissions():
        return _bare_permissions()[bare]
    key = folded(label)
    endings = load.table("catalogues/labels")["words"]["permission_endings"]
    for start, scope in _permissions():
        may_go_on = not whole and len(start.encode()) >= _SHORTEST_OPENING
        if key.startswith(start) and (may_go_on or key.removeprefix(start) in ("", *endings)):
            return scope
    return None


def english_category(name: str) -> str:
    """The American store's name for a category. One that is not known stays as it is."""
    return _category(name) or name


def category_levels(crumbs: Iterable[str]) -> tuple[str | None, str]:
    """The category and subcategory, from breadcrumbs or from a path such as "Kids > Games"."""
    words = load.table("catalogues/labels")["words"]
    parts = (part for crumb in crumbs for part in _LEVELS.split(crumb.lstrip("‹ ")))
    names = (name for part in parts for name in _listed(part))
    real = (name for name in names if name and name.lower() not in _words("not_a_category"))
    levels = list(dict.fromkeys(map(english_category, real)))
    levels.sort(key=lambda level: level not in words["strict_categories"])
    return next(iter(levels), None), "".join(levels[1:2])


def content_rating(label: str) -> str:
    key = "" if _opening("unrated").match(label) else folded(label)
    if any(folded(word) in key for word in _words("guidance") if key):
        return "Guidance Suggested"
    return "Mature" if any(folded(word) in key for word in _words("mature") if key) else ""


def boilerplate(field: str) -> tuple[str, ...]:
    """The store's own words for a field, in lower case."""
    return packs.gathered("store", "boilerplate", field)


def is_denial(cell: str) -> bool:
    """As "none" and "account linking not required" are."""
    return bool(_opening("denial_openings").match(cell) or _denial_ending().search(cell))


def offers_purchases(price: str) -> bool:
    return bool(price) and any(folded(word) in folded(price) for word in _words("purchases"))


def _listed(name: str) -> list[str]:
    """Two categories in "Games, Kids", but one in "Games, Trivia & Accessories"."""
    parts = [part.strip() for part in re.split("[,/、،]", name)]
    return parts if all(map(_category, parts)) else [name]


def _category(name: str) -> str | None:
    return _categories().get(folded(name)) or _categories().get(_bare(name[:_LONGEST]))


@lru_cache(maxsize=4096)
def _bare(label: str) -> str:
    """Folded, and without the small words in which two wordings of one label differ."""
    small = _words("small")
    words = _BETWEEN_WORDS.split(unicodedata.normalize("NFKC", label).lower())
    bare = "".join(word for word in words if word not in small)
    for word in () if bare.isascii() else filter(_IS_UNSPACED.match, small):
        bare = bare.replace(word, "")
    return folded(bare)


def _words(kind: str) -> tuple[str, ...]:
    return packs.gathered("store", "labels", kind)


@cache
def _opening(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(_words(kind))})(?!\w)", re.IGNORECASE)


@cache
def _denial_ending() -> re.Pattern[str]:
    endings = (w if _IS_UNSPACED.match(w) else f" {w}" for w in _words("denial_endings"))
    return re.compile("|".join(endings), re.IGNORECASE)


def _permission_labels() -> Iterator[tuple[str, str]]:
    for name, scope in load.table("catalogues/labels")["scopes"].items():
        yield from ((label, scope) for label in packs.gathered("store", "permissions", name))


@cache
def _permissions() -> list[tuple[str, str]]:
    starts = [(folded(label), scope) for label, scope in _permission_labels()]
    return sorted(starts, key=lambda start: -len(start[0]))


@cache
def _bare_permissions() -> dict[str, str]:
    return {_bare(label): scope for label, scope in _permission_labels()}


@cache
def _categories() -> dict[str, str]:
    return {
        form(name): english
        for form in (_bare, folded)
        for english in packs.gathered("store", "categories")
        for name in (english, *packs.gathered("store", "categories", english))
    }
