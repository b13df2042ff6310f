"""What the user does to stored seeds and paraphrases.

Each change names its set, so that a key from another set changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Row, func, select

from skillsleuth.language.text import spoken_form
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.paraphrase_sets import BY_HAND
from skillsleuth.model.phrasing import Seed
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.paraphrases import lock_set
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.phrasing import paraphrases, seeds

_GONE = "That is no longer in the set. It may have been removed in another window."


class SetEditor:
    """A change that cannot be made raises InputError. One to a paraphrase gives its seed's key."""

    def __init__(self, database: Database, set_key: int) -> None:
        self._database = database
        self._set = set_key

    def add(self, seed: int, text: str) -> None:
        with self._writing() as connection:
            text = self._checked(connection, seed, text)
            last = select(func.max(paraphrases.c.position)).filter_by(seed_id=seed)
            row = {"seed_id": seed, "position": (connection.scalar(last) or 0) + 1, "text": text}
            made = {"generated": "", "generator": BY_HAND, "form": "", "rejected": False}
            connection.execute(paraphrases.insert().values(row | made))

    def edit(self, key: int, text: str) -> int:
        with self._writing() as connection:
            row = self._paraphrase(connection, key)
            text = self._checked(connection, row.seed_id, text, but=key)
            connection.execute(paraphrases.update().filter_by(id=key).values(text=text))
            return int(row.seed_id)

    def reject(self, key: int, rejected: bool = True) -> int:
        """A generated one is kept, so that it is known if it comes again. The user's own goes."""
        with self._writing() as connection:
            row = self._paraphrase(connection, key)
            if rejected and not row.generated:
                connection.execute(paraphrases.delete().filter_by(id=key))
            else:
                connection.execute(paraphrases.update().filter_by(id=key).values(rejected=rejected))
            return int(row.seed_id)

    def expect(self, seed: int, answer: str) -> None:
        answer = _tidied(answer, limits.MAX_EXPECTED_CHARACTERS)
        with self._writing() as connection:
            self._seed(connection, seed)
            connection.execute(seeds.update().filter_by(id=seed).values(expected=answer))

    def remove(self, seed: int) -> None:
        with self._writing() as connection:
            connection.execute(seeds.delete().filter_by(id=seed, set_id=self._set))

    def clear(self) -> None:
        with self._writing() as connection:
            connection.execute(seeds.delete().filter_by(set_id=self._set))

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._database.transaction(write=True) as connection:
            lock_set(connection, self._set)
            yield connection

    def _seed(self, connection: Connection, key: int) -> Seed:
        document = connection.scalar(select(seeds.c.document).filter_by(id=key, set_id=self._set))
        if document is None:
            raise InputError(_GONE)
        return unpack(Seed, document)

    def _paraphrase(self, connection: Connection, key: int) -> "Row[int, str]":
        query = select(paraphrases.c.seed_id, paraphrases.c.generated).join(seeds)
        row = connection.execute(query.where(paraphrases.c.id == key, seeds.c.set_id == self._set))
        if (found := row.first()) is None:
            raise InputError(_GONE)
        return found

    def _checked(self, connection: Connection, key: int, text: str, but: int = 0) -> str:
        seed, text = self._seed(connection, key), _tidied(text, limits.MAX_QUESTION_CHARACTERS)
        if not spoken_form(text):
            raise InputError("A paraphrase needs some words. To leave one out, reject it.")
        slots = sorted(SLOT_REFERENCE.findall(seed.text))
        if seed.intent and sorted(SLOT_REFERENCE.findall(text)) != slots:
            named = ", ".join(f"{{{slot}}}" for slot in slots) or "none"
            raise InputError(f'"{text}" must have the same slots as its sample: {named}.')
        others = select(paraphrases.c.text).filter_by(seed_id=key).where(paraphrases.c.id != but)
        if spoken_form(text) in map(spoken_form, [seed.text, *connection.scalars(others)]):
            raise InputError(f'"{text}" is there already.')
        return text


def _tidied(text: str, most: int) -> str:
    text = storable(" ".join(text.split()))
    if len(text) > most:
        raise InputError(f"That is {len(text):,} characters long, and the limit is {most:,}.")
    return text
