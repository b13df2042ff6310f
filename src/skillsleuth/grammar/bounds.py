"""The limits on a grammar's size, and what is said of one that passes them."""

from dataclasses import dataclass

from skillsleuth.grammar.tree import Place
from skillsleuth.model import limits


class TooLargeError(Exception):
    """A limit was passed where no place in a file is to blame."""


@dataclass(frozen=True, slots=True)
class Bound:
    cause: str
    most: int

    def check(self, amount: int, place: Place | None = None) -> None:
        if amount > self.most:
            message = f"{self.cause}: the limit is {self.most:,}"
            raise place.error(message) if place else TooLargeError(message)


FILES = Bound("too many files", limits.MAX_GRAMMAR_FILES)
CHARACTERS = Bound("too many characters", limits.MAX_GRAMMAR_CHARACTERS)
NESTING = Bound("nested too deeply", limits.MAX_GRAMMAR_NESTING)
ALTERNATIVES = Bound("too many alternatives", limits.MAX_ALTERNATIVES)
REPEATS = Bound("too many repeats", limits.MAX_REPEAT)
ITEMS = Bound("too many items, counting repeats", limits.MAX_EXPANDED_ITEMS)
SENTENCE = Bound("one test would take too many words and rule uses", limits.MAX_SENTENCE_SIZE)
TEST_SET = Bound("the test set would take too many words and rule uses", limits.MAX_SET_SIZE)
TRANSLATED = Bound(
    "the translations would have too many characters", limits.MAX_TRANSLATED_CHARACTERS
)
