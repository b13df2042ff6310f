"""A text's words, those inside identifiers included, and how ordinary each is."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from skillsleuth.corpora import load, packs
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language import scripts
from skillsleuth.language.identify import identify
from skillsleuth.language.lemma_table import lemma_rows

NAMES_FILE = "catalogues/names"
# In these, a word that the dictionary lacks is a proper noun.
DICTIONARY_LANGUAGES = (DEFAULT_LANGUAGE,)

# Frequencies are on the Zipf scale: 3 is once in a million words, and 6 once in a thousand.
ORDINARY, FAMILIAR, COMMON, FUNCTION_WORD = 3.0, 4.4, 4.7, 6.4
_UNLISTED = 3.8  # from here on, a word that the dictionary lacks may be ordinary all the same
_NATIVE_MARGIN = 0.5  # a brand is about as frequent in English as in any other language

# Nothing shows where a name ends in Hangul either, since its particles are joined on.
UNSPACED = f"{scripts.UNSPACED}\uac00-\ud7a3"
_MARKS = f"{scripts.MARKS}{scripts.OPTIONAL_MARKS}\u00ad\u200b\u2060"
_TOKEN = re.compile(
    r"(?P<escape>%[0-7][0-9A-Fa-f]|&#?\w{2,6};|\\[nrt](?![a-z]))"
    rf"|[{UNSPACED}]|\d+|(?:[^\W\d_{UNSPACED}]+|[{_MARKS}])+"
)
_ACCENT = re.compile(f"[\u0300-\u036f{scripts.OPTIONAL_MARKS}\u00ad\u200b\u2060]")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


class Token(NamedTuple):
    start: int
    end: int
    key: str


def tokens(text: str) -> list[Token]:
    """StoryTime2 is three. In a script without spaces, each character is one."""
    found = []
    for match in _TOKEN.finditer(text):
        word, (start, end) = match[0], match.span()
        if match["escape"]:
            continue
        cuts = [] if word.islower() or word.istitle() or word.isupper() else _humps(word)
        for cut in (*(start + cut for cut in cuts), end):
            if key := folded(text[start:cut]):
                found.append(Token(start, cut, key))
            start = cut
    return found


def _humps(word: str) -> list[int]:
    return [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (word[at - 1].islower() or word[at + 1 : at + 2].islower())
    ]


def folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word[:200])).casefold()


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.match(text))


@lru_cache(maxsize=1 << 16)
def commonness(word: str, language: str) -> float:
    """Its frequency as an ordinary word of English or of the language; 0 if it is none."""
    if word.isdecimal():
        return COMMON if len(word) < 6 else 0
    word = word.casefold()
    if is_unspaced(word):
        return _frequency(word, identify(word, language))
    english, native = _frequency(word, DEFAULT_LANGUAGE), _frequency(word, language)
    if is_english(word) or english >= _UNLISTED:
        return max(english, native, ORDINARY)
    return native if native >= english + _NATIVE_MARGIN else 0


def is_english(word: str) -> bool:
    """By the dictionary, which unlike the frequencies holds no John and no London."""
    return word in _dictionary()


def word_set(*keys: str) -> frozenset[str]:
    return load.words(NAMES_FILE, *keys)


def cue_words(kind: str) -> tuple[str, ...]:
    """Of every language, since a listing need not be in that of its locale."""
    return packs.gathered("text", "masking", kind)


def any_of(kind: str) -> str:
    return f"(?:{'|'.join(sorted(cue_words(kind), key=lambda word: (-len(word), word)))})"


def masking_entry(key: str, language: str) -> Any:
    return packs.table(language, "text").get("masking", {}).get(key, "")


def _frequency(word: str, language: str) -> float:
    share = _frequencies(language).get(word)
    return round(math.log10(share) + 9, 1) if share else 0


@cache
def _frequencies(language: str) -> Mapping[str, float]:
    from wordfreq import available_languages, get_frequency_dict

    is_known = language in available_languages("small")
    return get_frequency_dict(language, "small") if is_known else {}


@cache
def _dictionary() -> frozenset[str]:
    return word_set("ordinary") | {word for word, *_ in lemma_rows() if word[0].islower()}
