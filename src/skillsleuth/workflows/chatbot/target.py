"""The bot that questions are put to."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from skillsleuth.listings.subject import Subject
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.run import Origin
from skillsleuth.net.secrets import shown_url
from skillsleuth.storage import Store
from skillsleuth.workflows.audit.connection import reachable_subject
from skillsleuth.workflows.audit.identity import as_known_to
from skillsleuth.workflows.results.origins import FlagsNeededError, options_of


@dataclass(frozen=True, slots=True)
class ChatbotTarget:
    """A bot or skill, and the way to it: the argument and options of `audit`.

    `known_as` is the id that a database has for it.
    """

    path: Path
    options: AuditOptions
    known_as: str = ""

    @classmethod
    def stored(cls, origin: Origin | None, locale: str) -> Self:
        """As an earlier run took it. What may be a secret was not stored, and cannot be made up."""
        advice = "name it on the command line of `skillsleuth serve`"
        if origin is None or not origin.folder:
            raise InputError(f"no stored run says how to reach this bot; {advice}")
        try:
            options = options_of(origin, AuditOptions(locale=locale))
        except FlagsNeededError as error:
            raise InputError(f"{error.why}; {advice}: {error.flags}") from error
        return cls(Path(origin.folder), options)

    def describe(self) -> str:
        options = self.options
        place = shown_url(options.url) or options.handler or str(self.path)
        return f"via {options.api or options.via}: {place}"

    def read(self) -> Subject:
        subject = reachable_subject(self.path, self.options)
        if len(subject.skills) > 1 and not subject.minor:
            raise InputError("questions are in one language: choose one with --locale")
        main = subject.skills[0]
        return replace(subject, skills=(replace(main, id=self.known_as or main.id),))

    def as_known_to(self, store: Store) -> Self:
        return replace(self, known_as=as_known_to(store, self.read()).skills[0].id)

    def owner(self) -> Owner:
        return Owner.of(self.read().skills[0], "questions")
