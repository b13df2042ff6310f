"""The door between the explorer and a skill, wherever the skill runs."""

from dataclasses import dataclass
from typing import Protocol

from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Turn


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a transport can do besides talk.

    `scenarios` are the circumstances that it can set up, the default first. A `live` transport
    reaches a real service, where turns have consequences. A `slow` one gets a smaller budget.
    """

    resets_user: bool = False
    snapshots: bool = False
    sets_clock: bool = False
    sees_intents: bool = False
    sees_media: bool = False
    live: bool = True
    slow: bool = True
    scenarios: tuple[Scenario, ...] = (Scenario(),)


class Conversation(Protocol):
    """One user at one device. It outlasts a session: "open ..." starts the next one."""

    def say(self, words: str) -> Turn: ...


class Restorable(Conversation, Protocol):
    """What a transport with the `snapshots` capability opens."""

    def snapshot(self) -> object:
        """All that the transport knows of this user."""

    def restore(self, snapshot: object) -> None:
        """Go back to a snapshot from any conversation of the same transport."""


class Transport(Protocol):
    @property
    def capabilities(self) -> Capabilities: ...

    def open(self, scenario: Scenario) -> Conversation:
        """Begin again, as a new user if the transport can. This ends the last conversation.

        Raises UnreachableError, as does `say`, when there is no point in going on.
        """
