"""What an exploration left of the skill's code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from skillsleuth.model.code import CodeCoverage, CodeTrace, FileCoverage, Mark, Stretch
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Skill


def code_coverage(trace: CodeTrace, skill: Skill, steps: Sequence[Step]) -> CodeCoverage:
    statements: dict[str, list[Mark]] = defaultdict(list)
    reached: dict[str, set[int]] = defaultdict(set)
    for number, mark in enumerate(trace.marks):
        if mark.is_statement:
            statements[mark.file].append(mark)
            if number in trace.reached:
                reached[mark.file].add(mark.line)
    files, unreached = [], list[Stretch]()
    for file, marks in sorted(statements.items()):
        missed = {mark.line for mark in marks} - reached[file]
        files.append(FileCoverage(file, tuple(sorted(reached[file])), tuple(sorted(missed))))
        unreached += _stretches(marks, missed)
    return CodeCoverage(tuple(files), tuple(unreached))


def _stretches(marks: Sequence[Mark], missed: set[int]) -> Iterator[Stretch]:
    in_order = sorted(marks, key=lambda mark: mark.line)
    for is_missed, run in groupby(in_order, key=lambda mark: mark.line in missed):
        if is_missed:
            first, *others = run
            yield Stretch(first.file, first.line, max(mark.last for mark in (first, *others)))
