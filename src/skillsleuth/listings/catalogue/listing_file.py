"""A catalogue file's rows, as skills to audit."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from skillsleuth.listings.catalogue import cells
from skillsleuth.listings.catalogue.columns import Columns
from skillsleuth.listings.catalogue.folders import read_place
from skillsleuth.listings.catalogue.records import Record, Records
from skillsleuth.listings.catalogue.rows import RowReader
from skillsleuth.listings.folder import ALL_LOCALES
from skillsleuth.model.catalogue import BadRow, Entry
from skillsleuth.model.errors import InputError

NOT_A_SKILL = "this looks like a note or a total, not a skill"
_SAMPLE = 200  # rows


def row_reader(records: Records, columns: Columns) -> RowReader:
    top = islice(records.read(), _SAMPLE)
    return RowReader(columns, (row for row in top if isinstance(row, Record)))


def read_listings(records: Records, columns: Columns, locale: str) -> Iterator[Entry | BadRow]:
    reader = row_reader(records, columns)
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
    skill = reader.skill(row)
    if locale and locale != ALL_LOCALES:
        skill = replace(skill, locale=locale)
    return [Entry(skill, row.where)]


def is_total(row: Record) -> bool:
    """The word, and then nothing but figures."""
    filled = _filled(row)
    is_labelled = cells.is_word(next(filled, "").rstrip(":"), "total")
    return is_labelled and not any(letter.isalpha() for cell in filled for letter in cell)


def _filled(row: Record) -> Iterator[str]:
    return filter(None, map(cells.text, row.cells.values()))
