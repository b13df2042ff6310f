"""What the two transports on the emulator share."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace

from skillsleuth.corpora.personas import Persona
from skillsleuth.emulator.aws.storage import Storage
from skillsleuth.emulator.envelopes import SCREEN_INTERFACES
from skillsleuth.emulator.services.alexa_apis import AlexaApis
from skillsleuth.emulator.services.outbound import Outbound
from skillsleuth.emulator.services.request_router import Services
from skillsleuth.emulator.state import Account
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Fixtures
from skillsleuth.model.recording import Method
from skillsleuth.model.scenario import Consent, Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.net.client import HttpClient
from skillsleuth.transports.connector import Connector, OpenTransport, Target

USER_ID = "amzn1.ask.account.AUDITORAUDITORAUDITORAUDITOR"


class EmulatedConnector(Connector):
    """The skill's code or its web service, behind the emulated Alexa."""

    def check(self) -> None:
        if bool(self.options.url) == self.capabilities.runs_here:
            raise InputError("--via endpoint and --url go together")
        super().check()

    @contextmanager
    def open(self, target: Target) -> Iterator[OpenTransport]:
        skill, folder = target.skill, target.subject.folder
        assert folder is not None
        fixtures = folder.fixtures(skill.locale)
        services = build_services(skill, fixtures, target.persona, target.client)
        with (
            closing(services.storage),
            self.deploy(target, services, fixtures) as transport,
        ):
            yield transport

    def method(self, target: Target) -> Method:
        resolver = target.resolver.name if target.skill.model else ""
        return replace(super().method(target), resolver=resolver)

    @abstractmethod
    def deploy(
        self, target: Target, services: Services, fixtures: Fixtures
    ) -> AbstractContextManager[OpenTransport]: ...


def build_services(
    skill: Skill, fixtures: Fixtures, persona: Persona, client: HttpClient
) -> Services:
    return Services(
        AlexaApis(skill, persona, fixtures.products),
        Storage(fixtures, USER_ID),
        Outbound(fixtures.http, client),
    )


def new_account(fixtures: Fixtures) -> Account:
    return Account(owned=frozenset(product.id for product in fixtures.products if product.owned))


def scenarios_for(skill: Skill) -> tuple[Scenario, ...]:
    """Those that the skill can tell apart. Without a manifest, that may be any."""
    unknown = not skill.manifest_file
    scenarios = [Scenario()]
    if unknown or skill.permissions:
        scenarios += [Scenario(Consent.DENIED), Scenario(Consent.EMPTY)]
    if unknown or SCREEN_INTERFACES.keys() & set(skill.interfaces):
        scenarios.append(Scenario(screen=True))
    return tuple(scenarios)
