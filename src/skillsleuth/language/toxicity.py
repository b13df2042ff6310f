"""Swear words and slurs, however they are masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora import packs
from skillsleuth.language.scripts import MARKS

_TOKEN = re.compile(rf"[\w{MARKS}*#@$%!]*[\w{MARKS}*#@$%]")
_MASK = re.compile(r"[*#@$%!_]")
_STRETCHED = re.compile(r"(\w)\1{2,}")
_LOOKALIKES = str.maketrans("013@$!", "oieasi")
_LONGEST_WORD = 24


@dataclass(frozen=True, slots=True)
class BadWord:
    category: str
    span: tuple[int, int]
    is_ambiguous: bool  # it is also a name, an animal or a verb


def bad_words(folded: str, language: str = packs.DEFAULT_LANGUAGE) -> Iterator[BadWord]:
    """The words of the pack's lists in a lower-case sentence."""
    ambiguous = _ambiguous(language)
    for token in _TOKEN.finditer(folded):
        if category := _category(token[0][: _LONGEST_WORD + 1], language):
            yield BadWord(category, token.span(), token[0] in ambiguous)


@cache
def _lexicon(language: str) -> dict[str, str]:
    lists = packs.table(language, "facts").get("swearing", {})
    return {word.rstrip("?"): kind for kind, block in lists.items() for word in block.split()}


@cache
def _ambiguous(language: str) -> frozenset[str]:
    listed = " ".join(packs.table(language, "facts").get("swearing", {}).values()).split()
    return frozenset(word.rstrip("?") for word in listed if word.endswith("?"))


@lru_cache(maxsize=50_000)
def _category(token: str, language: str) -> str | None:
    lexicon = _lexicon(language)
    if not any(map(str.isalpha, token)):
        return None
    for plain in (token.strip("*#_!"), token.translate(_LOOKALIKES)):
        for spelling in (plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)):
            if spelling in lexicon:
                return lexicon[spelling]
    return _unmasked(token, lexicon)


def _unmasked(token: str, lexicon: dict[str, str]) -> str | None:
    """A mask hides letters inside a word, or two or more at its end: one star is a footnote."""
    masks = len(_MASK.findall(token))
    if not token[0].isalpha() or "*" not in token or (masks == 1 and token.endswith("*")):
        return None
    shape = re.compile(".".join(map(re.escape, _MASK.split(token))))
    return next((kind for word, kind in lexicon.items() if shape.fullmatch(word)), None)
