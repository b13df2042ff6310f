"""Running skills' folders on the emulator, for a person to talk to."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillsleuth.corpora.personas import Persona
from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.language.engines import Engines
from skillsleuth.listings.config import inside
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.media.sources import MediaSource
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener, ignore
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.transports.emulated import build_services
from skillsleuth.transports.local import local_transport


@dataclass(frozen=True, slots=True)
class HostedSkill:
    skill: Skill
    transport: Transport
    media: MediaSource


@contextmanager
def host_skills(
    paths: Sequence[Path],
    *,
    locale: str = "",
    no_fetch: bool = False,
    offline: bool = False,
    allow_hosts: Sequence[str] = (),
    allow_unsandboxed: bool = False,
    listener: Listener = ignore,
) -> Iterator[list[HostedSkill]]:
    folders = [SkillFolder(path) for path in paths]
    skills = [folder.skill(folder.locales(locale)[0]) for folder in folders]
    names = [skill.invocation_name.lower() for skill in skills]
    for path, name in zip(paths, names, strict=True):
        if names.count(name) > 1:
            raise InputError(f'{path}: another of these skills is also invoked as "{name}"')
    engines = Engines(ModelCache(offline, listener))
    with ExitStack() as stack:
        client = stack.enter_context(HttpClient(allowed_hosts=allow_hosts, offline=offline))
        hosted = []
        for folder, skill in zip(folders, skills, strict=True):
            assert skill.model is not None
            fixtures, config = folder.fixtures(skill.locale), folder.config
            services = build_services(skill, fixtures, Persona(), client)
            stack.enter_context(closing(services.storage))
            transport = local_transport(
                skill,
                folder.code(),
                resolver=LocalResolver(skill.model, engines),
                services=services,
                fixtures=fixtures,
                cache=PackageCache(offline, listener),
                env=config.env,
                allow_unsandboxed=allow_unsandboxed,
            )
            assets = inside(folder.path, config.assets) if config.assets else None
            media = MediaSource(None if no_fetch or offline else client, assets)
            hosted.append(HostedSkill(skill, stack.enter_context(transport), media))
        yield hosted
