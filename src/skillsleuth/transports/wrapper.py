"""A transport around another, with a hand in each of its turns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import cast

from skillsleuth.model.action import Action
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities, Conversation, Restorable, Transport
from skillsleuth.model.turn import Turn


@dataclass(eq=False)
class Wrapper(ABC):
    inner: Transport

    @property
    def capabilities(self) -> Capabilities:
        return self.inner.capabilities

    def open(self, scenario: Scenario) -> Restorable:
        return _WrappedConversation(self, cast(Restorable, self.inner.open(scenario)))

    @abstractmethod
    def take_turn(self, conversation: Conversation, action: Action) -> Turn:
        """In place of `say`. The conversation is the inner transport's."""


@dataclass(frozen=True, slots=True)
class _WrappedConversation:
    wrapper: Wrapper
    inner: Restorable

    def say(self, action: Action) -> Turn:
        return self.wrapper.take_turn(self.inner, action)

    def snapshot(self) -> object:
        return self.inner.snapshot()

    def restore(self, snapshot: object) -> None:
        self.inner.restore(snapshot)
