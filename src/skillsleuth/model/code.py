"""Which lines of a skill's own code ran. Files are named as in a `Location`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillsleuth.model.conditions import Conditions


@dataclass(frozen=True, slots=True)
class Mark:
    """Where a statement begins in the source, or else one arm of a choice inside an expression.

    Lines count from 1, and `column` counts bytes from 0. `last` is its last line; in Python, that
    of what stands before its block.
    """

    file: str
    line: int
    last: int
    column: int = 0
    is_statement: bool = True


@dataclass(slots=True)
class CodeTrace:
    """`reached` and `Turn.ran` hold places in `marks`. Both grow as the skill runs.

    With no marks, nothing was measured.
    """

    marks: Sequence[Mark] = ()
    reached: set[int] = field(default_factory=set)
    # Those of the marked files, which are read when it is first called.
    conditions: Callable[[], Conditions] = Conditions


@dataclass(frozen=True, slots=True)
class FileCoverage:
    """The lines on which a statement begins. One is reached if any that begins there ran."""

    file: str
    reached: tuple[int, ...]
    missed: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Stretch:
    """Lines in a row that never ran. `why` is a clause, or empty if it is not known."""

    file: str
    first: int
    last: int
    why: str = ""


@dataclass(frozen=True, slots=True)
class CodeCoverage:
    files: tuple[FileCoverage, ...]
    unreached: tuple[Stretch, ...]

    @property
    def reached(self) -> int:
        return sum(len(file.reached) for file in self.files)

    @property
    def lines(self) -> int:
        return self.reached + sum(len(file.missed) for file in self.files)
