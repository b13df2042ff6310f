"""Which language a text is in."""

from functools import lru_cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.builtins import language_signs
from skillsleuth.language.text import words


@lru_cache(maxsize=4096)
def identify(text: str, expected: str = packs.DEFAULT_LANGUAGE) -> str:
    """The `expected` language, unless the text is clearly in another. It may have no pack."""
    said = words(text)

    def signs_of(language: str) -> int:
        signs = language_signs(language)
        if signs.script:
            return 0 if text.isascii() else len(signs.script.findall(text))
        return sum(word in signs.common for word in said)

    best = max(packs.languages(), key=signs_of)
    return best if signs_of(best) > signs_of(expected) else expected
