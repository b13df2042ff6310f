"""The bot that questions are put to."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from skillsleuth.model.errors import InputError
from skillsleuth.model.phrasebook import Owner
from skillsleuth.model.run import Origin
from skillsleuth.transports.redaction import Secrets
from skillsleuth.workflows.audit_options import AuditOptions
from skillsleuth.workflows.connecting import check_route
from skillsleuth.workflows.provenance import options_of
from skillsleuth.workflows.subject import Subject, read_subject


@dataclass(frozen=True, slots=True)
class Route:
    """A bot or skill, and the way to it: the argument and options of `audit`."""

    path: Path
    options: AuditOptions

    @classmethod
    def stored(cls, origin: Origin | None, locale: str) -> Self:
        """As an earlier run took it. What may be a secret was not stored, and cannot be made up."""
        advice = "name it on the command line of `skillsleuth serve`"
        if origin is None or not origin.folder:
            raise InputError(f"no stored run says how to reach this bot; {advice}")
        options = replace(options_of(origin), locale=locale)
        if origin.options.get("env") or (options.via != "local" and "url" not in origin.options):
            raise InputError(f"its address or variables were not stored, being secret; {advice}")
        return cls(Path(origin.folder), options)

    def describe(self) -> str:
        options, secrets = self.options, Secrets()
        secrets.add_from_url(options.url)
        place = options.url or options.handler or str(self.path)
        return secrets.scrub(f"via {options.api or options.via}: {place}")

    def read(self) -> Subject:
        check_route(self.options)
        subject = read_subject(self.path, self.options)
        if len(subject.skills) > 1:
            raise InputError("questions are in one language: choose one with --locale")
        return subject

    def owner(self) -> Owner:
        return Owner.of(self.read().skills[0], "questions")
