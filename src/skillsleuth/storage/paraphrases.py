"""Seeds and their paraphrases. Generating again never undoes what the user wrote or rejected.

to_test = ParaphraseSets(store.database).merge(Owner.of(skill), [(seed, paraphrases), ...])
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select
from sqlalchemy.exc import IntegrityError

from skillsleuth.language.text import spoken_form
from skillsleuth.model.paraphrase_sets import Owner, SeedSet, StoredParaphrase, StoredSeed
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.phrasing import paraphrases, seed_sets, seeds

# What the user has not touched, and a generator may therefore replace.
_UNTOUCHED = (paraphrases.c.text == paraphrases.c.generated) & ~paraphrases.c.rejected


class ParaphraseSets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def merge(
        self, owner: Owner, generated: Sequence[tuple[Seed, Sequence[Paraphrase]]]
    ) -> list[list[Paraphrase]]:
        """Store a run's seeds and paraphrases. For each seed in turn, what should be tested."""
        set_key = self.open_set(owner)
        keys = self.put_seeds(set_key, [(seed, "") for seed, _ in generated])
        self.regenerate({key: found for key, (_, found) in zip(keys, generated, strict=True)})
        entries = {entry.key: entry for entry in self.entries(set_key)}
        return [entries[key].to_test if key in entries else [] for key in keys]

    def open_set(self, owner: Owner) -> int:
        """The key of the owner's set, which is made if need be."""
        named = {"kind": owner.kind, "skill_id": owner.skill_id, "locale": owner.locale}
        with self._database.transaction(write=True) as connection:
            with suppress(IntegrityError), connection.begin_nested():
                connection.execute(seed_sets.insert().values(name=owner.name, **named))
            return int(connection.execute(select(seed_sets.c.id).filter_by(**named)).scalar_one())

    def put_seeds(
        self, set_key: int, given: Sequence[tuple[Seed, str]], *, typed: bool = False
    ) -> list[int]:
        """Each seed with its expected answer; gives their keys.

        Typed seeds are added to the set. Others stand for a whole file or model, so those that it
        no longer has are retired.
        """
        in_set = seeds.c.set_id == set_key
        with self._database.transaction(write=True) as connection:
            lock_set(connection, set_key)
            if not typed:
                connection.execute(seeds.update().where(in_set).values(retired=~seeds.c.typed))
            last = connection.scalar(select(func.max(seeds.c.position)).where(in_set)) or 0
            return [
                _put_seed(connection, set_key, seed, expected, position, typed)
                for position, (seed, expected) in enumerate(given, start=last + 1)
            ]

    def regenerate(self, generated: dict[int, Sequence[Paraphrase]]) -> None:
        """By seed key. A seed that has been removed meanwhile is passed over."""
        with self._database.transaction(write=True) as connection:
            for key in sorted(generated):
                if connection.scalar(select(seeds.c.id).filter_by(id=key).with_for_update()):
                    _regenerate(connection, key, generated[key])

    def sets(self) -> list[SeedSet]:
        return self._sets(seed_sets.c.id > 0)

    def seed_set(self, key: int) -> SeedSet | None:
        return next(iter(self._sets(seed_sets.c.id == key)), None)

    def entries(self, set_key: int, offset: int = 0, limit: int | None = None) -> list[StoredSeed]:
        query = select(seeds).filter_by(set_id=set_key, retired=False)
        query = query.order_by(seeds.c.position, seeds.c.id).offset(offset).limit(limit)
        below = select(paraphrases).order_by(paraphrases.c.position, paraphrases.c.id)
        below = below.where(paraphrases.c.seed_id.in_(query.with_only_columns(seeds.c.id)))
        wordings: dict[int, list[StoredParaphrase]] = defaultdict(list)
        with self._database.transaction() as connection:
            for row in connection.execute(below):
                wordings[row.seed_id].append(_stored_paraphrase(row))
            return [
                StoredSeed(r.id, unpack(Seed, r.document), r.expected, tuple(wordings[r.id]))
                for r in connection.execute(query)
            ]

    def _sets(self, chosen: ColumnElement[bool]) -> list[SeedSet]:
        current = (seeds.c.set_id == seed_sets.c.id) & ~seeds.c.retired
        kept = select(func.count()).select_from(seeds.join(paraphrases))
        query = select(
            seed_sets,
            select(func.count()).where(current).scalar_subquery().label("seeds"),
            kept.where(current, ~paraphrases.c.rejected).scalar_subquery().label("kept"),
        )
        return [
            SeedSet(r.id, Owner(r.kind, r.skill_id, r.locale, r.name), r.seeds, r.kept)
            for r in self._database.rows(query.where(chosen).order_by(seed_sets.c.id.desc()))
        ]


def lock_set(connection: Connection, set_key: int) -> None:
    """Makes writers of one set take turns on PostgreSQL, as they do on SQLite anyway."""
    connection.execute(select(seed_sets.c.id).filter_by(id=set_key).with_for_update())


def _put_seed(
    connection: Connection, set_key: int, seed: Seed, expected: str, position: int, typed: bool
) -> int:
    named = {"set_id": set_key, "identity": f"{seed.intent} {seed.text.casefold()}"}
    values: dict[str, Any] = {"document": pack(seed), "retired": False}
    if expected:  # a file without answers does not wipe those given in the web app
        values["expected"] = storable(expected)
    values |= {"typed": True} if typed else {"position": position}
    known = seeds.update().filter_by(**named).values(values).returning(seeds.c.id)
    if key := connection.scalar(known):
        return int(key)
    row = {"expected": "", "typed": typed, "position": position} | named | values
    return int(connection.execute(seeds.insert().values(row).returning(seeds.c.id)).scalar_one())


def _regenerate(connection: Connection, seed: int, generated: Sequence[Paraphrase]) -> None:
    """A paraphrase that comes again keeps its key, so that a page left open still works."""
    of_seed = paraphrases.c.seed_id == seed
    fresh = {spoken_form(new.text): (place, new) for place, new in enumerate(generated)}
    for row in connection.execute(select(paraphrases).where(of_seed, ~_UNTOUCHED)):
        for text in (row.text, row.generated):
            fresh.pop(spoken_form(text), None)
    for row in connection.execute(select(paraphrases).where(of_seed, _UNTOUCHED)).all():
        this = (paraphrases.c.id == row.id) & _UNTOUCHED
        again = fresh.pop(spoken_form(row.text), None)
        if again is None:
            connection.execute(paraphrases.delete().where(this))
        elif again != (row.position, _stored_paraphrase(row).paraphrase):
            connection.execute(paraphrases.update().where(this).values(_columns(*again)))
    if fresh:
        rows = [{"seed_id": seed, "rejected": False, **_columns(*new)} for new in fresh.values()]
        connection.execute(paraphrases.insert(), rows)


def _columns(position: int, paraphrase: Paraphrase) -> dict[str, Any]:
    text = storable(paraphrase.text)
    made = {"generator": paraphrase.generator, "form": paraphrase.form, "score": paraphrase.score}
    return {"position": position, "text": text, "generated": text, **made}


def _stored_paraphrase(row: Row[Any]) -> StoredParaphrase:
    score = row.score if row.text == row.generated else None  # or the filter scored other words
    paraphrase = Paraphrase(row.text, row.generator, row.form, score)
    return StoredParaphrase(row.id, paraphrase, row.generated, row.rejected)
