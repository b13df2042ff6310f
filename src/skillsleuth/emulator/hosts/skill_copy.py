"""What passes between the steps that make a skill ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillsleuth.emulator.hosts.cache import Packages
from skillsleuth.emulator.hosts.copying import Withheld
from skillsleuth.model.code import Mark
from skillsleuth.model.defect import Defect
from skillsleuth.model.project import SkillCode

_PARTS = ("lib", "lib64", "share/zoneinfo", "ssl/openssl.cnf")


@dataclass(frozen=True, slots=True)
class Interpreter:
    """`notices` say how it differs from the runtime that the project declares."""

    program: Path
    version: tuple[int, int]
    notices: tuple[str, ...] = ()
    defects: tuple[Defect, ...] = ()
    reserved_bytes: int = 0  # set aside and not used, so no part of the skill's memory

    @property
    def installation(self) -> list[Path]:
        """The program and its libraries, and no more: its prefix may be the user's home."""
        prefix = self.program.parent.parent
        return [self.program, *(prefix / part for part in _PARTS)]


@dataclass(frozen=True, slots=True)
class SkillCopy:
    """A skill as it lies in `scratch`, with the paths and variables that its process is given."""

    code: SkillCode
    scratch: Path
    root: Path
    entry: Path
    interpreter: Interpreter
    packages: Packages
    withheld: list[Withheld]
    readable: list[Path]
    env: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class ProbedFile:
    """`name` is that of the file which runs. A spare one counts only once it has."""

    name: str
    marks: Sequence[Mark]
    is_spare: bool = False


@dataclass(frozen=True, slots=True)
class ProbePlan:
    """The marks of `files` are numbered in order. Python's host adds those of its own `modules`.

    `unmeasured` gives a clause for each file that runs as it is. If the skill's handlers are in
    one, then nothing `is_measured`.
    """

    for_host: Mapping[str, Any]
    files: Sequence[ProbedFile] = ()
    modules: frozenset[str] = frozenset()
    unmeasured: Mapping[str, str] = field(default_factory=dict)
    is_measured: bool = True


@dataclass(frozen=True, slots=True)
class HostCommand:
    """`env` is added to the copy's, and `entry` is the file that the host is to load."""

    arguments: list[str]
    env: Mapping[str, str]
    entry: Path
    probes: ProbePlan
    notices: tuple[str, ...] = ()
    defects: tuple[Defect, ...] = ()
