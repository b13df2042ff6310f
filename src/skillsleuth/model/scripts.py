"""What following a Node skill's imports from its entry shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any


class Use(IntEnum):
    """When an import runs, from the least sure to the surest."""

    TYPE = 0  # never, as TypeScript drops it
    TRIED = 1  # the code catches its failure
    PERHAPS = 2  # its file may be loaded by a name that is worked out
    BRANCH = 3  # on a condition, such as running on the developer's machine
    CALL = 4  # when a function is called
    LOAD = 5


@dataclass(frozen=True, slots=True)
class Scripts:
    """The skill's own files, and what a build has to make of them.

    `uses` is by package. `compiled` gives each file that Node cannot run as it is, with its
    tsconfig.json, and `presets` are the packages that those extend. `targets` gives, for such a
    file, the own file that each import means. `outputs` are files that a build would make, with
    their sources. `local` are the project's own packages, by name. `is_packed` means that a bundler
    packs the code, and `is_lenient` that one does or Babel compiles it, so that tsconfig.json does
    not decide how modules meet. `constants` are the names that the bundler would fill in.
    """

    uses: Mapping[str, Use] = field(default_factory=dict)
    compiled: Mapping[Path, Path | None] = field(default_factory=dict)
    targets: Mapping[Path, Mapping[str, Path]] = field(default_factory=dict)
    outputs: Mapping[Path, Path] = field(default_factory=dict)
    presets: frozenset[str] = frozenset()
    local: Mapping[str, Path] = field(default_factory=dict)
    constants: Mapping[str, Any] = field(default_factory=dict)
    is_packed: bool = False
    is_lenient: bool = False
    is_open: bool = False  # it may load its files by names that are worked out
