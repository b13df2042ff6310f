"""Running skills' folders on the emulator, for a person to talk to."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillsleuth.corpora.personas import persona_for
from skillsleuth.language.engines import Engines
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.listings.subject import Subject
from skillsleuth.media.sources import MediaSource
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener, ignore
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.connector import Target
from skillsleuth.transports.registry import connector_for


@dataclass(frozen=True, slots=True)
class HostedSkill:
    skill: Skill
    transport: Transport
    media: MediaSource


@contextmanager
def host_skills(
    paths: Sequence[Path], options: AuditOptions, listener: Listener = ignore
) -> Iterator[list[HostedSkill]]:
    folders = [SkillFolder(path) for path in paths]
    skills = [folder.skill(folder.locales(options.locale)[0]) for folder in folders]
    names = [skill.invocation_name.lower() for skill in skills]
    for path, name in zip(paths, names, strict=True):
        if names.count(name) > 1:
            raise InputError(f'{path}: another of these skills is also invoked as "{name}"')
    engines, connector = Engines(ModelCache(options.offline, listener)), connector_for(options)
    client = HttpClient(allowed_hosts=options.allow_hosts, offline=options.offline)
    with client, ExitStack() as stack:
        hosted = []
        for folder, skill in zip(folders, skills, strict=True):
            subject = Subject(folder.path, (skill,), folder.config, folder)
            at_hand = Secrets(), client, engines, persona_for(skill.locale), listener
            assets = subject.configured(folder.config.assets)
            media = MediaSource(client if options.may_fetch else None, assets)
            opening = connector.open(Target(skill, subject, options, *at_hand))
            hosted.append(HostedSkill(skill, stack.enter_context(opening), media))
        yield hosted
