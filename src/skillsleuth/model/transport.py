"""The door between the explorer and a skill, wherever the skill runs."""

from dataclasses import dataclass
from typing import Protocol

from skillsleuth.model.action import Action
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Turn

DEFAULT_TRANSPORT = "local"
# A recording's `transport` where SkillSleuth held no conversation.
LISTING_ONLY, IMPORTED, RESOLVER_ONLY = "static", "imported", "resolver"


@dataclass(frozen=True, slots=True, kw_only=True)
class Capabilities:
    """All that others may ask about a transport. The defaults are those of a remote service."""

    # What it can do
    resets_user: bool = False
    snapshots: bool = False
    sets_clock: bool = False
    twists: bool = False  # it takes a `Twisted` action
    sets_locale: bool = True
    scenarios: tuple[Scenario, ...] = (Scenario(),)  # those that it can set up, the default first

    # What it sees
    sees_intents: bool = False
    sees_calls: bool = False  # to storage, Alexa's services and other hosts, and the skill's log
    sees_timing: bool = False  # the skill's own, apart from the service's
    is_log: bool = False  # another tool's: words alone, which cannot be said again

    # Where the skill is
    platform: Platform | None = None  # if it reaches only one
    needs_folder: bool = False
    runs_here: bool = False  # in the sandbox, so no failure is a service's
    live: bool = True  # turns have consequences, so they are guarded
    slow: bool = True  # it gets a smaller budget
    unsigned: bool = False  # its requests lack Amazon's signature, and should be refused
    by_skill_id: bool = False  # the user's own login reaches it, by its id and stage
    one_per_account: bool = False  # an account holds one conversation at a time


class Conversation(Protocol):
    """One user at one device. It outlasts a session: "open ..." starts the next one."""

    def say(self, action: Action) -> Turn: ...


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
