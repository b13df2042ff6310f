"""A catalogue file of any format, as named columns and rows that can be read more than once."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from skillsleuth.files.structured import has_more_values, read_json
from skillsleuth.files.text import TextFile, read_line
from skillsleuth.listings.tables import Table, read_table
from skillsleuth.model.catalogue import BadRow
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_BULK_JSON_VALUES, MAX_ROW_CHARACTERS

_CHUNK = 1 << 16
_MAX_COLUMNS = 2000
_TOP_ROWS = 200
_ARRAY = re.compile(r'\s*(?:\{\s*"[^"]*"\s*:\s*)?\[(?=\s*[{\]])')  # alone, or as {"skills": [
_GAP = re.compile(r"[\s,]*")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')

Values = Iterator[tuple[str, Any] | BadRow]


@dataclass(frozen=True, slots=True)
class Record:
    """`cells` lacks the columns that the row does not reach, which are not known to be empty."""

    where: str
    cells: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Records:
    path: Path
    columns: tuple[str, ...]
    read: Callable[[], Iterator[Record | BadRow]]

    def top(self) -> Iterator[Record]:
        """The first rows, which show the file's habits."""
        return (row for row in islice(self.read(), _TOP_ROWS) if isinstance(row, Record))


def read_records(source: TextFile, is_column: Callable[[str], object]) -> Records:
    """The content tells the format, and the file's ending only where that fails."""
    with source.open() as file:
        start = file.read(_CHUNK)
    path = source.path
    is_lines = path.suffix.lower() in (".jsonl", ".ndjson")
    if not (_JSON.match(start) or (start.strip() and (is_lines or path.suffix.lower() == ".json"))):
        table = read_table(source, is_column)
        columns = _distinct(table.columns)
        return Records(path, columns, partial(_table_records, path, table, columns))
    values: Callable[[], Values]
    if re.match(r"\s*\{.*\}[ \t,]*\n\s*\{", start) or (is_lines and not _ARRAY.match(start)):
        values = partial(json_lines, source)
    else:
        values = partial(_array_items if _ARRAY.match(start) else _document_items, source)
    # A key that some rows leave out is still a column, and empty in those rows.
    keys: dict[str, None] = {}
    for record in _json_records(values, {}):
        if isinstance(record, Record) and len(keys) < _MAX_COLUMNS:
            keys.update(dict.fromkeys(record.cells))
    return Records(path, tuple(keys), partial(_json_records, values, keys))


def json_lines(source: TextFile, limit: int = MAX_ROW_CHARACTERS) -> Values:
    """Each value with its place."""
    with source.open() as file:
        for number, line in enumerate(iter(partial(read_line, file, limit), ""), start=1):
            where = f"{source.path}, line {number}"
            if line is None:
                yield BadRow(where, f"longer than {limit:,} characters")
            elif has_more_values(line, MAX_BULK_JSON_VALUES):
                yield BadRow(where, f"too many JSON values: the limit is {MAX_BULK_JSON_VALUES:,}")
            elif line := line.strip("\ufeff \t\n,"):
                try:
                    yield where, json.loads(line, strict=False)
                except (ValueError, RecursionError) as error:
                    yield BadRow(where, _not_json(error))


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    """A second "Example" column becomes "Example 2"."""
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        distinct.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return tuple(distinct)


def _table_records(path: Path, table: Table, columns: tuple[str, ...]) -> Iterator[Record | BadRow]:
    for row in table:
        where = f"{path}, line {row.line}"
        cells = dict(zip(columns, row.cells, strict=False))
        yield BadRow(where, row.problem) if row.problem else Record(where, cells)


def _json_records(
    values: Callable[[], Values], blank: Mapping[str, None]
) -> Iterator[Record | BadRow]:
    for item in values():
        if isinstance(item, BadRow):
            yield item
        elif not isinstance(item[1], dict):
            yield BadRow(item[0], "expected a JSON object, with one skill's details")
        elif item[1]:
            yield Record(item[0], {**blank, **_flattened(item[1])})


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """{"developer": {"name": ...}} has the column "developer.name"."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and value:
            flat.update({f"{key}.{inner}": item for inner, item in value.items()})
        else:
            flat[key] = value
    return flat


def _array_items(source: TextFile) -> Values:
    """One item at a time, since the array may be larger than memory."""
    with source.open() as file:
        text = file.read(_CHUNK)
        start = opening.end() if (opening := _ARRAY.match(text)) else 0
        line = 1 + text.count("\n", 0, start)
        text, number = text[start:], 0
        while True:
            number += 1
            try:
                found = _next_item(file, text)
            except (ValueError, RecursionError) as error:
                where = f"{source.path}, line {line + getattr(error, 'lineno', 1) - 1}"
                if number == 1:
                    raise InputError(f"{where}: {_not_json(error)}") from error
                yield BadRow(where, f"{_not_json(error)}; nothing after it could be read")
                return
            if found is None:
                return
            value, text, start, end = found
            begins = line + text.count("\n", 0, start)
            yield f"{source.path}, line {begins} (item {number})", value
            line, text = line + text.count("\n", 0, end), text[end:]


def _next_item(file: TextIO, text: str) -> tuple[Any, str, int, int] | None:
    """The item, the text that has been read, and the item's span in it. None at the end."""
    while True:
        start = gap.end() if (gap := _GAP.match(text)) else 0
        if text.startswith("]", start):
            return None
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        except json.JSONDecodeError:
            if len(text) > MAX_ROW_CHARACTERS or not (more := file.read(max(_CHUNK, len(text)))):
                raise
            text += more
        else:
            return value, text, start, end


def _document_items(source: TextFile) -> Values:
    """The longest list of objects in a document, objects keyed by id, or a single listing."""
    document = read_json(source.path, MAX_BULK_JSON_VALUES, source.encoding)
    members = list(document.values()) if isinstance(document, dict) else [document]
    lists = [m for m in members if isinstance(m, list) and m and isinstance(m[0], dict)]
    if lists:
        items = max(lists, key=len)
    elif isinstance(document, dict) and all(isinstance(member, dict) for member in members):
        items = [{"id": key, **member} for key, member in document.items()]
    else:
        items = [document]
    return ((f"{source.path}, item {n}", item) for n, item in enumerate(items, start=1))


def _not_json(error: Exception) -> str:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep, or a huge number"
    return f"not valid JSON: {cause.removesuffix(' starting at').lower()}"
