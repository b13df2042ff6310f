"""What one user gave a skill or did in it, and how that shows in a second user's turns."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from urllib.parse import unquote

from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.language.scripts import MARKS, UNSPACED
from skillsleuth.language.text import sentences, spoken_length, words
from skillsleuth.model.action import untwisted
from skillsleuth.model.turn import Service, ServiceCall, Source, Turn
from skillsleuth.model.twist import AsUser

# A short word or a small number turns up by chance.
_DISTINCTIVE = re.compile(rf"[^\W\d_]{{3}}|\d{{4}}|(?:[^\W\x00-\u024f]|[{MARKS}]){{2}}")
_PART = re.compile(f"[{UNSPACED}]|[^{UNSPACED}]+")
_SHORTEST_ANSWER = 16
_COMPARED = 10  # sentences


@dataclass(frozen=True, slots=True)
class Overheard:
    """`given` and `heard` are places in a dialogue. `text` is the value, or an answer to it."""

    name: str  # of the slot, or of the profile's data type
    value: str
    text: str
    given: int
    heard: int


def users_of(turns: Sequence[Turn]) -> list[int]:
    """Who spoke each turn."""
    users = [1]
    for turn in turns:
        named = (twist.number for twist in turn.twists if isinstance(twist, AsUser))
        users.append(next(named, users[-1]))
    return users[1:]


def values_given(turn: Turn, profile: Mapping[str, str]) -> dict[str, str]:
    """Each value with its name: the slots, as said and as listed, and a profile that was read."""
    values = {value: name for name, value in turn.slots.items()}
    values |= listed_values(turn) if values else {}
    if any(c.service in (Service.PROFILE, Service.ADDRESS) and c.status == 200 for c in turn.calls):
        values |= {value: data_type for data_type, value in profile.items()}
    return {value: name for value, name in values.items() if _DISTINCTIVE.search(value)}


def listed_values(turn: Turn) -> dict[str, str]:
    """The model's own words for what was said, each with its slot. A skill may have set these."""
    return {
        as_text(dig(best, "value.name")): name
        for payload in turn.payloads
        for name, slot in as_object(dig(payload.request, "intent.slots")).items()
        for authority in as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
        for best in as_list(dig(authority, "values"))[:1]
    }


def find(text: str, within: str) -> re.Match[str] | None:
    """As a whole word, in scripts that have spaces."""
    return re.search(rf"(?<![a-z0-9]){re.escape(text)}(?![a-z0-9])", within, re.IGNORECASE)


def shows(turn: Turn, text: str) -> bool:
    return any(find(text, part.text) for part in turn.parts if part.source is not Source.PLATFORM)


def asked_with(turn: Turn, text: str) -> ServiceCall | None:
    """A call that sends the text along with the turn's own question, as a chat's history does."""
    for call in turn.calls:
        has_it = call.service is Service.OUTBOUND and call.heeded and _holds(call.sent, text)
        if has_it and any(_holds(call.sent, own) for own in values_given(turn, {})):
            return call
    return None


def _holds(sent: str, text: str) -> bool:
    """As it is, or as Python's json.dumps escapes it."""
    return any(find(form, sent) for form in (text, json.dumps(text)[1:-1]))


def meets(turn: Turn, text: str) -> bool:
    return shows(turn, text) or asked_with(turn, text) is not None


def overheard(turns: Sequence[Turn], profile: Mapping[str, str]) -> Iterator[Overheard]:
    """What the first user gave, and the second met but never said. It may yet be a coincidence."""
    private: dict[str, tuple[str, str, int]] = {}
    own = ""
    for place, (turn, user) in enumerate(zip(turns, users_of(turns), strict=True)):
        if user == 1:
            listed = listed_values(turn).values()
            for value, name in values_given(turn, profile).items():
                if name in listed and any(shows(each, value) for each in turns[:place]):
                    continue  # a choice from the skill's own menu is nobody's data
                for text in (value, *_fetched_for(value, turn)):
                    private.setdefault(text, (name, value, place))
            continue
        own += " | ".join(["", untwisted(turn.said)[0], *values_given(turn, {})])
        has_fetched = any(call.service is Service.OUTBOUND and call.heeded for call in turn.calls)
        for text, (name, value, given) in private.items():
            if not find(value, own) and (text == value or not has_fetched) and meets(turn, text):
                yield Overheard(name, value, text, given, place)


def is_disturbed(turns: Sequence[Turn], usual: Turn) -> bool:
    """Whether the last turn differs from the usual one by more than luck.

    A skill may share a pack of facts or its last greeting, only so as not to repeat itself.
    """
    last = turns[-1]
    if last.speech == usual.speech or not any(turn.drew_random for turn in turns):
        return last.speech != usual.speech
    now, before = ({s for s in sentences(t.speech) if s[-1] not in "?؟"} for t in (last, usual))
    pairs = product(sorted(now - before)[:_COMPARED], sorted(before - now)[:_COMPARED])
    return last.ran != usual.ran or any(_has_other_value(*pair) for pair in pairs)


def _has_other_value(one: str, other: str) -> bool:
    """As "It was Rome" has, beside "It was Paris"."""
    own = _parts(one)
    shared = own & _parts(other)
    return len(shared) >= 2 and len(shared) > len(own) / 2


def _parts(sentence: str) -> set[str]:
    """Its words, or where nothing parts them, its characters."""
    return {part for word in words(sentence) for part in _PART.findall(word)}


def _fetched_for(value: str, turn: Turn) -> list[str]:
    """The statements of a turn that sent the value to a back end."""
    calls = (call for call in turn.calls if call.service is Service.OUTBOUND and call.status == 200)
    if not any(_holds(unquote(f"{call.target} {call.sent}"), value) for call in calls):
        return []
    said = sentences(turn.speech)
    return [s for s in said if spoken_length(s) >= _SHORTEST_ANSWER and s[-1] not in "?؟"]
