"""When a text is so plainly in another language that a rule may say so, and what to call one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.word_costs import common_words
from skillsleuth.detectors.facts.finder import NO_PACK
from skillsleuth.detectors.wording import MAX_NAMED, series
from skillsleuth.language.identify import identify
from skillsleuth.language.scripts import LATIN, MARKS
from skillsleuth.language.text import tidy

# What a plug-in declares in place of a language if no wording bears on it.
ANY_LANGUAGE = "*"
_LATIN_WORD = re.compile(rf"([.!?¿¡] ?)?([{LATIN}]+(?:'[a-z]+)?)")
_OTHER_LETTER = re.compile(rf"[^\W\d_{LATIN}]|[{MARKS}]")
_SHORT = 8  # words; in a longer text, two signs may be chance
_FEWEST = 3  # words of a sentence
_FOREIGN_LETTERS = 6


def mixes(language: str) -> bool:
    """Whether its speakers mix in English."""
    return bool(packs.table(language, "text").get("signs", {}).get("mixes"))


def has_own_script(language: str, text: str) -> bool:
    """Whether some of the text is in the language's script, where that is not the Latin one."""
    script = packs.table(language, "text").get("signs", {}).get("script")
    return bool(script and re.search(script, text))


@lru_cache(maxsize=4096)
def other_language(text: str, language: str, least: int = 0) -> str:
    """Which of Alexa's languages the text is plainly in, if not this one; else empty.

    It is likelier there. A quarter of its words are also common there, `least` of them not here,
    and there is hardly a sign of this language. Capitalised words inside a sentence are names.
    """
    text = tidy(text)
    if has_own_script(language, text):
        return ""
    found = _LATIN_WORD.findall(f".{text}")
    said = [word.lower() for begins, word in found if begins or word.islower()]
    if len(found) == 1 and not least and (stock := _signed("stock", set(said), language)):
        return stock
    other = identify(text, language)
    if other == language or other not in packs.languages():
        return ""
    letters = max(_FOREIGN_LETTERS, sum(len(word) for _, word in found))
    if has_own_script(other, text) and len(_OTHER_LETTER.findall(text)) >= letters:
        return other
    own, theirs = common_words(language), common_words(other)
    shown, ours = set(said) & theirs - own, set(said) & own - theirs
    is_enough = len(shown) >= (least or (2 if len(found) <= _SHORT else 3))
    is_most = len(shown) > 4 * len(ours) and 4 * sum(w in theirs for w in said) >= len(said)
    # A word spelled out, or "do re mi", is all short words of some language.
    return other if is_enough and is_most and any(len(word) > 2 for word in shown) else ""


def language_of_sentence(text: str, language: str) -> str:
    """As `other_language`, for a sentence that is too short to have several common words.

    It has one telling word, and nothing of this language. A title has capitals, or no stop.
    """
    text = tidy(text)
    found = _LATIN_WORD.findall(f".{text}")
    said = {word.lower() for begins, word in found if begins or word.islower()}
    is_plain = text.isascii() and text.endswith((".", "!", "?")) and len(found) - len(said) <= 2
    if mixes(language) or not (is_plain and _FEWEST <= len(said) <= _SHORT):
        return ""
    other = _signed("telling", said, language)
    return other if other and not said & common_words(language) - common_words(other) else ""


def _signed(sign: str, said: set[str], language: str) -> str:
    """The language of untranslated text, if one of these words is that sign of it."""
    other = packs.DEFAULT_LANGUAGE
    listed = packs.table(other, "text")["signs"][sign].split()
    return other if other != language and not said.isdisjoint(listed) else ""


def named(*languages: str) -> str:
    """In prose: "English and German"."""
    return series([packs.table(code, "store").get("names", [code])[0] for code in languages])


def not_in(languages: Sequence[str]) -> str:
    """Why a rule that reads these languages has not checked everything."""
    if len(languages) > MAX_NAMED:
        return NO_PACK
    which = "language" if len(languages) == 1 else "languages"
    return f"some text is not in {named(*languages)}, the only {which} that this rule reads in full"
