"""From each value of `--via` to an open transport."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from skillsleuth.corpora.personas import Persona
from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.hosts.sandbox import describe_isolation
from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.language.engines import Engines
from skillsleuth.listings.env_files import env_files
from skillsleuth.listings.literals import named_literals
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener
from skillsleuth.model.interaction import Resolver
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Method
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.client import HttpClient
from skillsleuth.net.secret_values import is_written_key
from skillsleuth.net.secrets import Secrets, shown_url
from skillsleuth.transports.emulated import build_services
from skillsleuth.transports.endpoint import endpoint_transport
from skillsleuth.transports.local import local_transport
from skillsleuth.transports.smapi import Smapi, SmapiTransport
from skillsleuth.workflows.audit.subject import Subject

if TYPE_CHECKING:
    from skillsleuth.browser.console_page import ConsolePage

PACE = 2.0


class Connection(Transport, Protocol):
    @property
    def notices(self) -> tuple[str, ...]:
        """What the user should know of this way in. It is read when the exploration is over."""


@dataclass(frozen=True)
class Target:
    """One skill to reach, and all that reaching it may take."""

    skill: Skill
    subject: Subject
    options: AuditOptions
    client: HttpClient
    engines: Engines
    persona: Persona
    listener: Listener
    kept_page: Callable[[float], "ConsolePage"] | None = None  # one that outlasts the connection

    def connect(self) -> AbstractContextManager[Connection]:
        return _OPENERS[self.options.via](self)

    @cached_property
    def secrets(self) -> Secrets:
        """All that the skill is given or has in its folder. A transport adds its own login."""
        options, config, secrets = self.options, self.subject.config, Secrets()
        secrets.add_from_url(options.url, "the login of its URL")
        secrets.add_from_url(options.grid_url)
        for variables in (options.env, config.env, {"access-token": config.access_token}):
            secrets.add_variables(variables)
        # A crawl's bare listing has no folder, and its empty path would be the working one.
        if self.subject.skills and self.subject.path.is_dir():
            for variables in env_files(self.subject.path):
                secrets.add_variables(variables)
            for name, value in named_literals(self.subject.path):
                if is_written_key(name, value):
                    secrets.add(value, name)
        return secrets

    @cached_property
    def resolver(self) -> Resolver:
        assert self.skill.model is not None
        return LocalResolver(self.skill.model, self.engines)

    @property
    def pace(self) -> float:
        """The least time between two live turns."""
        options = self.options
        if options.pace is not None:
            return options.pace
        return 0 if is_on_this_machine(options.url) or options.api == "python" else PACE

    def method(self) -> Method:
        options = self.options
        resolves = options.via in ("local", "endpoint") and self.skill.model
        return Method(
            transport=options.via,
            resolver=self.resolver.name if resolves else "",
            strategy=options.strategy,
            black_box=options.black_box,
            seed=options.seed,
            isolation=describe_isolation() if options.via == "local" else "",
        )


def check_route(options: AuditOptions) -> None:
    """Refuse options that do not fit `--via`, before anything is read or started."""
    via, url = options.via, options.url
    if via in ("local", "endpoint") and (via == "endpoint") != bool(url):
        raise InputError("--via endpoint and --url go together")
    if url and not re.match(r"https?://[^/\s]", url):
        raise InputError(f"--url {shown_url(url)}: it should begin with http:// or https://")
    if options.offline and via != "local" and options.api != "python":
        raise InputError(f"--offline forbids the connection that --via {via} needs")
    if (via == "chat") != bool(options.api):
        raise InputError("--via chat and --api go together")


@contextmanager
def _open_emulated(target: Target) -> Iterator[Connection]:
    """The skill's code or its web service, behind the emulated Alexa."""
    skill, options, folder = target.skill, target.options, target.subject.folder
    assert folder is not None
    fixtures = folder.fixtures(skill.locale)
    services = build_services(skill, fixtures, target.persona, target.client)
    alexa: dict[str, Any] = {
        "resolver": target.resolver,
        "services": services,
        "fixtures": fixtures,
        "answer_seconds": options.timeout,
    }
    opening: AbstractContextManager[Connection]
    with closing(services.storage):
        if options.via == "endpoint":
            opening = endpoint_transport(skill, options.url, client=target.client, **alexa)
        else:
            code, env = folder.code(options.handler), folder.config.env | dict(options.env)
            cache = PackageCache(options.offline, target.listener)
            opening = local_transport(
                skill,
                code,
                cache=cache,
                env=env,
                seed=options.seed,
                allow_unsandboxed=options.allow_unsandboxed,
                **alexa,
            )
        with opening as transport:
            yield transport


def _open_console(target: Target) -> AbstractContextManager[Connection]:
    from skillsleuth.transports.console.opening import open_console

    kept = target.kept_page(target.pace) if target.kept_page else None
    return open_console(target.skill, target.options, target.client, target.pace, kept)


def _open_smapi(target: Target) -> AbstractContextManager[Connection]:
    skill, options = target.skill, target.options
    smapi = Smapi(target.client, options.url, skill.id, options.stage)
    return nullcontext(SmapiTransport(smapi, skill))


def _open_chat(target: Target) -> AbstractContextManager[Connection]:
    from skillsleuth.transports.chat.opening import open_chat

    return open_chat(target.skill, target.options, target.client, target.secrets)


_OPENERS: dict[str, Callable[[Target], AbstractContextManager[Connection]]] = {
    "local": _open_emulated,
    "endpoint": _open_emulated,
    "console": _open_console,
    "smapi": _open_smapi,
    "chat": _open_chat,
}
