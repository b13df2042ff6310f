"""A transport whose turns hold no secret, and tell where the skill gave one away."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from skillsleuth.language.text import as_a_word
from skillsleuth.model import limits
from skillsleuth.model.action import Action
from skillsleuth.model.transport import Conversation
from skillsleuth.model.turn import REDACTED, Fault, Leak, Source, Speaker, Turn
from skillsleuth.net.secrets import IN_A_URL, Secrets
from skillsleuth.transports.wrapper import Wrapper

_CONTEXT = 120  # characters
_SECRET_FIELD = re.compile(
    rb"(?:key|token|secret|password|passwd|signature|auth(?:orization)?|credentials?|app_?id|sig)"
    rb"\\?[\"']?\s?[=:]\s?\\?[\"']?(?:(?:bearer|basic) )?([^&\s\"'\\]+)"
)
# In a path, a key has no name. It is long, and mixes letters with digits.
_SECRET_SEGMENT = re.compile(r"(?<=[^/]/)(?=[\w:-]*\d)(?=[\w:-]*[A-Za-z])[\w:-]{20,}(?![\w.:-])")


@dataclass
class Scrubbed(Wrapper):
    """Only the record changes: the skill still gets its session attributes back as it set them.

    Of a long log the end is kept, and the places where the `personal` values first stand.
    """

    secrets: Secrets
    personal: Collection[str] = ()

    def take_turn(self, conversation: Conversation, action: Action) -> Turn:
        turn = conversation.say(action)
        if (clean := self.secrets.scrub(turn)) is not turn:
            leaks = _first_of_each(_leaks(turn, self.secrets))
            turn = replace(clean, said=turn.said, leaks=leaks)
        if turn.log or turn.faults or turn.overlooked or turn.calls:
            turn = _without_named_fields(turn)
            turn = replace(turn, log=_shortened(turn.log, self.personal))
        return turn


def _leaks(turn: Turn, secrets: Secrets) -> Iterator[Leak]:
    """A call to its back end is a secret's proper use, and an echo of our words is none."""
    parts = () if turn.speaker is Speaker.PLATFORM else turn.parts
    places = [
        *((part.source, text) for part in parts for text in (part.text, part.url)),
        *((Source.LOG, line) for line in dict.fromkeys(turn.log.splitlines())),
        *((Source.CODE, fault.message) for fault in turn.faults if fault.location),
    ]
    ours = {"", *(each.name for each in secrets.find(turn.said))}
    for source, text in places:
        if source is not Source.PLATFORM:
            names = {each.name for each in secrets.find(text)} - ours
            for name in sorted(names - {IN_A_URL} or names):  # a variable's name says more
                yield Leak(name, source, _around_the_secret(_by_name(secrets.scrub(text))))


def _first_of_each(leaks: Iterator[Leak]) -> tuple[Leak, ...]:
    first: dict[tuple[str, Source, bool], Leak] = {}
    for leak in leaks:
        first.setdefault((leak.name, leak.source, "://" in leak.quote), leak)
    return tuple(first.values())


def _shortened(log: str, personal: Collection[str]) -> str:
    if len(log) <= limits.KEPT_LOG_BYTES:
        return log
    places = (re.search(as_a_word(value), log, re.IGNORECASE) for value in personal if value)
    quotes = [log[max(at.start() - _CONTEXT, 0) : at.end() + _CONTEXT] for at in places if at]
    return "\n…\n".join([*quotes, log[-limits.KEPT_LOG_BYTES :]])


def _around_the_secret(text: str) -> str:
    start = text.index(REDACTED)
    return text[max(start - _CONTEXT, 0) : start + len(REDACTED) + _CONTEXT]


def _without_named_fields(turn: Turn) -> Turn:
    """A key that is written into the code has no value that we know, but its field has a name."""
    calls = (
        replace(call, target=_SECRET_SEGMENT.sub(REDACTED, call.target), sent=_by_name(call.sent))
        for call in turn.calls
    )
    return replace(
        turn,
        log=_by_name(turn.log),
        faults=tuple(map(_without_keys, turn.faults)),
        overlooked=tuple(map(_without_keys, turn.overlooked)),
        calls=tuple(calls),
    )


def _without_keys(fault: Fault) -> Fault:
    """One of a gap in the surroundings quotes the address that was called."""
    message, excuse = (
        _SECRET_SEGMENT.sub(REDACTED, t) if "://" in t else t for t in (fault.message, fault.excuse)
    )
    return replace(fault, message=_by_name(message), excuse=excuse)


def _by_name(text: str) -> str:
    # Skills log every request whole, and a case-blind pattern is ten times slower than this.
    content, pieces, end = text.encode(errors="replace"), [], 0
    for field in _SECRET_FIELD.finditer(content.lower()):
        if not field[1].startswith(REDACTED.encode()):
            pieces.append(content[end : field.start(1)])
            end = field.end(1)
    return REDACTED.encode().join([*pieces, content[end:]]).decode(errors="replace")
