"""The one way to a skill, so that no live one goes unguarded."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from skillsleuth.media.reader import MediaReader
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import HeldBack, Recording
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Transport
from skillsleuth.transports.guard import Guarded
from skillsleuth.transports.hearing import WithMedia
from skillsleuth.workflows.audit_bench import Bench
from skillsleuth.workflows.audit_options import AuditOptions
from skillsleuth.workflows.connecting import Target
from skillsleuth.workflows.subject import Subject


class Line:
    def __init__(self, bench: Bench, subject: Subject, options: AuditOptions, skill: Skill) -> None:
        surroundings = bench.client, bench.engines, bench.persona, bench.listener
        self._target = Target(skill, subject, options, *surroundings, bench.page)
        self._replies = tuple(ScriptedReply(r.when, r.say) for r in subject.config.replies)
        self._is_test_deployment = options.test_deployment
        self._notices: list[str] = []
        self._held_back: list[HeldBack] = []
        self.media = MediaReader(
            bench.engines,
            bench.fetcher,
            assets=options.assets or subject.configured(subject.config.assets),
            speech=options.speech,
            ocr=options.ocr,
            language=skill.language,
        )

    @contextmanager
    def open(self) -> Iterator[Transport]:
        target = self._target
        with target.connect() as connection:
            heard = WithMedia(connection, self.media.read)
            # Outside the media engines, since an offer may be made in a recording.
            guard = self._guarded(heard) if heard.capabilities.live else None
            try:
                yield guard or heard
            finally:
                self._notices += (*connection.notices, *(guard.notices if guard else ()))
                self._held_back += guard.held_back if guard else ()

    def noted_on(self, recording: Recording) -> Recording:
        """With how the skill was reached, and what the connection and the guard had to tell."""
        notices = (*recording.notices, *self._notices)
        held_back = tuple(dict.fromkeys(self._held_back))
        method = self._target.method()
        return replace(recording, method=method, notices=notices, held_back=held_back)

    def _guarded(self, transport: Transport) -> Guarded:
        return Guarded(
            transport,
            self._target.skill,
            self._target.pace,
            replies=self._replies,
            test_deployment=self._is_test_deployment,
        )
