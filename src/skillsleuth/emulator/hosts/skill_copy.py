"""What passes between the steps that make a skill ready to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from skillsleuth.emulator.hosts.cache import Packages
from skillsleuth.emulator.hosts.copying import Withheld
from skillsleuth.emulator.hosts.probes.tally import Plan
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
class HostCommand:
    """`env` is added to the copy's, and `entry` is the file that the host is to load."""

    arguments: list[str]
    env: Mapping[str, str]
    entry: Path
    probes: Plan
    notices: tuple[str, ...] = ()
    defects: tuple[Defect, ...] = ()
