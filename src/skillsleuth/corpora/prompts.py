"""The wordings by which a sentence prompts, greets or gives up, in each of Alexa's languages."""

import re
from functools import cache, lru_cache

from skillsleuth.corpora import packs

EVERY_LANGUAGE = "*"
# Arabic is written with or without its vowel marks, and with several forms of alef.
_BARE = str.maketrans(
    dict.fromkeys("أإآ", "\u0627") | dict.fromkeys(map(chr, (0x640, *range(0x64B, 0x653))))
)


def cue_in(name: str, sentence: str, language: str = EVERY_LANGUAGE) -> re.Match[str] | None:
    return cue(name, language).search(bare(sentence))


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    return text if text.isascii() else text.translate(_BARE)


@cache
def cue(name: str, language: str) -> re.Pattern[str]:
    """With the English ones, since an untranslated prompt is still a prompt."""
    is_every = language == EVERY_LANGUAGE
    languages = packs.languages("prompts") if is_every else {language, packs.DEFAULT_LANGUAGE}
    tables = (packs.table(each, "prompts") for each in sorted(languages))
    listed = [pattern for table in tables for pattern in table.get(name, ())]
    return re.compile("|".join(listed) or "(?!)", re.IGNORECASE)
