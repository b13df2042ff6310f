"""Saving reports and reading them back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_bytes
from typing import Any, Self

from sqlalchemy import Column, exists, func, select
from sqlalchemy.exc import IntegrityError

from skillsleuth.model.errors import InputError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Crash, Exhibit, SkillReport, Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.model.review import Review, ReviewState, reviewed
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin, RuleCount, Run
from skillsleuth.model.skill import Skill, locale_order
from skillsleuth.storage import queries, saving
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import Record
from skillsleuth.storage.hidden_crashes import hidden_crashes
from skillsleuth.storage.keeper import Keeper, StoredProject
from skillsleuth.storage.migrations import make_current
from skillsleuth.storage.projects import stored_projects
from skillsleuth.storage.queries import FindingRow, Grouping, Page, SkillRow, Total
from skillsleuth.storage.reviews import read_reviews, write_review
from skillsleuth.storage.rows import ReportRows
from skillsleuth.storage.runs import read_runs
from skillsleuth.storage.schema.base import MAX_KEY
from skillsleuth.storage.schema.results import (
    audits,
    exhibits,
    findings,
    pseudonym_keys,
    recordings,
    rule_settings,
    runs,
    verdicts,
)

PAGE_SIZE = 50
_BATCH = 50  # reports read at once, still compressed


class Store(Keeper):
    """A run holds one report for each skill and locale. Failures are raised as InputError."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @classmethod
    def open(cls, target: str | Path, *, create: bool = True) -> Self:
        """A file or a URL, created or migrated as need be. Use the result in a `with`."""
        database = Database(target, create=create)
        try:
            make_current(database, create=create)
        except BaseException:
            database.close()
            raise
        return cls(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.database.close()

    # Writing

    def start_run(self, command: str, versions: Mapping[str, str] | None = None) -> int:
        with self.database.transaction(write=True) as connection:
            return saving.start_run(connection, command, versions or {})

    def finish_run(self, run: int) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute(runs.update().filter_by(id=run), {"finished_at": datetime.now(UTC)})

    def save_rows(self, run: int, rows: ReportRows) -> None:
        with self.database.transaction(write=True) as connection:
            saving.save_reports(connection, run, [rows])

    def review(self, fingerprint: str, state: ReviewState | None, note: str = "") -> None:
        """Confirm or dismiss a finding in every run, past and future. None takes that back."""
        with self.database.transaction(write=True) as connection:
            write_review(connection, fingerprint, state, note)

    # Runs and whole reports

    def runs(self) -> list[Run]:
        """The newest first, those that have stored nothing yet included."""
        with self.database.transaction() as connection:
            rows = connection.execute(select(runs).order_by(runs.c.id.desc())).all()
            return read_runs(connection, rows)

    def run(self, number: int | None = None) -> Run:
        """The run with that number, or else the latest one that stored anything."""
        name = self.database.name
        with self.database.transaction() as connection:
            latest = connection.scalar(select(func.max(audits.c.run_id)))
            if latest is None:
                raise InputError(f"{name}: no audit is stored yet")
            number = latest if number is None else number
            query = select(runs).join(audits).where(runs.c.id == number).limit(1)
            row = connection.execute(query).first() if 0 < number <= latest else None
            if row is None:
                raise InputError(f"{name}: no results for run {number}; the latest is run {latest}")
            return read_runs(connection, [row])[0]

    def audits(self, chosen: Filter) -> list[int]:
        """The keys of the skills that the filter keeps, by skill id, the main locale first."""
        query = select(audits.c.skill_id, audits.c.locale, audits.c.id)
        rows = self.database.rows(query.where(queries.is_selected(self._with_run(chosen))))
        # Sorted here, since databases collate differently.
        rows = sorted(rows, key=lambda row: (row.skill_id, locale_order(row.locale)))
        return [row.id for row in rows]

    def reports(self, run: int | None = None) -> Iterator[SkillReport]:
        """A whole run, by skill id and locale."""
        return self.judged(self.audits(Filter(self.run(run).id)))

    def judged(self, keys: Sequence[int]) -> Iterator[SkillReport]:
        """As the rules left them, without reviews.

        One is unpacked at a time, and no lock is held between them.
        """
        key = recordings.c.audit_id
        has_media = exists().where(exhibits.c.audit_id == key)
        query = select(key, recordings.c.document, verdicts.c.document, has_media)
        query = query.join(verdicts, verdicts.c.audit_id == key)
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            rows = {row[0]: row for row in self.database.rows(query.where(key.in_(batch)))}
            for audit, recording, verdict, media in (rows[each] for each in batch if each in rows):
                report = self.unpacked(recording, verdict)
                yield replace(report, exhibits=self._exhibits(audit)) if media else report

    def unpacked(self, recording: bytes, verdict: bytes) -> SkillReport:
        unpack = self.database.unpack
        return SkillReport(unpack(Recording, recording), unpack(Verdict, verdict))

    def report(self, audit: int) -> SkillReport | None:
        """One skill's report with its dismissed findings suppressed. None if there is none."""
        for report in self.judged([audit] if 0 < audit <= MAX_KEY else []):
            return reviewed(report, self.reviews([f.fingerprint for f in report.verdict.findings]))
        return None

    def audited_skill(self, audit: int) -> Skill | None:
        return next((report.recording.skill for report in self.judged([audit])), None)

    def projects(self, ids: Collection[str]) -> list[StoredProject]:
        return stored_projects(self.database, ids)

    def reviews(self, fingerprints: Collection[str] | None = None) -> dict[str, Review]:
        """By fingerprint: all of them, or those asked for."""
        with self.database.transaction() as connection:
            return read_reviews(connection, fingerprints)

    def hidden_crashes(
        self, skills: Collection[str], ignored: Collection[str]
    ) -> dict[str, tuple[Crash, ...]]:
        with self.database.transaction() as connection:
            return hidden_crashes(connection, skills, ignored)

    def settings(self, run: int, skill: Skill) -> RuleSettings:
        """The rule settings that the skill was audited with."""
        return self._kept_with(run, skill, rule_settings.c.document, RuleSettings)

    def origin(self, run: int, skill: Skill) -> Origin:
        return self._kept_with(run, skill, recordings.c.origin, Origin)

    def find_fingerprint(
        self, prefix: str, run: int | None = None
    ) -> dict[str, tuple[int, list[int]]]:
        """For each fingerprint that begins so, the latest run and its audits that have it."""
        query = (
            select(findings.c.fingerprint, audits.c.run_id, audits.c.id)
            .join(audits, audits.c.id == findings.c.audit_id)
            .where(findings.c.fingerprint.startswith(prefix, autoescape=True))
            .order_by(audits.c.run_id, audits.c.id)
        )
        if run is not None:
            query = query.where(audits.c.run_id == self.run(run).id)
        latest: dict[str, tuple[int, list[int]]] = {}
        for fingerprint, number, audit in self.database.rows(query):
            if fingerprint not in latest or latest[fingerprint][0] != number:
                latest[fingerprint] = number, []
            latest[fingerprint][1].append(audit)
        return latest

    def pseudonym_key(self) -> bytes:
        """The secret that keeps this database's pseudonyms steady and unguessable."""
        key: bytes | None = self.database.value(select(pseudonym_keys.c.secret))
        if key is None:
            with suppress(IntegrityError), self.database.transaction(write=True) as connection:
                connection.execute(pseudonym_keys.insert().values(id=1, secret=token_bytes()))
        return key or self.pseudonym_key()

    # Lists and totals, which read no recording

    def skills(self, chosen: Filter, offset: int = 0, limit: int = PAGE_SIZE) -> Page[SkillRow]:
        """Worst first. Given rules or severities, only the skills that have such a finding."""
        chosen = self._with_run(chosen)
        with self.database.transaction() as connection:
            return queries.skills(connection, chosen, offset, limit)

    def findings(
        self, chosen: Filter, offset: int = 0, limit: int = PAGE_SIZE, *, suppressed: bool = False
    ) -> Page[FindingRow]:
        """Worst first: those that are shown, or else the suppressed and dismissed ones."""
        chosen = self._with_run(chosen)
        with self.database.transaction() as connection:
            return queries.found(connection, chosen, offset, limit, suppressed)

    def totals(self, chosen: Filter, by: Grouping, limit: int | None = None) -> list[Total]:
        """Largest first, but depths in order. Depth is in turns; 0 is a fault of the listing."""
        chosen = self._with_run(chosen)
        with self.database.transaction() as connection:
            return queries.totals(connection, chosen, by, limit)

    def rule_counts(self, chosen: Filter) -> dict[str, RuleCount]:
        """For each rule, how many skills were checked and how many not."""
        chosen = self._with_run(chosen)
        with self.database.transaction() as connection:
            return queries.rule_counts(connection, chosen)

    def tally(self, chosen: Filter, column: str) -> dict[Any, int]:
        """How many skills have each "status", "seed", "category" or "developer"."""
        value = audits.c[column]
        query = select(value, func.count()).where(queries.is_selected(self._with_run(chosen)))
        return {row[0]: row[1] for row in self.database.rows(query.group_by(value))}

    def _kept_with(self, run: int, skill: Skill, column: Column[Any], kind: type[Record]) -> Record:
        query = select(column).join(audits).filter_by(skill_id=skill.id, locale=skill.locale)
        ((document,),) = self.database.rows(query.filter_by(run_id=run))
        return self.database.unpack(kind, document)

    def _exhibits(self, audit: int) -> tuple[Exhibit, ...]:
        query = select(exhibits).filter_by(audit_id=audit).order_by(exhibits.c.position)
        rows, unpack = self.database.rows(query), self.database.unpack
        return tuple(Exhibit(unpack(str, row.url), row.media_type, row.content) for row in rows)

    def _with_run(self, chosen: Filter) -> Filter:
        is_plausible = chosen.run is not None and 0 < chosen.run <= MAX_KEY
        return chosen if is_plausible else replace(chosen, run=self.run(chosen.run).id)
