"""What an audit needs of a database, in terms that need no SQLAlchemy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from skillsleuth.model.finding import Crash, SkillReport
from skillsleuth.model.review import Review
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.model.skill import Skill
from skillsleuth.storage.documents import pack
from skillsleuth.storage.rows import ReportRows, report_rows

Save = Callable[[SkillReport, RuleSettings, Origin], int]


@dataclass(frozen=True, slots=True)
class StoredProject:
    """`audits` has the latest one from each folder. It is empty if there are only questions."""

    skill_id: str
    name: str
    audits: dict[str, int] = field(default_factory=dict)


class Keeper(ABC):
    """A Store, in this process or another."""

    @contextmanager
    def new_run(
        self, command: str, versions: Callable[[], Mapping[str, str]], *, single: bool = False
    ) -> Iterator[Save]:
        """Gives what saves a report, and returns the run's number.

        The run begins with its first report, when the models that `versions` names have been
        fetched. An error leaves it unfinished, unless it was to have a `single` report.
        """
        run, is_over = None, single

        def save(report: SkillReport, settings: RuleSettings, origin: Origin) -> int:
            nonlocal run
            run = run or self.start_run(command, versions())
            try:
                self.save(run, report, settings, origin)
            except KeyboardInterrupt:  # the work is done, and storing it takes a moment
                self.save(run, report, settings, origin)
                raise
            return run

        try:
            yield save
            is_over = True
        finally:
            if run and is_over:
                self.finish_run(run)

    def save(
        self, run: int, report: SkillReport, settings: RuleSettings, origin: Origin | None = None
    ) -> None:
        """All or nothing. Saving a skill and locale again in one run replaces the first report."""
        self.save_rows(run, report_rows(report, pack(settings), origin or Origin()))

    @abstractmethod
    def start_run(self, command: str, versions: Mapping[str, str] | None = None) -> int: ...

    @abstractmethod
    def save_rows(self, run: int, rows: ReportRows) -> None: ...

    @abstractmethod
    def finish_run(self, run: int) -> None: ...

    @abstractmethod
    def projects(self, ids: Collection[str]) -> list[StoredProject]: ...

    @abstractmethod
    def audited_skill(self, audit: int) -> Skill | None: ...

    @abstractmethod
    def hidden_crashes(
        self, skills: Collection[str], ignored: Collection[str]
    ) -> dict[str, tuple[Crash, ...]]: ...

    @abstractmethod
    def reviews(self, fingerprints: Collection[str] | None = None) -> dict[str, Review]: ...

    @abstractmethod
    def pseudonym_key(self) -> bytes: ...
