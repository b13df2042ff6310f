"""Two runs side by side, which may lie in two databases."""

from collections.abc import Iterator, Sequence

from sqlalchemy import exists, select

from skillsleuth.model.finding import SkillReport
from skillsleuth.model.run import Run
from skillsleuth.storage.schema.results import audits, recordings, runs, verdicts
from skillsleuth.storage.store import Store

_BATCH = 100  # skills read at once, still compressed

Documents = tuple[bytes, bytes]


class StoredRun:
    """Holds only its skills' keys, so that a crawl of any size fits."""

    def __init__(self, store: Store, number: int | None) -> None:
        self.store = store
        self.run = store.run(number)
        query = select(audits.c.skill_id, audits.c.locale, audits.c.id)
        rows = store.database.rows(query.where(audits.c.run_id == self.run.id))
        self.keys: dict[str, int] = {f"{row.skill_id}\n{row.locale}": row.id for row in rows}

    def earlier(self) -> list[Run]:
        """The runs before it that have results, the newest first."""
        query = select(runs.c.id).where(exists().where(audits.c.run_id == runs.c.id))
        stored = {row.id for row in self.store.database.rows(query)}
        return [run for run in self.store.runs() if run.id < self.run.id and run.id in stored]

    def documents(self, skills: Sequence[str]) -> list[Documents | None]:
        keys = [self.keys.get(skill) for skill in skills]
        query = (
            select(recordings.c.audit_id, recordings.c.document, verdicts.c.document)
            .join(verdicts, verdicts.c.audit_id == recordings.c.audit_id)
            .where(recordings.c.audit_id.in_([key for key in keys if key is not None]))
        )
        found = {row[0]: (row[1], row[2]) for row in self.store.database.rows(query)}
        return [found.get(key) for key in keys]

    def report(self, documents: Documents | None) -> SkillReport | None:
        return self.store.unpacked(*documents) if documents else None


def unlike_pairs(
    before: StoredRun, after: StoredRun
) -> Iterator[tuple[SkillReport | None, SkillReport | None]]:
    """By skill id and locale. Those that are alike to the byte are never unpacked."""
    skills = sorted(before.keys.keys() | after.keys.keys())
    for start in range(0, len(skills), _BATCH):
        batch = skills[start : start + _BATCH]
        for old, new in zip(before.documents(batch), after.documents(batch), strict=True):
            if old != new:
                yield before.report(old), after.report(new)
