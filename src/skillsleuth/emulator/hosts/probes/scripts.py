"""One JavaScript file with probes in its own code, and the marks that they stand for."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from tree_sitter import Node

from skillsleuth.corpora import load
from skillsleuth.emulator.hosts.probes.rewriting import Site, insertions, parse, rewritten, sites_in
from skillsleuth.emulator.hosts.probes.source_maps import SourceMap, read_map, without_map
from skillsleuth.model import limits
from skillsleuth.model.code import Mark

_LONG_LINE = re.compile(r"(?m)^.{1000,}")
_FUNCTIONS_IF_MINIFIED = 10
_LINES_BESIDE_MINIFIED = 100
_MOST_SOURCES = 2_000


class UnmeasurableError(Exception):
    """Its message is a clause, of which the file is the subject."""


def sign(name: str) -> re.Pattern[str]:
    return load.pattern("code/probes", "scripts", name, flags=0)


class Script:
    def __init__(self, file: Path, source: bytes, project: Path, *, is_made_here: bool) -> None:
        self._name = file.relative_to(project).as_posix()
        self._code, address = without_map(source)
        if len(self._code) > limits.MAX_SOURCE_BYTES:
            raise UnmeasurableError(f"is over {limits.MAX_SOURCE_BYTES >> 20} MB")
        self._lines = self._code.split(b"\n")
        text = self._code.decode("latin-1")  # so that offsets are those of the tree
        minified = [
            line.span()
            for line in _LONG_LINE.finditer(text)
            if len(sign("function").findall(line[0])) >= _FUNCTIONS_IF_MINIFIED
        ]
        is_mostly_minified = 2 * sum(end - start for start, end in minified) > len(text)
        self._skipped = sorted([*minified, *(m.span() for m in sign("generated").finditer(text))])
        self._map = read_map(address, file, project)
        self._sources = _own_sources(self._map, project) if self._map else {}
        if not (self._sources or is_made_here) and sign("bundle").search(text):
            raise UnmeasurableError("is a bundle, with no source map that fits the sources")
        self._own_rows = [
            row
            for row, segments in enumerate(self._map.rows if self._map and self._sources else ())
            if any(segment.source in self._sources for segment in segments)
        ]
        tree = parse(self._code)
        if tree.has_error:
            raise UnmeasurableError("could not be parsed")
        self.is_module = any(
            n.type in ("import_statement", "export_statement") for n in tree.children
        )
        found = ((site, self._mark(site)) for site in sites_in(tree, self._is_skipped))
        self.marks = _as_one_if_data({site: mark for site, mark in found if mark})
        rows = {site.node.start_point[0] for site in self.marks}
        if is_mostly_minified and len(rows) < _LINES_BESIDE_MINIFIED:
            raise UnmeasurableError("is minified")

    def probed(self, first_number: int) -> bytes:
        inserted = insertions({site: n for n, site in enumerate(self.marks, first_number)})
        code = rewritten(self._code, inserted)
        if not self._map:
            return code
        starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        in_rows = defaultdict(list)
        for offset, text in inserted:
            row = bisect_right(starts, offset) - 1
            in_rows[row].append((_units(self._lines[row][: offset - starts[row]]), len(text)))
        return code + self._map.comment(in_rows)

    def _is_skipped(self, node: Node) -> bool:
        if self._sources:
            first, last = node.start_point[0], node.end_point[0]
            if bisect_left(self._own_rows, first) == bisect_right(self._own_rows, last):
                return True
        if not self._skipped:
            return False
        at = bisect_left(self._skipped, (node.start_byte + 1,))
        return at > 0 and node.end_byte <= self._skipped[at - 1][1]

    def _mark(self, site: Site) -> Mark | None:
        node = site.node
        (row, column), (last_row, last_column) = node.start_point, node.end_point
        if self._is_skipped(node):
            return None
        if not (self._map and self._sources):
            return Mark(self._name, row + 1, last_row + 1, column, site.is_statement)
        # Only a segment at its very start will do: what a compiler adds lies between segments.
        before = self._lines[row][:column]
        starts = self._map.between(row, _units(before.rstrip()), _units(before))
        if not starts or (start := starts[-1]).source not in self._sources or start.source_row < 0:
            return None
        ends = self._map.between(last_row, 0, _units(self._lines[last_row][:last_column]))
        rows = (end.source_row for end in (start, *ends[-2:]) if end.source == start.source)
        file, line = self._sources[start.source], start.source_row + 1
        return Mark(file, line, max(rows) + 1, start.source_column, site.is_statement)


def _own_sources(source_map: SourceMap, project: Path) -> Mapping[int, str]:
    """By their place in the map. There are none if one has changed since the build."""
    is_foreign = load.pattern("code/probes", "foreign").search
    names = (name.replace(str(project), "") for name in source_map.sources)
    own = [source for source, name in enumerate(names) if not is_foreign(name)]
    found = {}
    for source in own if len(own) <= _MOST_SOURCES else ():
        if (file := source_map.file_of(source, project)) and file.suffix != ".json":
            if not source_map.was_made_from(source, file):
                return {}
            found[source] = file.relative_to(project).as_posix()
    return found


def _as_one_if_data(marks: dict[Site, Mark]) -> dict[Site, Mark]:
    """A file with no function or branch is one statement, or its tables would swell the figure."""
    statements = [site for site, mark in marks.items() if mark.is_statement]
    is_flat = all(site.node.parent and site.node.parent.type == "program" for site in statements)
    if not is_flat or len({marks[site].file for site in statements}) != 1:
        return marks
    whole = replace(marks[statements[0]], last=max(marks[site].last for site in statements))
    return {statements[0]: whole} | {site: m for site, m in marks.items() if not m.is_statement}


def _units(text: bytes) -> int:
    return len(text) if text.isascii() else len(text.decode().encode("utf-16-le")) // 2
