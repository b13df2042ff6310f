"""A transport whose turns hold no secret, even where the skill repeats one."""

from dataclasses import dataclass, replace
from typing import Protocol

from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities, Conversation, Transport
from skillsleuth.model.turn import Turn
from skillsleuth.transports.redaction import Secrets


class _GivesNotice(Transport, Protocol):
    @property
    def notices(self) -> tuple[str, ...]: ...


@dataclass(frozen=True, slots=True)
class Scrubbed:
    """Only the record changes: the skill still gets its session attributes back as it set them."""

    inner: _GivesNotice
    secrets: Secrets

    @property
    def capabilities(self) -> Capabilities:
        return replace(self.inner.capabilities, snapshots=False)

    @property
    def notices(self) -> tuple[str, ...]:
        return self.secrets.scrub(self.inner.notices)

    def open(self, scenario: Scenario) -> Conversation:
        return _Discreet(self.inner.open(scenario), self.secrets)


@dataclass(frozen=True, slots=True)
class _Discreet:
    inner: Conversation
    secrets: Secrets

    def say(self, words: str) -> Turn:
        turn = self.inner.say(words)
        return replace(self.secrets.scrub(turn), said=turn.said)
