"""The one way to a skill, so that no live one goes unguarded, and no secret is recorded."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.surroundings import is_named, is_placeholder
from skillsleuth.listings.env_files import env_files
from skillsleuth.listings.literals import named_literals
from skillsleuth.listings.subject import Subject, read_subject
from skillsleuth.media.reader import MediaReader
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.finding import Exhibit, Finding
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import HeldBack, Recording
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.model.turn import Part, Source
from skillsleuth.net.recorded import RecordedReplies
from skillsleuth.net.secret_values import (
    is_key_like,
    is_written_key,
    is_written_password,
    secrets_in,
)
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.connector import OpenTransport, Target
from skillsleuth.transports.media import WithMedia
from skillsleuth.transports.registry import connector_for
from skillsleuth.transports.scrubbed import Scrubbed
from skillsleuth.transports.secret_replies import SecretReplies
from skillsleuth.workflows.audit.resources import AuditResources

if TYPE_CHECKING:
    from skillsleuth.transports.guard import Guarded


def reachable_subject(path: Path, options: AuditOptions) -> Subject:
    """What the SKILL argument stands for, if the options give a way to reach it."""
    connector = connector_for(options)
    connector.check()
    return read_subject(path, options, connector.capabilities)


def secrets_of(subject: Subject, options: AuditOptions) -> Secrets:
    """All that the skill is given, or has in its folder."""
    config, secrets = subject.config, Secrets()
    secrets.add_from_url(options.url, "the login of its URL")
    secrets.add_from_url(options.grid_url)
    for variables in (options.env, config.env, {"access-token": config.access_token}):
        secrets.add_variables(variables)
    # A secret's name may be a path, or say nothing of what it holds.
    for name, value in config.secret_texts().items():
        secrets.add_variables({name: value})
        if (
            not value.lstrip().startswith("{")
            and "://" not in value
            and is_named("essential", name)
        ):
            secrets.add(value, name)
    # A crawl's bare listing has no folder, and its empty path would be the working one.
    if subject.skills and subject.path.is_dir():
        for variables in env_files(subject.path, examples=False):
            secrets.add_variables(variables)
        for variables in env_files(subject.path, examples=True):
            _add_example(secrets, variables)
        for name, value in named_literals(subject.path):
            if is_written_key(name, value):
                secrets.add(value, name)
            elif is_written_password(name, value):
                secrets.add(value)
    return secrets


def _add_example(secrets: Secrets, variables: Mapping[str, str]) -> None:
    """Its values are struck out if they may be real, but they stand in, and so are no evidence."""
    for name, value in variables.items():
        for secret, _ in secrets_in(name, value):
            is_real = is_key_like(secret) or is_written_password(name, secret)
            if is_real and not is_placeholder(secret):
                secrets.add(secret)


def with_quotes_scrubbed(
    recording: Recording, subject: Subject, options: AuditOptions
) -> Recording:
    """What was noted as the project was read may quote its files, even if nothing is run."""
    skill = recording.skill
    if not (skill.defects or subject.notices):
        return recording
    defects, notices = secrets_of(subject, options).scrub((skill.defects, subject.notices))
    skill = replace(skill, defects=defects)
    return replace(recording, skill=skill, notices=(*notices, *recording.notices))


class Connection:
    """It has secrets of its own, since it learns more of them as it talks."""

    def __init__(
        self,
        resources: AuditResources,
        subject: Subject,
        options: AuditOptions,
        skill: Skill,
        replies: RecordedReplies,
        persona: Persona,
    ) -> None:
        self._connector = resources.connector
        self._secrets = secrets_of(subject, options)
        at_hand = resources.client, resources.engines, persona, resources.listener
        self._target = Target(skill, subject, options, self._secrets, *at_hand, replies)
        self._replies = subject.config.scripted_replies()
        self._notices: list[str] = []
        self._held_back: list[HeldBack] = []
        self._opened: OpenTransport | None = None
        self._urls: dict[str, str] = {}  # of the media, by their recorded form
        self._assets = options.assets or subject.configured(subject.config.assets)
        self._media = MediaReader(
            resources.engines,
            resources.client if options.may_fetch else None,
            assets=self._assets,
            speech=options.speech,
            ocr=options.ocr,
            language=skill.language,
        )

    @contextmanager
    def open(self) -> Iterator[Transport]:
        secrets = self._secrets
        try:
            with self._connector.open(self._target) as opened:
                self._opened = opened
                heard = WithMedia(opened, self._read)
                # Outside the media engines, since an offer may be made in a recording.
                guard = self._guarded(heard) if heard.capabilities.live else None
                discreet = SecretReplies(guard or heard, self._replies, secrets)
                try:
                    yield Scrubbed(discreet, secrets, self._target.persona.traceable().values())
                finally:
                    self._notices += (*opened.notices, *(guard.notices if guard else ()))
                    self._held_back += guard.held_back if guard else ()
        except Exception as error:  # an unforeseen one is printed or stored too
            error.args = secrets.scrub(error.args)
            raise

    def prepare(self) -> None:
        if self._opened:
            self._opened.prepare()

    @property
    def code(self) -> CodeTrace | None:
        return self._opened.code if self._opened else None

    def noted_on(self, recording: Recording) -> Recording:
        """With how the skill was reached, and what the transport and the guard had to tell."""
        notices = [*recording.notices, *self._secrets.scrub(self._notices)]
        if (assets := self._assets) and self._urls:
            notices.append(f"Audio and images were read from {assets.name}/ where it has them.")
        recording = self._opened.amended(recording) if self._opened else recording
        return replace(
            recording,
            defects=self._secrets.scrub(recording.defects),
            method=self._connector.method(self._target),
            notices=tuple(notices),
            held_back=tuple(dict.fromkeys(self._secrets.scrub(self._held_back))),
            secrets=self._secrets.names,
        )

    def exhibits(self, findings: Iterable[Finding]) -> tuple[Exhibit, ...]:
        """Not of a file that holds a secret, since none can be struck out of a clip or picture."""
        evidence = (finding.evidence for finding in findings)
        held = (replace(e, url=self._urls[e.url]) for e in evidence if e.url in self._urls)
        return self._secrets.scrub(self._media.exhibits(held))

    def _read(self, part: Part) -> Part:
        part, secrets = self._media.read(part), self._secrets
        if part.source in (Source.AUDIO, Source.IMAGE) and not secrets.are_in(part.text):
            self._urls[secrets.scrub(part.url)] = part.url
        return part

    def _guarded(self, transport: Transport) -> "Guarded":
        from skillsleuth.transports.guard import Guarded

        skill, pace, options = self._target.skill, self._connector.pace, self._target.options
        return Guarded(
            transport, skill, pace, replies=self._replies, test_deployment=options.test_deployment
        )
