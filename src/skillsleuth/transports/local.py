"""A skill run from its folder, behind the emulated Alexa."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from skillsleuth.emulator.device import Device
from skillsleuth.emulator.envelopes import Envelopes
from skillsleuth.emulator.exchange import DeployedSkill
from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.hosts.host import SkillHost
from skillsleuth.emulator.hosts.sandbox import Sandbox, require_sandbox, sandbox_in_force
from skillsleuth.emulator.hosts.variables import describe_guesses, skill_variables
from skillsleuth.emulator.hosts.workspace import prepare_workspace
from skillsleuth.emulator.services.request_router import RequestRouter, Services
from skillsleuth.emulator.state import User
from skillsleuth.files.drafts import scratch_folder
from skillsleuth.model import limits
from skillsleuth.model.interaction import Resolver
from skillsleuth.model.project import Fixtures, SkillCode
from skillsleuth.model.scenario import DEFAULT_CLOCK, Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Capabilities
from skillsleuth.transports.connector import OpenTransport, Target
from skillsleuth.transports.emulated import USER_ID, build_services, new_account, scenarios_for
from skillsleuth.transports.registry import TRANSPORTS

_STORAGE_IMPORTS = ("aws", "boto", "dynamo", "persistence", "ask_sdk_s3")
_UNSANDBOXED = "The skill's code ran with no sandbox, and with your rights."


@dataclass
class LocalTransport(OpenTransport):
    """`notices` say how the skill's surroundings differ from what it asked for."""

    deployment: DeployedSkill
    fixtures: Fixtures
    seed: int
    notices: tuple[str, ...] = ()

    def open(self, scenario: Scenario) -> Device:
        user = User(USER_ID, scenario, self.seed, DEFAULT_CLOCK, account=new_account(self.fixtures))
        loading = RequestRouter(self.deployment.services, user)
        self.deployment.backend.forget(loading)
        user = replace(loading.user, loading_gap=loading.gap)
        return Device(self.deployment, user, loading=loading.faults)


@contextmanager
def open_local(target: Target, capabilities: Capabilities) -> Iterator[LocalTransport]:
    skill, options, folder = target.skill, target.options, target.subject.folder
    assert folder is not None
    fixtures = folder.fixtures(skill.locale)
    services = build_services(skill, fixtures, target.persona, target.client)
    with (
        closing(services.storage),
        local_transport(
            skill,
            folder.code(options.handler),
            resolver=target.resolver,
            services=services,
            fixtures=fixtures,
            cache=PackageCache(options.offline, target.listener),
            env=folder.config.env | dict(options.env),
            seed=options.seed,
            answer_seconds=options.timeout,
            allow_unsandboxed=options.allow_unsandboxed,
            capabilities=capabilities,
        ) as transport,
    ):
        yield transport


@contextmanager
def local_transport(
    skill: Skill,
    code: SkillCode,
    *,
    resolver: Resolver,
    services: Services,
    fixtures: Fixtures,
    cache: PackageCache,
    env: Mapping[str, str],
    seed: int = 0,
    answer_seconds: float = limits.ANSWER_SECONDS,
    allow_unsandboxed: bool = False,
    capabilities: Capabilities = TRANSPORTS["local"].capabilities,
) -> Iterator[LocalTransport]:
    assert skill.model is not None
    if not allow_unsandboxed:
        require_sandbox()
    cache.sweep()
    if any(sign in name for name in code.imports for sign in _STORAGE_IMPORTS):
        services.storage.warm_up()
    with ExitStack() as stack:
        folder = stack.enter_context(scratch_folder())
        workspace = prepare_workspace(code, folder, cache, skill_variables(code, env))
        host = stack.enter_context(
            closing(SkillHost(workspace, seed=seed, answer_seconds=answer_seconds))
        )
        envelopes = Envelopes(skill, code.application_id, fixtures.access_token)
        deployment = DeployedSkill(skill.model, resolver, envelopes, host, services)
        notices = [*workspace.notices, *describe_guesses(code, env)]
        if sandbox_in_force() is Sandbox.NONE:
            notices.append(_UNSANDBOXED)
        capabilities = replace(capabilities, scenarios=scenarios_for(skill))
        yield LocalTransport(capabilities, deployment, fixtures, seed, tuple(notices))
