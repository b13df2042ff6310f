"""Which language a text is in, as far as the rules need to know, and what to call one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from skillsleuth.corpora import load
from skillsleuth.corpora.builtins import language_signs
from skillsleuth.corpora.packs import languages
from skillsleuth.detectors.wording import series
from skillsleuth.language.identify import is_plainly_in as is_plainly_in
from skillsleuth.language.identify import may_be_in as may_be_in
from skillsleuth.language.text import tidy

# What a rule declares in place of a language if no wording bears on it.
ANY_LANGUAGE = "*"
_LATIN_WORD = re.compile(r"([.!?¿¡] ?)?([A-Za-zÀ-ɏ]+(?:'[a-z]+)?)")
_SHORT = 8  # words; in a longer text, two signs may be chance
_FEWEST = 3  # words of a sentence
_FOREIGN_LETTERS = 6


sentence_may_be_in = may_be_in


@lru_cache(maxsize=4096)
def other_language(text: str, language: str, least: int = 0) -> str:
    """Which of Alexa's languages the text is plainly in, if not this one; else empty.

    A quarter of its words are then common there, `least` of them not here, and there is hardly a
    sign of this language. Capitalised words inside a sentence are taken for names.
    """
    own, text = language_signs(language), tidy(text)
    if own.script and own.script.search(text):
        return ""
    found = _LATIN_WORD.findall(f".{text}")
    said = [word.lower() for begins, word in found if begins or word.islower()]
    distinct, letters = set(said), max(_FOREIGN_LETTERS, sum(len(word) for _, word in found))
    enough = least or (2 if len(found) <= _SHORT else 3)
    strange, votes = distinct - own.common, {}
    for other in languages():
        signs = language_signs(other)
        if signs.script:
            if not text.isascii() and len(signs.script.findall(text)) >= letters:
                return other
        elif other != language and (len(found) == 1 or len(strange & signs.common) >= enough):
            shown = strange & signs.common
            # A word spelled out, or "do re mi", is all short words of some language.
            theirs = len(shown) if any(len(word) > 2 for word in shown) else 0
            ours = len((distinct & own.common) - signs.common)
            count = sum(word in signs.common for word in said)
            is_stock = not least and len(found) == 1 and distinct.intersection(signs.stock)
            if is_stock or (theirs >= enough and theirs > 4 * ours and 4 * count >= len(said)):
                votes[other] = count
    return max(votes, key=votes.__getitem__, default="")


def language_of_sentence(text: str, language: str) -> str:
    """As `other_language`, for a sentence that is too short to have several common words.

    It has one telling word, and nothing of this language. A title has capitals, or no stop.
    """
    own, text = language_signs(language), tidy(text)
    found = _LATIN_WORD.findall(f".{text}")
    said = {word.lower() for begins, word in found if begins or word.islower()}
    is_plain = text.isascii() and text.endswith((".", "!", "?")) and len(found) - len(said) <= 2
    if own.mixes or not (is_plain and _FEWEST <= len(said) <= _SHORT):
        return ""
    for other in languages():
        signs = language_signs(other)
        if other != language and said & signs.telling and not said & (own.common - signs.common):
            return other
    return ""


def named(*languages: str) -> str:
    """In prose: "English and German"."""
    known = load.table("catalogues/languages")["languages"]
    names = [known[code]["names"][0].title() if code in known else code for code in languages]
    return series(names)


def not_in(languages: Sequence[str]) -> str:
    """Why a rule that reads these languages has not checked everything."""
    which = "language" if len(languages) == 1 else "languages"
    return f"some text is not in {named(*languages)}, the only {which} that this rule reads in full"
