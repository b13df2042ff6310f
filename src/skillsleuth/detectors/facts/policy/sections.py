"""The languages of a policy. One page often holds several versions, and each is read."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.policy_phrases import TOPIC
from skillsleuth.language.identify import identify, may_be_in

# Less than both of these is a stray line, such as an address, and no version of the policy.
VERSION_BYTES = 200
VERSION_SHARE = 0.2

_AFTER_SENTENCE = re.compile(r"(?<=[\n。।])|(?<=[.!?؟] )")


@lru_cache(maxsize=2)
def sections(text: str) -> Mapping[str, str]:
    """The text in each language, which may have no pack."""
    main = language = identify(text)
    found: dict[str, list[str]] = {}
    for piece in _AFTER_SENTENCE.split(text):
        likeliest = identify(piece, language)
        # Coming back to the main language takes less proof than leaving it.
        if likeliest != language and (likeliest == main or not may_be_in(language, piece)):
            language = likeliest
            found.setdefault(language, []).append("\n")
        found.setdefault(language, []).append(piece)
    return {language: "".join(pieces) for language, pieces in found.items()}


def readable_sections(text: str) -> dict[str, str]:
    return {each: part for each, part in sections(text).items() if each in packs.languages(TOPIC)}


def has_version_in(language: str, text: str) -> bool:
    least = min(VERSION_BYTES, VERSION_SHARE * _size(text))
    return may_be_in(language, text) or _size(sections(text).get(language, "")) >= least


def is_readable(text: str, languages: Collection[str]) -> bool:
    """False where these languages make only a footer to a policy in some other."""
    sizes = {language: _size(part) for language, part in sections(text).items()}
    return 2 * sum(sizes.get(language, 0) for language in languages) >= max(sizes.values())


def _size(text: str) -> int:
    """In bytes, since a character of Japanese says about as much as three Latin ones."""
    return len(text.encode(errors="replace"))
