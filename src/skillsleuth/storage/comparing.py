"""Two runs side by side, which may lie in two databases."""

from collections.abc import Iterator, Sequence

from sqlalchemy import exists, select

from skillsleuth.model.finding import SkillReport, Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.schema.results import audits, recordings, runs, verdicts
from skillsleuth.storage.store import Store

_BATCH = 100  # skills read at once, still compressed

Documents = tuple[bytes, bytes]


def runs_with_results(store: Store) -> set[int]:
    query = select(runs.c.id).where(exists().where(audits.c.run_id == runs.c.id))
    with store.database.transaction() as connection:
        return set(connection.scalars(query))


class StoredRun:
    """Holds only its skills' keys, so that a crawl of any size fits."""

    def __init__(self, store: Store, number: int | None) -> None:
        self.store = store
        self.run = store.run(number)
        query = select(audits.c.skill_id, audits.c.locale, audits.c.id)
        with store.database.transaction() as connection:
            rows = connection.execute(query.where(audits.c.run_id == self.run.id))
            self.keys: dict[str, int] = {f"{skill}\n{locale}": key for skill, locale, key in rows}

    def documents(self, skills: Sequence[str]) -> list[Documents | None]:
        keys = [self.keys.get(skill) for skill in skills]
        query = (
            select(recordings.c.audit_id, recordings.c.document, verdicts.c.document)
            .join(verdicts, verdicts.c.audit_id == recordings.c.audit_id)
            .where(recordings.c.audit_id.in_([key for key in keys if key is not None]))
        )
        with self.store.database.transaction() as connection:
            found = {row[0]: (row[1], row[2]) for row in connection.execute(query)}
        return [found.get(key) for key in keys]

    def report(self, documents: Documents | None) -> SkillReport | None:
        if documents is None:
            return None
        with self.store.database.explaining():
            return SkillReport(unpack(Recording, documents[0]), unpack(Verdict, documents[1]))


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
