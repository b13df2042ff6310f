"""A Node skill's own files with probes in, kept beside its copy for the host to run instead."""

import json
from collections.abc import Iterable
from pathlib import Path

from skillsleuth.emulator.hosts.probes.rewriting import insertions, parse, rewritten, sites_in
from skillsleuth.model.code import Mark


class ProbedScripts:
    def __init__(self, project: Path, files: Iterable[Path]) -> None:
        self.project = project
        self.folder = project.parent / "probed"
        self.marks: list[Mark] = []
        for file in files:
            if file.suffix in (".js", ".cjs", ".mjs") and file.is_file():
                self.add(file)

    def add(self, file: Path) -> None:
        name = file.relative_to(self.project).as_posix()
        text = file.read_bytes().decode(errors="replace").removeprefix("\ufeff")
        tree = parse(text.encode())
        if tree.has_error:
            return
        numbers = {}
        for site in sites_in(tree):
            numbers[site] = len(self.marks)
            (row, column), last = site.node.start_point, site.node.end_point[0]
            self.marks.append(Mark(name, row + 1, last + 1, column, site.is_statement))
        target = self.folder / f"{name}.probed"
        target.parent.mkdir(parents=True, exist_ok=True)
        probed = rewritten(text.encode(), insertions(numbers)).decode()
        target.write_text(json.dumps([text, probed]))
