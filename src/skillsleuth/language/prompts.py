"""What the wording of a response does: prompt, wait for an answer, or give up.

The wordings are in each pack's prompts.toml.
"""

import re
from functools import lru_cache

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.identify import identify
from skillsleuth.language.pack_wording import cue, cue_in, wording_in
from skillsleuth.language.speakers import rejection_in
from skillsleuth.language.text import sentences

_QUESTION_MARKS = "?？؟"
_I_AT_END = re.compile(r"\bi(?:'m| am| was)? $", re.IGNORECASE)
_I_AT_START = re.compile(r"i\b", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]{1,200}"|「[^」]{1,200}」|«[^»]{1,200}»')
_SENTENCE_END = re.compile(r"[.!?。।؟]")
COMMA = re.compile(r"[,、،] ?")
_FEWEST_OPTIONS, _LONGEST_OPTION = 5, 4  # items, and words in each


def has_question_mark(text: str) -> bool:
    return any(mark in text for mark in _QUESTION_MARKS)


def is_question(sentence: str, language: str) -> bool:
    return sentence.rstrip("!").endswith(tuple(_QUESTION_MARKS)) or bool(
        cue_in("asks", sentence, language)
    )


def asks(sentence: str, language: str) -> bool:
    """Whether it is a question of the skill's own, and not plainly rhetorical."""
    return is_question(sentence, language) and not cue_in("rhetorical", sentence, language)


def instructs(sentence: str, language: str) -> bool:
    """Whether it may tell the user what to say."""
    return bool(cue_in("invites", sentence, language))


@lru_cache(maxsize=4096)
def invites_reply(text: str, language: str = DEFAULT_LANGUAGE) -> bool:
    """Generous, because a "no" here accuses the skill of listening without a prompt."""
    said = sentences(text)
    return any(
        has_question_mark(each) or is_question(each, language) or instructs(each, language)
        for each in said
    ) or (bool(said) and _is_bare_list(said[-1]))


def _is_bare_list(sentence: str) -> bool:
    """Such as the options in a game, whose rules were given earlier."""
    first, *others = (len(item.split()) for item in COMMA.split(sentence))
    is_list = len(others) + 1 >= _FEWEST_OPTIONS and max(others) <= _LONGEST_OPTION
    return is_list and first <= max(*others, 2)


def puts_again(prompt: str, text: str, count: int = 1) -> bool:
    """Whether the text ends with the last sentences of the prompt."""
    return bool(prompt) and sentences(prompt)[-count:] == sentences(text)[-count:]


def is_for_later(text: str, language: str) -> bool:
    """Whether it takes leave, or speaks of what to do in another session."""
    return bool(cue_in("later", text, language) or cue_in("farewell", text, language))


def takes_leave(sentence: str, language: str) -> bool:
    """Whether it is a farewell, which may be put as a request: "please come again"."""
    farewell = cue_in("farewell", sentence, language)
    if not farewell or is_question(sentence, language) or cue_in("instructs", sentence, language):
        return False
    request, later = (cue_in(name, sentence, language) for name in ("invites", "later"))
    return not request or bool(later and later.start() == farewell.start() < request.start())


@lru_cache(maxsize=4096)
def gives_up(text: str) -> bool:
    """Whether it opens by saying that the skill did not understand, or failed. In any language."""
    opening = sentences(text)[:2]
    failure = cue_in("has_failed", " ".join(opening))
    return bool(failure and _is_meant(failure)) or any(map(_refuses, opening))


def _is_meant(match: re.Match[str]) -> bool:
    """Help may speak of a failure that could happen, or offer "I don't know" as a thing to say."""
    before = _SENTENCE_END.split(match.string[: match.start()])[-1]
    language = identify(match.string)
    return not any(cue_in(name, before, language) for name in ("condition", "instructs"))


def _refuses(sentence: str) -> bool:
    """Here a refusal accuses the skill, so it must be in the first person, and be meant."""
    match = rejection_in(sentence)
    if not (match and _is_meant(match)):
        return False
    if cue("idle_doubt", sentence).search(match.string, match.start()):
        return False
    if cue_in("rejects", _QUOTED.sub("", sentence), identify(sentence)):
        return True
    is_own = _I_AT_END.search(sentence[: match.start()]) or _I_AT_START.match(match[0])
    return bool(is_own and cue("about_the_reply", sentence).search(match.string, match.start()))


def admits_failure(text: str) -> bool:
    """Wider than `gives_up`, for the words of an error handler: any apology will do."""
    return gives_up(text) or bool(cue_in("apology", text)) or _regrets(text)


def sounds_puzzled(text: str, language: str) -> bool:
    """Whether it opens with an apology or a denial. That only bears out what behaviour shows."""
    first = "".join(sentences(text)[:1])
    return gives_up(text) or _regrets(first) or bool(cue_in("negation", first, language))


def _regrets(text: str) -> bool:
    return bool(wording_in("trouble", text))
