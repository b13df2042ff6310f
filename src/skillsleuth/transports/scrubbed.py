"""A transport whose turns hold no secret, and tell where the skill gave one away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities, Conversation, Restorable, Transport
from skillsleuth.model.turn import REDACTED, Fault, Leak, Source, Speaker, Turn
from skillsleuth.transports.redaction import IN_A_URL, Secrets

_CONTEXT = 120  # characters
_SECRET_FIELD = re.compile(
    rb"(?:key|token|secret|password|passwd|signature|auth(?:orization)?|credentials?|app_?id|sig)"
    rb"\\?[\"']?\s?[=:]\s?\\?[\"']?(?:(?:bearer|basic) )?([^&\s\"'\\]+)"
)
# In a path, a key has no name. It is long, and mixes letters with digits.
_SECRET_SEGMENT = re.compile(r"(?<=[^/]/)(?=[\w:-]*\d)(?=[\w:-]*[A-Za-z])[\w:-]{20,}(?![\w.:-])")


@dataclass(frozen=True, slots=True)
class Scrubbed:
    """Only the record changes: the skill still gets its session attributes back as it set them."""

    inner: Transport
    secrets: Secrets

    @property
    def capabilities(self) -> Capabilities:
        return self.inner.capabilities

    def open(self, scenario: Scenario) -> Conversation:
        return _ScrubbedConversation(self.inner.open(scenario), self.secrets)


@dataclass(frozen=True, slots=True)
class _ScrubbedConversation:
    inner: Conversation
    secrets: Secrets

    def say(self, words: str) -> Turn:
        turn = self.inner.say(words)
        if (clean := self.secrets.scrub(turn)) is not turn:
            leaks = tuple(dict.fromkeys(_leaks(turn, self.secrets)))
            turn = replace(clean, said=turn.said, leaks=leaks)
        return _without_named_fields(turn) if turn.log or turn.faults or turn.calls else turn

    def snapshot(self) -> object:
        return cast(Restorable, self.inner).snapshot()

    def restore(self, snapshot: object) -> None:
        cast(Restorable, self.inner).restore(snapshot)


def _leaks(turn: Turn, secrets: Secrets) -> Iterator[Leak]:
    """A call to its back end is a secret's proper use, and an echo of our words is none."""
    parts = () if turn.speaker is Speaker.PLATFORM else turn.parts
    places = [
        *((part.source, text) for part in parts for text in (part.text, part.url)),
        *((Source.LOG, line) for line in turn.log.splitlines()),
        *((Source.CODE, fault.message) for fault in turn.faults if fault.location),
    ]
    ours = {"", *(each.name for each in secrets.find(turn.said))}
    for source, text in places:
        if source is not Source.PLATFORM:
            names = {each.name for each in secrets.find(text)} - ours
            for name in sorted(names - {IN_A_URL} or names):  # a variable's name says more
                yield Leak(name, source, _around_the_secret(_by_name(secrets.scrub(text))))


def _around_the_secret(text: str) -> str:
    start = text.index(REDACTED)
    return text[max(start - _CONTEXT, 0) : start + len(REDACTED) + _CONTEXT]


def _without_named_fields(turn: Turn) -> Turn:
    """A key that is written into the code has no value that we know, but its field has a name."""
    calls = (
        replace(call, target=_SECRET_SEGMENT.sub(REDACTED, call.target), sent=_by_name(call.sent))
        for call in turn.calls
    )
    faults = (_without_keys(fault) for fault in turn.faults)
    return replace(turn, log=_by_name(turn.log), faults=tuple(faults), calls=tuple(calls))


def _without_keys(fault: Fault) -> Fault:
    """One of a gap in the surroundings quotes the address that was called."""
    message, excuse = (
        _SECRET_SEGMENT.sub(REDACTED, t) if "://" in t else t for t in (fault.message, fault.excuse)
    )
    return replace(fault, message=_by_name(message), excuse=excuse)


def _by_name(text: str) -> str:
    # Skills log every request whole, and a case-blind pattern is ten times slower than this.
    content = bytearray(text.encode(errors="replace"))
    for field in reversed(list(_SECRET_FIELD.finditer(content.lower()))):
        if not field[1].startswith(REDACTED.encode()):
            content[slice(*field.span(1))] = REDACTED.encode()
    return content.decode(errors="replace")
