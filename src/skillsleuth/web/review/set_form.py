"""The form of a set's page. Whichever button is pressed, all that was typed in it is saved."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from skillsleuth.model.errors import InputError
from skillsleuth.model.paraphrase_sets import SeedSet, StoredSeed
from skillsleuth.reports.inert import inert
from skillsleuth.storage.paraphrase_edits import SetEditor
from skillsleuth.workflows.chatbot.editor import ParaphraseEditor

# A seed's key, and for a text the paraphrase's.
_FIELD = re.compile(r"(new|expected|text)-([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True, slots=True)
class FormError:
    """`typed` is what could not be saved from the `field`. `place` counts the seeds before the
    field's, and is None if no page has that field."""

    message: str
    field: str = ""
    typed: str = ""
    place: int | None = None


class SetForm:
    """`touched` holds the keys of the seeds in which something was typed."""

    def __init__(
        self, editor: ParaphraseEditor, chosen: SeedSet, fields: Mapping[str, str]
    ) -> None:
        self.edits = SetEditor(editor.store.database, chosen.key)
        self.errors: list[FormError] = []
        self.touched: list[int] = []
        self._editor, self._set, self._fields = editor, chosen, fields

    def save_edits(self, rejected: int = 0) -> None:
        """A field counts only if it differs from what the page first showed, so that an old page
        undoes nothing. A paraphrase that is being `rejected` need not be fit to save."""
        for name, text in self._fields.items():
            was = self._fields.get(f"was-{name}", "")
            if not (named := _FIELD.fullmatch(name)) or text.split() == was.split():
                continue
            kind, seed, row = named[1], int(named[2]), int(named[3] or 0)
            self.touched.append(seed)
            with suppress(InputError) if 0 < row == rejected else self.catching(name):
                self._save(kind, seed, row, text, was)

    def save_questions(self) -> None:
        if (text := self._fields.get("questions", "")).strip():
            with self.catching("questions"):
                latest = self._editor.paraphrase_sets.seed_set(self._set.key)
                self._editor.add_questions(latest or self._set, text)

    @contextmanager
    def catching(self, field: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            typed = self._fields.get(field, "")
            self.errors.append(FormError(str(error), field, typed, self._place(field)))

    def _place(self, field: str) -> int | None:
        if not (named := _FIELD.fullmatch(field)) or (seed := int(named[2])) not in self._entries:
            return None
        editable = [each.key for each in self._entries[seed].wordings if not each.rejected]
        is_shown = not named[3] or int(named[3]) in editable
        return list(self._entries).index(seed) if is_shown else None

    def _save(self, kind: str, seed: int, row: int, text: str, was: str) -> None:
        entry = self._entries.get(seed)
        wordings = {each.key: each.paraphrase.text for each in entry.wordings} if entry else {}
        if kind == "expected":
            _check_unchanged(entry.expected if entry else was, was, text)
            self.edits.expect(seed, text)
        elif row in wordings:
            _check_unchanged(wordings[row], was, text)
            self.edits.edit(row, text)
        elif text.split() not in map(str.split, wordings.values()):
            # New, or the edit of one that has since been generated away.
            self.edits.add(seed, text)

    @cached_property
    def _entries(self) -> dict[int, StoredSeed]:
        return {entry.key: entry for entry in self._editor.paraphrase_sets.entries(self._set.key)}


def _check_unchanged(stored: str, was: str, typed: str) -> None:
    if inert(stored).split() not in (was.split(), typed.split()):
        raise InputError(
            f'Another window has changed it to "{stored}". Save again to replace that.'
        )
