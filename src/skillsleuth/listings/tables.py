"""CSV, TSV and XLSX files as people save them, read a row at a time."""

import csv
import zipfile
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO
from warnings import catch_warnings

from skillsleuth.listings.encodings import open_text, read_line
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import (
    MAX_ROW_CHARACTERS,
    MAX_TITLE_ROWS,
    MAX_WORKBOOK_BYTES,
    MAX_ZIP_RATIO,
)

_DELIMITERS = ",\t;|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_CHARACTERS = 200_000
_SHEET_ROWS = 1_048_576  # the format's own limit; openpyxl would count up to any row number
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)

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


def read_table(path: Path, is_column: Callable[[str], object] = lambda name: False) -> Table:
    """The header is the row with the most names that `is_column` knows, on whichever sheet and
    with whichever delimiter gives the most. If it knows none, it is the first row of the usual
    width; a caller whose header is optional takes `table.header` as a row.
    """
    with open_text(path) as file:
        magic = file.buffer.read(len(_ZIP))
    if magic == _OLD_EXCEL:
        raise InputError(f"{path}: an old or password-protected workbook; save it as XLSX or CSV")
    ranked = _sheets(path, is_column) if magic == _ZIP else _splittings(path, is_column)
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


def _splittings(path: Path, is_column: Callable[[str], object]) -> Iterator[tuple[Rank, Table]]:
    with open_text(path) as file:
        sample = file.read(_SAMPLE_CHARACTERS)
    if sample.count("\0") > 1:
        raise InputError(f"{path}: not a table: expected CSV, TSV or XLSX")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = [f"{line}\n" for line in sample.split("\n")]
    for delimiter in _DELIMITERS:
        rows = (Row(n, _split(line, delimiter)) for n, line in enumerate(lines, start=1))
        if found := _header(rows, is_column):
            yield found[0], Table(found[1], partial(_text_rows, path, delimiter, found[1]))


def _split(line: str, delimiter: str) -> tuple[str, ...]:
    return _stripped(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), ()))


def _stripped(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple([cell.strip().lstrip("\ufeff") for cell in cells])


class _Lines:
    """Lines that can be given back, so that one open quote does not swallow the rows after it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._returned: deque[str] = deque()
        self.taken: list[str] = []
        self.number = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        pending = self._returned
        line = pending.popleft() if pending else read_line(self._file, MAX_ROW_CHARACTERS)
        if line == "":
            raise StopIteration
        self.number += 1
        self.taken.append(line or "\n")
        if line is None:
            raise OverflowError
        return line

    def keep_only_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        self.number -= len(self.taken) - 1


def _text_rows(path: Path, delimiter: str, header: Row) -> Iterator[Row]:
    width = len(header.cells)
    with open_text(path) as file:
        lines = _Lines(file)
        deque(islice(lines, header.line), maxlen=0)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        row = header
        while True:
            lines.taken, start = [], lines.number + 1
            try:
                cells = _stripped(next(reader))
            except StopIteration:
                return
            except OverflowError:
                row = Row(start, (), f"longer than {MAX_ROW_CHARACTERS:,} characters")
            except csv.Error:
                lines.keep_only_first()
                row = _with_stray_quote(start, lines.taken[0], delimiter, width)
            else:
                row = _fitted(start, cells, width, after_problem=bool(row.problem))
                if row.problem and any(len(_split(x, delimiter)) == width for x in lines.taken[1:]):
                    lines.keep_only_first()
                    row = _with_stray_quote(start, lines.taken[0], delimiter, width)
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


def _sheets(path: Path, is_column: Callable[[str], object]) -> list[tuple[Rank, Table]]:
    tables = []
    with _workbook(path) as book:
        for index, sheet in enumerate(book.worksheets):
            if sheet.sheet_state == "visible" and (found := _header(_cells(sheet), is_column)):
                read = partial(_sheet_rows, path, index, len(found[1].cells))
                tables.append((found[0], Table(found[1], read)))
    return tables


def _sheet_rows(path: Path, index: int, width: int) -> Iterator[Row]:
    with _workbook(path) as book:
        for row in _cells(book.worksheets[index]):
            yield Row(row.line, (row.cells + ("",) * width)[:width])


def _cells(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    def texts(values: Sequence[object]) -> Iterator[str]:
        return ("" if value is None else unescape(str(value)) for value in values)

    sheet.reset_dimensions()  # some programs declare a sheet to be a single cell
    for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS), start=1):
        yield Row(line, _stripped(texts(values)))


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            most = min(MAX_WORKBOOK_BYTES, MAX_ZIP_RATIO * path.stat().st_size)
            if sum(part.file_size for part in zipfile.ZipFile(file).filelist) > most:
                raise InputError(f"{path}: over {most:,} bytes unzipped; save as CSV")
            with catch_warnings(action="ignore"):  # about styles
                book = load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                yield book
    except _DAMAGED as error:
        raise InputError(f"{path}: damaged, or not an XLSX workbook; save it as CSV") from error
