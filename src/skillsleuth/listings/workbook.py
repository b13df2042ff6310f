"""An XLSX workbook's cells, read in bounded memory.

openpyxl holds a whole cell, row or table of shared strings before anyone can measure it, so the
XML is streamed here, and openpyxl only says what a value means.
"""

import posixpath
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Literal, NoReturn
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import (
    MAX_FILE_BYTES,
    MAX_NESTING,
    MAX_ROW_CHARACTERS,
    MAX_SHARED_STRINGS,
    MAX_WORKBOOK_BYTES,
    MAX_ZIP_RATIO,
    MB,
)

_CHUNK = 1 << 16
_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384  # the format's own limits
_LONGEST_TAG, _MOST_TAG_NAMES = 4 * MB, 10_000  # the parser holds both
_STRINGS_IN_MEMORY = 16 * MB  # the rest go to a temporary file
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError),
    *(ArithmeticError, LookupError, ValueError),
)

# An element begins, with its name and attributes; it ends; or some text comes.
Event = tuple[Literal["start", "end", "text"], str, dict[str, str]]


@contextmanager
def open_workbook(path: Path) -> Iterator["Workbook"]:
    """Failures, later ones too, are raised as InputError."""
    try:
        with zipfile.ZipFile(path) as archive, SpooledTemporaryFile(_STRINGS_IN_MEMORY) as spool:
            most = min(MAX_WORKBOOK_BYTES, max(MAX_ZIP_RATIO * path.stat().st_size, MAX_FILE_BYTES))
            if sum(part.file_size for part in archive.filelist) > most:
                raise InputError(f"{path}: over {most:,} bytes unzipped; save as CSV")
            yield Workbook(path, archive, spool)
    except (*_DAMAGED, OSError) as error:
        cause = getattr(error, "strerror", None) or "damaged, or not an XLSX workbook"
        raise InputError(f"{path}: {cause}; save it as CSV") from error


class _Text:
    """What the <t> and <v> elements hold. It is counted in full, and kept only within the limit."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._is_open = self._is_phonetic = False

    def feed(self, kind: str, value: str) -> None:
        if kind != "text":
            self._is_open = kind == "start" and value in ("t", "v")
            self._is_phonetic = kind == "start" if value == "rPh" else self._is_phonetic
        elif self._is_open and not self._is_phonetic:
            self.length += len(value)
            if self.length <= MAX_ROW_CHARACTERS:
                self._pieces.append(value)

    def take(self) -> str | None:
        """None if it is too long."""
        text = "".join(self._pieces) if self.length <= MAX_ROW_CHARACTERS else None
        self._pieces, self.length = [], 0
        return text


class Workbook:
    """`sheets` names the parts that hold its visible worksheets."""

    def __init__(self, path: Path, archive: zipfile.ZipFile, spool: IO[bytes]) -> None:
        self._path, self._archive, self._spool = path, archive, spool
        self._offsets = array("Q", [0])
        self._too_long: set[int] = set()
        self._dates: dict[int, bool] = {}  # by style, and whether it is a length of time
        self._is_1904 = False
        self.sheets: list[str] = []
        main = next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")
        worksheets = self._related(main, "worksheet")
        for name, attributes in self._elements(main):
            if name == "workbookPr":
                self._is_1904 = attributes.get("date1904") in ("1", "true")
            elif name == "sheet" and attributes.get("state", "visible") == "visible":
                ids = (value for key, value in attributes.items() if key.endswith(":id"))
                self.sheets += (worksheets.pop(key) for key in ids if key in worksheets)
        for part in list(self._related(main, "sharedStrings").values())[:1]:
            self._read_strings(part)
        for part in list(self._related(main, "styles").values())[:1]:
            self._read_styles(part)

    def rows(self, sheet: str) -> Iterator[tuple[int, list[str] | None]]:
        """Each with its number. One that is over the limit has None for its cells."""
        text, cells, cell = _Text(), list[str](), dict[str, str]()
        line = column = length = total = 0
        for kind, name, attributes in self._events(sheet):
            text.feed(kind, name)
            if (kind, name) == ("start", "row"):
                line = int(float(attributes.get("r", line + 1)))
                cells, column, length = [], 0, 0
                if line > _SHEET_ROWS:
                    return
            elif (kind, name) == ("start", "c"):
                cell, letters = attributes, attributes.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
            elif (kind, name) == ("end", "c"):
                written = text.take()
                value = self._value(written, cell) if length <= MAX_ROW_CHARACTERS else None
                length += MAX_ROW_CHARACTERS + 1 if value is None else len(value)
                total += len(value or "")
                if value and column <= _SHEET_COLUMNS:
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = value
            elif (kind, name) == ("end", "row"):
                if total > MAX_WORKBOOK_BYTES:  # a shared string can be used any number of times
                    self._refuse(f"over {MAX_WORKBOOK_BYTES:,} characters in a sheet")
                yield line, cells if length <= MAX_ROW_CHARACTERS else None

    def _value(self, written: str | None, cell: dict[str, str]) -> str | None:
        kind = cell.get("t", "n")
        if not written:
            return written
        if kind == "s":
            return self._shared(int(written))
        if kind == "b":
            return str(written.strip() in ("1", "true"))
        if kind == "n":
            return self._number(written, int(cell.get("s") or 0))
        return str(unescape(written))

    def _number(self, written: str, style: int) -> str:
        number = float(written) if set(written) & set(".eE") else int(written)
        if style in self._dates:
            with suppress(OverflowError, ValueError):
                epoch = MAC_EPOCH if self._is_1904 else WINDOWS_EPOCH
                return str(from_excel(number, epoch, timedelta=self._dates[style]))
        return str(number)

    def _shared(self, index: int) -> str | None:
        if index in self._too_long:
            return None
        start, end = self._offsets[index : index + 2]
        self._spool.seek(start)
        return self._spool.read(end - start).decode(errors="surrogatepass")

    def _read_strings(self, part: str) -> None:
        text = _Text()
        for kind, name, _ in self._events(part):
            text.feed(kind, name)
            if (kind, name) == ("end", "si"):
                if len(self._offsets) > MAX_SHARED_STRINGS:
                    self._refuse(f"over {MAX_SHARED_STRINGS:,} different texts")
                if (string := text.take()) is None:
                    self._too_long.add(len(self._offsets) - 1)
                self._spool.write(unescape(string or "").encode(errors="surrogatepass"))
                self._offsets.append(self._spool.tell())

    def _read_styles(self, part: str) -> None:
        """A date is a number with a style that shows it as one."""
        formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        style = None
        for name, attributes in self._elements(part):
            if name == "numFmt":
                formats[attributes["numFmtId"]] = attributes.get("formatCode", "")[:255]
            elif name in ("cellXfs", "cellStyleXfs"):
                style = 0 if name == "cellXfs" else None
            elif name == "xf" and style is not None:
                if is_date_format(code := formats.get(attributes.get("numFmtId", ""), "")):
                    self._dates[style] = is_timedelta_format(code)
                style += 1

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of that kind which a part refers to, by their ids."""
        folder, name = posixpath.split(part)
        listing, present = posixpath.join(folder, "_rels", f"{name}.rels"), self._archive.NameToInfo
        targets = {
            link["Id"]: posixpath.normpath(posixpath.join("/", folder, link["Target"])).lstrip("/")
            for _, link in (self._elements(listing) if listing in present else ())
            if link.get("Type", "").endswith(f"/{kind}")
        }
        return {key: target for key, target in targets.items() if target in present}

    def _elements(self, part: str) -> Iterator[tuple[str, dict[str, str]]]:
        """Of a part that describes the workbook, and so is held in memory."""
        if self._archive.getinfo(part).file_size > MAX_FILE_BYTES:
            self._refuse(f"its {part} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
        return ((name, rest) for kind, name, rest in self._events(part) if kind == "start")

    def _events(self, part: str) -> Iterator[Event]:
        if self._archive.getinfo(part).compress_type > zipfile.ZIP_DEFLATED:
            raise ValueError("zipfile unpacks other methods without a limit")
        events: list[Event] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, rest: events.append(("start", _local(tag), rest))
        parser.EndElementHandler = lambda tag: events.append(("end", _local(tag), {}))
        parser.CharacterDataHandler = lambda text: events.append(("text", text, {}))
        parser.StartDoctypeDeclHandler = lambda *_: self._refuse("its XML declares entities")
        depth = silent = 0
        with self._archive.open(part) as file:
            while True:
                chunk = file.read(_CHUNK)
                parser.Parse(chunk, not chunk)
                silent = 0 if events else silent + len(chunk)
                depth += sum((kind == "start") - (kind == "end") for kind, _, _ in events)
                names = len(parser.intern)
                if silent > _LONGEST_TAG or depth > MAX_NESTING or names > _MOST_TAG_NAMES:
                    raise ValueError("no spreadsheet writes such XML")
                yield from events
                events.clear()
                if not chunk:
                    return

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self._path}: {cause}; save as CSV")


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]
