"""CSV, TSV and XLSX files as people save them, read a row at a time."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, starmap
from pathlib import Path
from typing import TextIO

from skillsleuth.files.text import TextFile, read_line
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_ROW_CHARACTERS, MAX_TITLE_ROWS

_DELIMITERS = ",\t;|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_CHARACTERS = 200_000
_TOO_LONG = f"longer than {MAX_ROW_CHARACTERS:,} characters"

Rank = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is where it begins in the file or sheet. With a `problem`, the cells are not to be
    trusted. A row that stops early has fewer cells than the table has columns."""

    line: int
    cells: tuple[str, ...]
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """Going through it reads the file afresh, and gives the rows under the header.

    Cells are stripped. Blank rows and repeats of the header are left out.
    """

    header: Row
    read: Callable[[], Iterator[Row]]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.header.cells

    def __iter__(self) -> Iterator[Row]:
        for row in self.read():
            is_blank = not (any(row.cells) or row.problem)
            if row.line > self.header.line and row.cells != self.columns and not is_blank:
                yield row


def read_table(source: TextFile, is_column: Callable[[str], object] = lambda name: False) -> Table:
    """The header is the row with the most names that `is_column` knows, on whichever sheet and
    with whichever delimiter gives the most. If it knows none, it is the first row of the usual
    width; a caller whose header is optional takes `table.header` as a row.
    """
    path = source.path
    with source.open() as file:
        magic = file.buffer.read(len(_ZIP))
    if magic == _OLD_EXCEL:
        raise InputError(f"{path}: an old or password-protected workbook; save it as XLSX or CSV")
    ranked = _sheets(path, is_column) if magic == _ZIP else _splittings(source, is_column)
    best = max(ranked, key=lambda candidate: candidate[0], default=None)
    if best is None:
        raise InputError(f"{path}: the file is empty")
    return best[1]


def _header(rows: Iterable[Row], is_column: Callable[[str], object]) -> tuple[Rank, Row] | None:
    """Ranked by the names that are known, then by how many rows share a width of two or more."""
    top = list(islice((row for row in rows if any(row.cells)), MAX_TITLE_ROWS))
    if not top:
        return None

    def known(row: Row) -> int:
        return sum(1 for cell in row.cells if cell and is_column(cell))

    widths = Counter(len(row.cells) for row in top)
    width = max(widths, key=lambda width: (widths[width], width))
    header = max(top, key=known)
    if not known(header):
        full = (row for row in top if len(row.cells) >= width)
        header = max(full, key=lambda row: min(sum(map(bool, row.cells)), 2))
    return (known(header), widths[width] if width > 1 else 0), header


def _splittings(
    source: TextFile, is_column: Callable[[str], object]
) -> Iterator[tuple[Rank, Table]]:
    with source.open() as file:
        sample = file.read(_SAMPLE_CHARACTERS)
    if sample.count("\0") > 1:
        raise InputError(f"{source.path}: not a table: expected CSV, TSV or XLSX")
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))
    lines = [f"{source.mended(line)}\n" for line in sample.split("\n")]
    for delimiter in _DELIMITERS:
        rows = (Row(n, _split(line, delimiter)) for n, line in enumerate(lines, start=1))
        if found := _header(rows, is_column):
            yield found[0], Table(found[1], partial(_text_rows, source, delimiter, found[1]))


def _split(line: str, delimiter: str) -> tuple[str, ...]:
    return _stripped(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), ()))


def _stripped(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple([cell.strip().lstrip("\ufeff") for cell in cells])


class _Lines(Iterator[str]):
    """Lines that can be given back, so that one open quote does not swallow the rows after it."""

    def __init__(self, source: TextFile, file: TextIO) -> None:
        self._source, self._file = source, file
        self._returned: deque[str] = deque()
        self.taken: list[str] = []
        self.number = self._length = 0

    def __next__(self) -> str:
        pending = self._returned
        line = pending.popleft() if pending else read_line(self._file, MAX_ROW_CHARACTERS)
        if line == "":
            raise StopIteration
        self.number += 1
        line = line and self._source.mended(line)
        self.taken.append(line or "\n")
        if line is None:
            raise OverflowError
        self._length += len(line)
        if self._length > 2 * MAX_ROW_CHARACTERS:  # too much to hold while looking for its end
            raise csv.Error
        return line

    def begin_row(self) -> int:
        self.taken, self._length = [], 0
        return self.number + 1

    def keep_only_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        self.number -= len(self.taken) - 1


def _text_rows(source: TextFile, delimiter: str, header: Row) -> Iterator[Row]:
    width = len(header.cells)
    with source.open() as file:
        lines = _Lines(source, file)
        deque(islice(lines, header.line), maxlen=0)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        row = header
        while True:
            start = lines.begin_row()
            try:
                cells = _stripped(next(reader))
            except StopIteration:
                return
            except OverflowError:
                row = Row(start, (), _TOO_LONG)
            except csv.Error:
                lines.keep_only_first()
                row = _with_stray_quote(start, lines.taken[0], delimiter, width)
            else:
                row = _fitted(start, cells, width, after_problem=bool(row.problem))
                if row.problem and any(len(_split(x, delimiter)) == width for x in lines.taken[1:]):
                    lines.keep_only_first()
                    row = _with_stray_quote(start, lines.taken[0], delimiter, width)
                elif sum(map(len, cells)) > MAX_ROW_CHARACTERS:
                    row = Row(start, (), _TOO_LONG)
            yield row


def _with_stray_quote(line: int, text: str, delimiter: str, width: int) -> Row:
    """Quotes that pair up are text in a file that quotes nothing, as many TSV files do not."""
    if text.count('"') % 2 == 0:
        for cells in (_stripped(text.split(delimiter)), _split(text, delimiter)):
            if len(cells) == width:
                return Row(line, cells)
    return Row(line, (), "a quotation mark is not closed, or not doubled inside a cell")


def _fitted(line: int, cells: tuple[str, ...], width: int, after_problem: bool) -> Row:
    """People leave out the last commas, but a short row after a broken one is a piece of it."""
    too_few = len(cells) < (width if after_problem else width / 2)
    if any(cells[width:]) or (too_few and any(cells)):
        hint = "" if too_few else "; a cell that holds the separator needs quotes"
        return Row(line, cells, f"the header has {width} cells, and this row {len(cells)}{hint}")
    return Row(line, cells[:width])


def _sheets(path: Path, is_column: Callable[[str], object]) -> Iterator[tuple[Rank, Table]]:
    from skillsleuth.listings.workbook import open_workbook  # openpyxl is slow to import

    def rows(sheet: str, width: int) -> Iterator[Row]:
        with open_workbook(path) as workbook:
            for row in starmap(_sheet_row, workbook.rows(sheet)):
                yield row if row.problem else Row(row.line, (row.cells + ("",) * width)[:width])

    with open_workbook(path) as workbook:
        for sheet in workbook.sheets:
            if found := _header(_top(starmap(_sheet_row, workbook.rows(sheet))), is_column):
                read = partial(rows, sheet, len(found[1].cells))
                yield found[0], Table(found[1], read)


def _top(rows: Iterable[Row]) -> Iterator[Row]:
    """As much as is sampled of a text file."""
    characters = 0
    for row in rows:
        yield row
        if (characters := characters + sum(map(len, row.cells))) > _SAMPLE_CHARACTERS:
            return


def _sheet_row(line: int, cells: list[str] | None) -> Row:
    return Row(line, (), _TOO_LONG) if cells is None else Row(line, _stripped(cells))
