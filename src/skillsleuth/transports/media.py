"""Any transport, with the words in its audio and images filled in as they arrive."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from skillsleuth.model.action import Action
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities, Conversation, Restorable, Transport
from skillsleuth.model.turn import Part, Turn

ReadPart = Callable[[Part], Part]


@dataclass(frozen=True, slots=True)
class WithMedia:
    inner: Transport
    read: ReadPart

    @property
    def capabilities(self) -> Capabilities:
        return self.inner.capabilities

    def open(self, scenario: Scenario) -> Conversation:
        return _Hearing(self.inner.open(scenario), self.read)


@dataclass(frozen=True, slots=True)
class _Hearing:
    inner: Conversation
    read: ReadPart

    def say(self, action: Action) -> Turn:
        turn = self.inner.say(action)
        if not any(part.url for part in turn.parts):
            return turn
        return replace(turn, parts=tuple(map(self.read, turn.parts)))

    def snapshot(self) -> object:
        return cast(Restorable, self.inner).snapshot()

    def restore(self, snapshot: object) -> None:
        cast(Restorable, self.inner).restore(snapshot)
