"""What a way of reaching skills provides. `registry` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from skillsleuth.corpora.personas import Persona
from skillsleuth.language.engines import Engines
from skillsleuth.listings.subject import Subject
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.errors import InputError, SignedOutError
from skillsleuth.model.events import Listener
from skillsleuth.model.interaction import Resolver
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Method, Recording
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform, Skill
from skillsleuth.model.transport import Capabilities, Conversation
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.client import HttpClient
from skillsleuth.net.recorded import RecordedReplies
from skillsleuth.net.secrets import Secrets, check_url

PACE = 2.0


@dataclass(frozen=True)
class Target:
    """One skill to reach, and all that reaching it may take. Add a login to the `secrets`."""

    skill: Skill
    subject: Subject
    options: AuditOptions
    secrets: Secrets
    client: HttpClient
    engines: Engines
    persona: Persona
    listener: Listener
    replies: RecordedReplies = field(default_factory=RecordedReplies)  # shared by its locales

    @cached_property
    def resolver(self) -> Resolver:
        """For a transport that must tell intents by itself."""
        from skillsleuth.emulator.nlu import LocalResolver

        assert self.skill.model is not None
        return LocalResolver(self.skill.model, self.engines)


@dataclass(eq=False)
class OpenTransport(ABC):
    """A `Transport` that a connector has opened, and given its capabilities."""

    capabilities: Capabilities

    @abstractmethod
    def open(self, scenario: Scenario) -> Conversation: ...

    def prepare(self) -> None:  # noqa: B027 - most have nothing to do
        """Do, while the skill is starting, what a turn would otherwise have to."""

    @property
    def notices(self) -> tuple[str, ...]:
        """What the user should know of this way in. It is read when the conversation is over."""
        return ()

    @property
    def code(self) -> CodeTrace | None:
        """None where the lines that the skill runs are out of sight."""
        return None

    def amended(self, recording: Recording) -> Recording:
        """With any doubt that the transport has of what it heard."""
        return recording


class Outage(Enum):
    """No skill can be reached, for a while or until a person has seen to it."""

    PASSING = auto()
    LASTING = auto()


@dataclass(eq=False)
class Connector(ABC):
    """A command has one, so it may keep what is slow to start. Only `open` must be written.

    `options` are the command's. In a crawl, each target's have that skill's own address and id.
    """

    options: AuditOptions
    capabilities: Capabilities

    def check(self) -> None:
        """Raise InputError for options that do not fit. Nothing is started or sent."""
        options = self.options
        check_url("--url", options.url)
        if options.offline and self.needs_network:
            raise InputError(f"--offline forbids the connection that --via {options.via} needs")
        if options.command and options.handler:
            raise InputError("give --command or --handler, not both")
        if (options.command or options.route) and not self.capabilities.runs_here:
            raise InputError(f"--command and --route do not go with --via {options.via}")
        if options.route and not options.route.startswith("/"):
            raise InputError("--route takes a path that begins with /, such as /alexa")
        if options.api and self.capabilities.platform is not Platform.CHAT:
            raise InputError("--via chat and --api go together")

    @abstractmethod
    def open(self, target: Target) -> AbstractContextManager[OpenTransport]:
        """Raises UnreachableError if this skill cannot be talked to."""

    def close(self) -> None:  # noqa: B027 - most keep nothing
        """End what was kept from one skill to the next."""

    def method(self, target: Target) -> Method:
        options = target.options
        return Method(options.via, "", options.strategy, options.black_box, options.seed)

    @property
    def needs_network(self) -> bool:
        return not self.capabilities.runs_here

    @property
    def pace(self) -> float:
        """The least time between two live turns."""
        if self.options.pace is not None:
            return self.options.pace
        return PACE if self.needs_network and not is_on_this_machine(self.options.url) else 0

    # For a crawl

    def check_unattended(self) -> None:
        """As `check`, and for whatever else would fail every skill of the night."""
        self.check()

    def accounts(self, profiles: Sequence[Path]) -> dict[str, AuditOptions]:
        """With `one_per_account`: each one's options, by the name that other machines know."""
        return {f"the {self.options.via.upper()} account": self.options}

    def may_pass(self, cause: BaseException) -> bool:
        """Whether a skill whose audit ended so is worth another try."""
        return True

    def outage(self, cause: BaseException) -> Outage | None:
        """None if other skills may fare better."""
        return Outage.LASTING if isinstance(cause, SignedOutError) else None
