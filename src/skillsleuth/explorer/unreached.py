"""What an exploration left of the skill's code, and why."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from skillsleuth.explorer.code_map import CodeMap
from skillsleuth.explorer.reasons import Reasons
from skillsleuth.model.code import CodeCoverage, CodeTrace, FileCoverage, Stretch
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Skill


def code_coverage(trace: CodeTrace, skill: Skill, steps: Sequence[Step]) -> CodeCoverage | None:
    """None if no line could be marked."""
    lines: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, mark in sorted(enumerate(trace.marks), key=lambda pair: pair[1].column):
        if mark.is_statement:
            lines[mark.file][mark.line].append(number)
    files, unreached = [], list[Stretch]()
    reasons = None
    for file, marks in sorted(lines.items()):
        missed = sorted(line for line in marks if trace.reached.isdisjoint(marks[line]))
        files.append(FileCoverage(file, tuple(sorted(marks.keys() - missed)), tuple(missed)))
        if missed:
            reasons = reasons or Reasons(CodeMap(trace), skill.model, [s.turn for s in steps])
            unreached += _stretches(trace, marks, reasons)
    return CodeCoverage(tuple(files), tuple(unreached)) if files else None


def _stretches(
    trace: CodeTrace, marks: Mapping[int, Sequence[int]], reasons: Reasons
) -> Iterator[Stretch]:
    """One ends where the reason changes, or the handler."""

    def cause(line: int) -> tuple[str, str] | None:
        if not trace.reached.isdisjoint(marks[line]):
            return None
        return reasons.why(marks[line][0]), reasons.handler_of(marks[line][0])

    for found, lines in groupby(sorted(marks), key=cause):
        if found:
            run = [trace.marks[number] for line in lines for number in marks[line]]
            yield Stretch(run[0].file, run[0].line, max(mark.last for mark in run), found[0])
