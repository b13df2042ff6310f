"""A catalogue file's rows, as skills to audit."""

from collections.abc import Iterator
from itertools import islice

from skillsleuth.listings.catalogue import cells
from skillsleuth.listings.catalogue.columns import Columns
from skillsleuth.listings.catalogue.folders import read_place
from skillsleuth.listings.catalogue.records import Record, Records
from skillsleuth.listings.catalogue.rows import RowReader
from skillsleuth.listings.folder import in_locale
from skillsleuth.model.catalogue import BadRow, Entry
from skillsleuth.model.errors import InputError

NOT_A_SKILL = "this looks like a note or a total, not a skill"


def read_listings(records: Records, columns: Columns, locale: str) -> Iterator[Entry | BadRow]:
    reader = RowReader(columns, records.top())
    for row in records.read():
        if isinstance(row, BadRow):
            yield row
            continue
        try:
            yield from _entries(records, reader, row, locale)
        except InputError as error:
            yield BadRow(row.where, str(error))


def _entries(records: Records, reader: RowReader, row: Record, locale: str) -> list[Entry]:
    if place := reader.place(row):
        path = records.path.parent / place
        declared = reader.declared_locale(row)
        found = read_place(path, locale or (declared if "-" in declared else ""))
        return [Entry(reader.skill(row, entry.skill), row.where, entry.folder) for entry in found]
    if is_total(row) or (len(row.cells) > 3 and len(list(islice(_filled(row), 2))) < 2):
        raise InputError(NOT_A_SKILL)
    return [Entry(in_locale(reader.skill(row), locale), row.where)]


def is_total(row: Record) -> bool:
    """The word, and then nothing but figures."""
    filled = _filled(row)
    is_labelled = cells.is_word(next(filled, "").rstrip(":"), "total")
    return is_labelled and not any(letter.isalpha() for cell in filled for letter in cell)


def _filled(row: Record) -> Iterator[str]:
    return filter(None, map(cells.text, row.cells.values()))
