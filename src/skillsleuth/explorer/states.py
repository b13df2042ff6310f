"""When two points of a conversation count as the same place.

Merging only chooses what to try next. Every turn is still recorded and judged.
"""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from skillsleuth.explorer.questions.understanding import Understanding
from skillsleuth.language.text import sentences
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Turn

_NUMBER = re.compile(
    r"\b(?:\d[\w.,:]*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand)\b"
)
# A capital that does not begin the sentence. In German that is every noun, so German merges more.
_NAME = re.compile(r"(?<=[\s(\"-])[A-Z][\w']+")
_BLANKS = re.compile(r"#[\W_]*(?:#[\W_]*)*|[^\w#]+")
# An attribute, or one inside another, that says where in the skill the user is.
_NAMES_A_PLACE = re.compile(
    r"(?i)[^.]*(state|mode|scene|stage|phase|status|context|room|screen|page)[^.]*"
    r"|.*\.(state|mode|scene)"
)
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.:-]{0,31}")
_MOST_PLACES = 12
_MOST_SITUATIONS = 16


@dataclass(frozen=True, slots=True)
class State:
    """Where a conversation is, at three grains.

    The `key` stands for one question asked in one situation. States with the same `question`
    differ only in who is asking, on what device, and after what. The `family` is coarser the other
    way: a quiz's questions share one, so what did nothing at some is not tried at the rest.
    """

    key: str
    question: str
    family: str
    label: str


@lru_cache(maxsize=16384)
def masked(sentence: str) -> str:
    """The sentence without its numbers, names and punctuation."""
    blanked = _NUMBER.sub("#", _NAME.sub("#", sentence).lower())
    return _BLANKS.sub(lambda run: " # " if "#" in run[0] else " ", blanked).strip()


class States:
    """Names the state that a turn leads to."""

    def __init__(self) -> None:
        self._values: dict[str, set[str]] = {}
        self._situations: dict[tuple[str, ...], set[str]] = {}

    def of(self, turn: Turn, understood: Understanding, scenario: Scenario, history: str) -> State:
        """`history` tells apart users whose earlier sessions left different things behind."""
        if turn.session_ended:
            return _state("ended", (scenario, history), (scenario, "ended"), "session ended")
        question = understood.question or next(reversed(sentences(turn.heard or turn.reprompt)), "")
        scalars = dict(_scalars(turn.attributes))
        places = sorted(pair for pair in scalars.items() if self._names_a_place(*pair))
        flags = sorted(name for name, value in scalars.items() if value is True)
        asked = tuple(masked(sentence) for sentence in sentences(question))
        # Attributes that combine freely would make endless states of one question.
        known = self._situations.setdefault(asked, set())
        if len(known) < _MOST_SITUATIONS:
            known.add(repr((places, flags)))
        if repr((places, flags)) not in known:
            places, flags = [], []
        situation = (turn.eliciting, places, understood.question_type)
        circumstances = (scenario, flags, bool(history))
        return _state((situation, asked), circumstances, (scenario, situation), question[-60:])

    def _names_a_place(self, name: str, value: Any) -> bool:
        """An attribute called "state" that has taken dozens of values is more likely Ohio."""
        is_identifier = isinstance(value, str) and _IDENTIFIER.fullmatch(value)
        if not (is_identifier and _NAMES_A_PLACE.fullmatch(name)):
            return False
        values = self._values.setdefault(name, set())
        if len(values) < (_MOST_PLACES if "." not in name else _MOST_PLACES // 3):
            values.add(value)
        return value in values


def features(turn: Turn, echo: str = "") -> frozenset[str]:
    """What a turn shows of the skill's behaviour. An `echo` of the user's words is not its own."""
    found = set(turn.directives)
    for part in turn.parts:
        text = re.sub(re.escape(echo), "0", part.text, flags=re.IGNORECASE) if echo else part.text
        found.update(map(masked, sentences(text)))
        found.add(part.url.partition("?")[0])
    found.update(f"{fault.code} {fault.location}" for fault in turn.faults)
    guarded = (call for call in turn.calls if call.permission)
    found.update(f"{call.method} {call.target} {call.status}" for call in guarded)
    return frozenset(found - {""})


def filled_attributes(turn: Turn) -> frozenset[str]:
    return frozenset(name for name, value in _scalars(turn.attributes) if value)


def outcome(turn: Turn) -> tuple[object, ...]:
    """Equal for two turns that the user could not tell apart."""
    parts = tuple((part.source, part.text, part.url.partition("?")[0]) for part in turn.parts)
    return parts, turn.session_ended, tuple(f.code for f in turn.faults if f.is_failure)


def _state(question: object, circumstances: object, family: object, label: str) -> State:
    key = repr((question, circumstances))
    checksum = zlib.crc32(key.encode(errors="replace"))
    return State(key, repr(question), repr(family), f"{checksum:08x} {label}")


def _scalars(attributes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in attributes.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner}", item) for inner, item in value.items())
        else:
            yield name, value
