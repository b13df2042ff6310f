"""Source maps of version 3: where built code came from, and the map of it with probes in.

Rows and columns count from 0, and columns in UTF-16 units.
"""

import base64
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin

from skillsleuth.files.json_shapes import as_list, as_object
from skillsleuth.files.links import within
from skillsleuth.files.structured import parse_json
from skillsleuth.files.text import text_if_readable
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError

_COMMENT = b"//# sourceMappingURL="
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_LONGEST_SEGMENT = 35
_MOST_FOLDERS = 12
_SCHEME = re.compile(r"^[a-z][\w+.-]*:/*", re.IGNORECASE)


class Segment(NamedTuple):
    """`source` is -1 where the code comes from none."""

    column: int
    source: int = -1
    source_row: int = 0
    source_column: int = 0


class SourceMap:
    def __init__(self, data: dict[str, Any], place: Path) -> None:
        """A map that makes no sense raises a ValueError."""
        mappings, root = data.get("mappings"), data.get("sourceRoot") or ""
        if not (isinstance(mappings, str) and isinstance(root, str)):
            raise ValueError("no mappings")
        if len(mappings) > 2 * limits.MAX_SOURCE_BYTES:
            raise ValueError("more mappings than its code can need")
        self._data, self._place = data, place
        self._lines = mappings.split(";")
        root = f"{root.rstrip('/')}/" if root else ""
        self.sources = [f"{root}{source}" for source in as_list(data.get("sources"))]
        self._addresses = [urljoin(place.as_uri(), source) for source in self.sources]
        self.rows = _decoded(self._lines)

    def file_of(self, source: int, project: Path) -> Path | None:
        """Bundlers name it from some folder above, or by its place on the developer's machine."""
        name = unquote(self.sources[source]).replace("\\", "/").partition("?")[0]
        parts = _SCHEME.sub("", name).split("/")[-_MOST_FOLDERS:]
        is_placed = name.startswith("/") or _SCHEME.match(name)
        tails = ["/".join(parts[first:]) for first in range(len(parts) if is_placed else 1)]
        folders = [folder for folder in self._place.parents if folder.is_relative_to(project)]
        found = (within(project, f"{folder}/{tail}") for tail in tails for folder in folders)
        return next((file for file in found if file and file.is_file()), None)

    def was_made_from(self, source: int, file: Path) -> bool:
        """As it is now, as far as the map tells."""
        then = as_list(self._data.get("sourcesContent"))[source : source + 1]
        if not (then and isinstance(then[0], str)):
            return True
        now = text_if_readable(file)
        return then[0].lstrip("\ufeff").rstrip().splitlines() == now.rstrip().splitlines()

    def between(self, row: int, first: int, last: int) -> Sequence[Segment]:
        """The segments of a row that begin from one column to another."""
        segments = self.rows[row] if row < len(self.rows) else []
        return segments[bisect_left(segments, (first,)) : bisect_left(segments, (last + 1,))]

    def comment(self, inserted: Mapping[int, Sequence[tuple[int, int]]]) -> bytes:
        """For the code in whose rows text was inserted, each given by its column and length."""
        lines = list(self._lines)
        for row, texts in inserted.items():
            if row < len(lines):
                lines[row] = _shifted(lines[row], texts)
        data = {
            "version": 3,
            "sources": self._addresses,
            "names": as_list(self._data.get("names")),
            "mappings": ";".join(lines),
        }
        inline = base64.b64encode(json.dumps(data).encode())
        return _COMMENT + b"data:application/json;base64," + inline + b"\n"


def without_map(source: bytes) -> tuple[bytes, str]:
    """The code, and the address of a map that it names at its very end."""
    code, comment, address = source.rpartition(_COMMENT)
    if comment and re.fullmatch(rb"""[^\s'"`]+\s*""", address):
        return code, address.decode(errors="replace").strip()
    return source, ""


def read_map(address: str, file: Path, project: Path) -> SourceMap | None:
    try:
        if address.startswith("data:"):
            text = base64.b64decode(address.partition(",")[2]).decode()
            return SourceMap(as_object(parse_json(text, file)), file)
        place = within(project, f"{file.parent}/{unquote(address) or f'{file.name}.map'}")
        if not place:
            return None
        return SourceMap(as_object(parse_json(text_if_readable(place), place)), place)
    except (InputError, ValueError):
        return None


def _decoded(lines: Sequence[str]) -> list[list[Segment]]:
    rows = []
    source = source_row = source_column = 0
    for line in lines:
        column, segments = 0, []
        for steps in map(_numbers, filter(None, line.split(","))):
            column += steps[0]
            if len(steps) < 4:
                segments.append(Segment(column))
                continue
            source += steps[1]
            source_row += steps[2]
            source_column += steps[3]
            segments.append(Segment(column, source, source_row, source_column))
        rows.append(sorted(segments))
    return rows


def _shifted(line: str, texts: Sequence[tuple[int, int]]) -> str:
    """A segment's first number is its distance from the one before."""
    columns, added = [column for column, _ in texts], [0]
    for _, length in texts:
        added.append(added[-1] + length)
    segments, column, before = [], 0, 0
    for segment in filter(None, line.split(",")):
        step, *others = _numbers(segment)
        column += step
        now = added[bisect_right(columns, column)]
        segments.append(_text(step + now - before, *others) if now != before else segment)
        before = now
    return ",".join(segments)


@lru_cache(maxsize=1 << 14)
def _numbers(segment: str) -> tuple[int, ...]:
    numbers, value, shift = [], 0, 0
    for digit in map(_DIGITS.index, segment[:_LONGEST_SEGMENT]):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    if shift:
        raise ValueError("a number is cut off")
    return tuple(numbers)


def _text(*numbers: int) -> str:
    text = ""
    for number in numbers:
        value = abs(number) << 1 | (number < 0)
        while value >= 32:
            text += _DIGITS[value & 31 | 32]
            value >>= 5
        text += _DIGITS[value]
    return text
