"""What is said of a grammar that passes a limit."""

from skillsleuth.model import limits


def over(what: str, limit: int) -> str:
    return f"{what}: the limit is {limit:,}"


TOO_DEEP = over("nested too deeply", limits.MAX_GRAMMAR_NESTING)
TOO_MANY_ALTERNATIVES = over("too many alternatives", limits.MAX_ALTERNATIVES)
SENTENCE_TOO_LONG = over(
    "one test would take too many words and rule uses", limits.MAX_SENTENCE_SIZE
)
SET_TOO_LARGE = over("the test set would take too many words and rule uses", limits.MAX_SET_SIZE)
TRANSLATION_TOO_LONG = over(
    "the translations would have too many characters", limits.MAX_TRANSLATED_CHARACTERS
)


class TooLargeError(Exception):
    """A limit was passed where no place in a file is to blame."""
