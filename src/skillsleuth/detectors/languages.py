"""Which language a text is in, as far as the rules need to know, and what to call one."""

from collections.abc import Sequence
from functools import lru_cache

from skillsleuth.corpora import load
from skillsleuth.detectors.wording import series
from skillsleuth.language.english import is_plainly_english, reads_as_english

# What a rule declares in place of a language if no wording bears on it.
ANY_LANGUAGE = "*"
# Where a language has no such test, the locale is taken at its word.
_MAY_BE = {"en": reads_as_english}
_PLAINLY_IS = {"en": is_plainly_english}


def may_be_in(language: str, text: str) -> bool:
    """False only on clear signs of another language."""
    return language not in _MAY_BE or _MAY_BE[language](text)


# Every rule asks about the same sentences.
sentence_may_be_in = lru_cache(maxsize=4096)(may_be_in)


def is_plainly_in(language: str, text: str) -> bool:
    """False for a short text that could be in either of two."""
    return language not in _PLAINLY_IS or _PLAINLY_IS[language](text)


def named(*languages: str) -> str:
    """In prose: "English and German"."""
    known = load.table("catalogues/languages")["languages"]
    names = [known[code]["names"][0].title() if code in known else code for code in languages]
    return series(names)


def not_in(languages: Sequence[str]) -> str:
    """Why a rule that reads these languages has not checked everything."""
    which = "language" if len(languages) == 1 else "languages"
    return f"some text is not in {named(*languages)}, the only {which} that this rule reads in full"
