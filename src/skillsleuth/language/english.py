"""Whether the detectors can read a text."""

from skillsleuth.corpora import load
from skillsleuth.language.text import words

# Fewer signs than this could be a name, a title or a phrase that is being taught.
MIN_FOREIGN_WORDS = 2
MIN_FOREIGN_LETTERS = 6
_LAST_LATIN = "\u024f"


def reads_as_english(text: str) -> bool:
    """False only on clear signs of another language: short or ambiguous text passes."""
    tokens = words(text)
    if not text.isascii():
        letters = [letter for token in tokens for letter in token if letter.isalpha()]
        other_script = sum(letter > _LAST_LATIN for letter in letters)
        if other_script >= MIN_FOREIGN_LETTERS and 2 * other_script > len(letters):
            return False
    foreign = _count(tokens, "foreign")
    return foreign < MIN_FOREIGN_WORDS or foreign <= _count(tokens, "english")


def is_plainly_english(text: str) -> bool:
    """True only on signs of English: short or ambiguous text fails."""
    tokens = words(text)
    return _count(tokens, "english") > _count(tokens, "foreign") and reads_as_english(text)


def _count(tokens: list[str], language: str) -> int:
    return sum(map(load.words("facts/languages", language).__contains__, tokens))
