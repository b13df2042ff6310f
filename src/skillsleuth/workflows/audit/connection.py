"""The one way to a skill, so that no live one goes unguarded, and no secret is recorded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from skillsleuth.media.reader import MediaReader
from skillsleuth.model.finding import Exhibit, Finding
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import HeldBack, Recording
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.model.turn import Part, Source
from skillsleuth.transports.console.transport import ConsoleTransport
from skillsleuth.transports.guard import Guarded
from skillsleuth.transports.media import WithMedia
from skillsleuth.transports.scrubbed import Scrubbed
from skillsleuth.transports.secret_replies import SecretReplies
from skillsleuth.workflows.audit.connecting import Target
from skillsleuth.workflows.audit.resources import AuditResources
from skillsleuth.workflows.audit.subject import Subject


class Line:
    def __init__(
        self, bench: AuditResources, subject: Subject, options: AuditOptions, skill: Skill
    ) -> None:
        surroundings = bench.client, bench.engines, bench.persona, bench.listener
        self._target = Target(skill, subject, options, *surroundings, bench.page)
        self._replies = subject.config.scripted_replies()
        self._is_test_deployment = options.test_deployment
        self._notices: list[str] = []
        self._held_back: list[HeldBack] = []
        self._console: ConsoleTransport | None = None
        self._urls: dict[str, str] = {}  # of the media, by their recorded form
        self._assets = options.assets or subject.configured(subject.config.assets)
        self._media = MediaReader(
            bench.engines,
            bench.fetcher,
            assets=self._assets,
            speech=options.speech,
            ocr=options.ocr,
            language=skill.language,
        )

    @contextmanager
    def open(self) -> Iterator[Transport]:
        secrets = self._target.secrets
        try:
            with self._target.connect() as connection:
                self._console = connection if isinstance(connection, ConsoleTransport) else None
                heard = WithMedia(connection, self._read)
                # Outside the media engines, since an offer may be made in a recording.
                guard = self._guarded(heard) if heard.capabilities.live else None
                discreet = SecretReplies(guard or heard, self._replies, secrets)
                try:
                    yield Scrubbed(discreet, secrets, self._target.persona.traceable().values())
                finally:
                    self._notices += (*connection.notices, *(guard.notices if guard else ()))
                    self._held_back += guard.held_back if guard else ()
        except Exception as error:  # an unforeseen one is printed or stored too
            error.args = secrets.scrub(error.args)
            raise

    def noted_on(self, recording: Recording) -> Recording:
        """With how the skill was reached, and what the connection and the guard had to tell."""
        secrets = self._target.secrets
        return replace(
            self._console.noted_on(recording) if self._console else recording,
            method=self._target.method(),
            notices=(*recording.notices, *secrets.scrub(self._notices), *self._about_assets()),
            held_back=tuple(dict.fromkeys(secrets.scrub(self._held_back))),
            secrets=secrets.names,
        )

    def exhibits(self, findings: Iterable[Finding]) -> tuple[Exhibit, ...]:
        """Not of a file that holds a secret, since none can be struck out of a clip or picture."""
        evidence = (finding.evidence for finding in findings)
        held = (replace(e, url=self._urls[e.url]) for e in evidence if e.url in self._urls)
        return self._target.secrets.scrub(self._media.exhibits(held))

    def _read(self, part: Part) -> Part:
        part, secrets = self._media.read(part), self._target.secrets
        if part.source in (Source.AUDIO, Source.IMAGE) and not secrets.are_in(part.text):
            self._urls[secrets.scrub(part.url)] = part.url
        return part

    def _about_assets(self) -> Iterator[str]:
        if self._assets and self._urls:
            yield f"Audio and images were read from {self._assets.name}/ where it has them."

    def _guarded(self, transport: Transport) -> Guarded:
        return Guarded(
            transport,
            self._target.skill,
            self._target.pace,
            replies=self._replies,
            test_deployment=self._is_test_deployment,
        )
