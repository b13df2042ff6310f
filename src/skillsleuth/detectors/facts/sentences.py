"""A text as the sentences in which facts are looked for, each with its language."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from skillsleuth.corpora.facts import fold
from skillsleuth.language.identify import other_language
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.language.text import sentences

# Text without full stops is cut up: a model reads only so much at a time.
LONGEST_SENTENCE = 300
LONGEST_UNSPACED = 120
# A scraper that drops line breaks leaves the next line glued to a quoted phrase.
_LINE_BREAK = re.compile(r'\\n|<br ?/?>|(?<=[\w.?!]["”])(?=["“]?[A-Z][a-z])')
_ADDRESS_ENDING = re.compile(r"(?:com|org)(?![\w'-])")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    folded: str
    language: str


@lru_cache(maxsize=64)  # rules ask about one listing several times
def split(text: str, language: str, *, description: bool) -> tuple[Sentence, ...]:
    """`language` is the one expected. A sentence that could be in either takes its text's."""
    # A listing's lines are headings and bullets; a line break in speech is only source layout.
    blocks = _LINE_BREAK.sub("\n", text).splitlines() if description else [text]
    main = other_language(text, language) or language
    return tuple(
        Sentence(piece, fold(piece), other_language(piece, main) or main)
        for block in blocks
        for whole in _rejoin_addresses(sentences(block))
        for piece in _pieces(whole)
    )


def _pieces(sentence: str) -> list[str]:
    """The pieces overlap by a third, so that a clause that one cuts is whole in another."""
    is_unspaced = not sentence.isascii() and re.search(f"[{UNSPACED}]", sentence)
    longest = LONGEST_UNSPACED if is_unspaced else LONGEST_SENTENCE
    if len(sentence) <= longest:
        return [sentence]
    thirds = textwrap.wrap(sentence, longest // 3, drop_whitespace=False)
    return ["".join(thirds[at : at + 3]).strip() for at in range(0, len(thirds) - 1, 2)]


def _rejoin_addresses(parts: Iterable[str]) -> list[str]:
    """Undoes the sentence breaks in "www . example . com", spaced to be read slowly."""
    joined: list[str] = []
    for part in parts:
        if joined and (joined[-1].endswith(("www .", "www.")) or _ADDRESS_ENDING.match(part)):
            joined[-1] += f" {part}"
        else:
            joined.append(part)
    return joined
