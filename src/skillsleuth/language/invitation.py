"""Something that a skill asks its user to say, and the patterns by which it is read."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from skillsleuth.corpora.questions import section
from skillsleuth.model.turn import Source

_NEVER = "(?!)"


class Kind(Enum):
    PHRASE = auto()  # "say next fact"
    REQUEST = auto()  # "ask me to add your score", which the user must put in their own words
    YES_OR_NO = auto()
    OPTION = auto()  # "would you like tea or coffee?"
    LISTED = auto()  # "I know frogs and newts": an option only if the others prove to be
    NUMBER = auto()
    NAME = auto()


@dataclass(frozen=True, slots=True)
class Invitation:
    """`readings` are the words, likeliest first: "next" and "next to go on" end differently.

    One that `has_name` is said outside a session. `has_wake_word` alone may mean that it is meant
    for Alexa herself. `others` are the rest of its list. A question that `wants_more`, such as
    "anything else?", expects the next request, and so no yes. An option `is_verbatim` unless it may
    only describe the words, as "a direction" does.
    """

    kind: Kind
    readings: tuple[str, ...]
    sentence: str
    source: Source = Source.SPEECH
    has_name: bool = False
    has_wake_word: bool = False
    is_for_now: bool = True
    wants_more: bool = False
    is_verbatim: bool = False
    others: tuple[str, ...] = ()


@cache
def pattern(name: str, locale: str, frame: str = "{}") -> re.Pattern[str]:
    body = section("invitations", locale).get(name, _NEVER)
    return re.compile(frame.replace("{}", f"(?:{body})"), re.IGNORECASE | re.VERBOSE)
