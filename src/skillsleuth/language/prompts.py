"""What the wording of a response does: prompt, wait for an answer, or give up."""

import re
from functools import lru_cache

from skillsleuth.corpora.rules import pattern
from skillsleuth.language.speakers import rejection_in
from skillsleuth.language.text import sentences

_QUESTION_MARKS = "?？؟"
_I_AT_END = re.compile(r"\bi(?:'m| am| was)? $", re.IGNORECASE)
_I_AT_START = re.compile(r"i\b", re.IGNORECASE)


def has_question_mark(text: str) -> bool:
    return any(mark in text for mark in _QUESTION_MARKS)


@lru_cache(maxsize=4096)
def invites_reply(text: str) -> bool:
    """Generous, because a "no" here accuses the skill of listening without a prompt."""
    return has_question_mark(text) or any(map(pattern("invites").search, sentences(text)))


@lru_cache(maxsize=4096)
def awaits_answer(text: str, has_reprompt: bool) -> bool:
    """Strict, because a "yes" here accuses the skill of hanging up. Jokes end in questions too."""
    last = "".join(sentences(text)[-1:])
    if last.endswith(tuple(_QUESTION_MARKS)):
        return has_reprompt or bool(pattern("awaits_answer").search(last))
    return bool(pattern("asks_again").search(last))


@lru_cache(maxsize=4096)
def gives_up(text: str) -> bool:
    """Whether it opens by saying that the skill did not understand, or failed."""
    opening = sentences(text)[:2]
    return bool(pattern("has_failed").search(" ".join(opening))) or any(map(_refuses, opening))


def _refuses(sentence: str) -> bool:
    """Here a refusal accuses the skill, so it must be in the first person, and be meant."""
    match = rejection_in(sentence)
    if match is None or pattern("idle_doubt").search(sentence, match.start()):
        return False
    is_own = _I_AT_END.search(sentence[: match.start()]) or _I_AT_START.match(match[0])
    return bool(is_own and pattern("about_the_reply").search(sentence, match.start()))


def admits_failure(text: str) -> bool:
    """Wider than `gives_up`, for the words of an error handler: any apology will do."""
    return gives_up(text) or bool(pattern("apology").search(text))
