"""Which locale a listing is in: from what it declares, from its store, or from its words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.identify import CLEAR, is_plainly_in, other_language
from skillsleuth.listings.store.labels import folded
from skillsleuth.model.skill import DEFAULT_LOCALE

_HOST = re.compile(r"(?:https?://)?(?:www\.|smile\.)?([^/]*)")
_WORD = re.compile(r"[^\W\d_]+(?:'s)?")
_TAG = re.compile(r"([^-_ (]+)(?:[-_ (]+([a-z]{2})\b)?")
_ENOUGH_TEXT = 400  # characters


def alexa_locales() -> Iterator[str]:
    """The default language's first, so that a search for one of those reads no other pack."""
    for language in dict.fromkeys([DEFAULT_LANGUAGE, *packs.languages("store")]):
        yield from packs.table(language, "store")["locales"]


def store_locales(place: str) -> Sequence[str]:
    """The locales of the store at an address or in a country, such as MX. The usual one first."""
    host = match[1] if (match := _HOST.match(place.lower())) else ""
    region = "-GB" if host == "uk" else f"-{host.upper()}"
    stores = _stores()
    return stores.get(host) or next((s for s in stores.values() if s[0].endswith(region)), ())


@lru_cache(maxsize=256)
def declared_locale(label: str) -> str:
    """A locale for "en_gb" or "English (GB)", a language for "Spanish", and else nothing."""
    match = _TAG.match(label.lower())
    language = _by_name().get(folded(match[1])) if match else None
    if match and match[2] and (language or len(match[1]) == 2):
        return f"{language or match[1]}-{match[2].upper().replace('UK', 'GB')}"
    return language or ""


def language_of(examples: Sequence[str], description: str) -> str:
    """Empty without a clear sign of a language that has a pack. Example phrases count most: a
    description may teach a language, or have been left untranslated."""
    for phrase in examples:
        words = _WORD.findall(phrase.lower())
        if words[:1] == ["alexa"] and (language := _by_launch_word().get("".join(words[1:2]))):
            return language
    text = ". ".join([*examples, description[:_ENOUGH_TEXT]])
    if other := other_language(text, DEFAULT_LANGUAGE):
        return other if other in packs.languages() else ""
    return DEFAULT_LANGUAGE if is_plainly_in(DEFAULT_LANGUAGE, text, CLEAR) else ""


def choose_locale(language: str, offered: Sequence[str], usual: str = DEFAULT_LOCALE) -> str:
    """The store's locale for the language. With no store, the `usual` one if it fits."""
    candidates = offered or (usual, *packs.table(language, "store").get("locales", ()))
    return next((c for c in candidates if c.startswith(f"{language}-")), candidates[0])


@cache
def _stores() -> dict[str, list[str]]:
    stores: dict[str, list[str]] = {}
    for locale in alexa_locales():
        stores.setdefault(packs.table(locale, "store")["locales"][locale], []).append(locale)
    return stores


@cache
def _by_name() -> dict[str, str]:
    return {
        folded(name): language
        for language in packs.languages("store")
        for name in (language, *packs.table(language, "store")["names"])
    }


@cache
def _by_launch_word() -> dict[str, str]:
    return {
        word: language
        for language in packs.languages("store")
        for word in packs.table(language, "store")["examples"]["launch"]
    }
