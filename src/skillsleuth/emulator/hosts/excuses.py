"""Exceptions for want of a file or a package that the deployed skill has, and its copy lacks."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from skillsleuth.corpora import load
from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.emulator.hosts.copying import Withheld, is_inside
from skillsleuth.emulator.hosts.fire_and_forget import is_dropped_in_node, is_dropped_in_python
from skillsleuth.emulator.hosts.made_up import MadeUp
from skillsleuth.emulator.hosts.mistakes import MistakeFinder
from skillsleuth.emulator.hosts.source_texts import texts_in
from skillsleuth.files.settings_files import is_kept_out
from skillsleuth.files.text import decode
from skillsleuth.model import limits
from skillsleuth.model.project import Runtime, SkillCode
from skillsleuth.model.turn import Location

_OTHER_ID = re.compile(r"(?i)ID verification failed|(invalid|wrong) (application|app|skill) ?id")
_MISSING = re.compile(
    r"(?:\w*Error: )?(?:No module named|Cannot find (?:module|package)) '([^'\n]{1,500})'"
)
_NO_FILE = re.compile(r"ENOENT|No such file|No module named|Cannot find|cannot import name")
_NAMED = re.compile(r"'([^'\n]{1,500})'")
_SHADOWED = re.compile(r"cannot import name '\w+' from '(\w+)' \(/|module '(\w+)' has no attribute")
_INI = re.compile(r"""['"]/?([\w./-]{1,200}\.(?:ini|cfg|conf|properties))['"]""")
_MOST_INI = 20
_BUILT = frozenset({"dist", "build", "out", "node_modules"})  # ignored too, and no settings
FROM_A_LAYER = "it comes from a Lambda layer, which is not emulated"


def missing_module(message: str) -> str | None:
    found = _MISSING.match(message)
    return found[1] if found else None


@dataclass(frozen=True)
class ExcuseFinder(ABC):
    """`copy` is the scratch copy of the project, and `packages` the folders installed for it."""

    on_lambda: ClassVar[re.Pattern[str]]  # the packages that Lambda provides
    package_lists: ClassVar[tuple[str, ...]]  # the files in which a skill lists its own
    listed_name: ClassVar[re.Pattern[str]]  # a name in one of those
    is_forgotten: ClassVar[Callable[[str, int], bool]]  # the call at this line of this source

    code: SkillCode
    copy: Path
    packages: Sequence[Path]
    withheld: Sequence[Withheld]
    variables: Mapping[str, str] = field(default_factory=dict)
    _uses: dict[Location, tuple[bool, bool]] = field(default_factory=dict)

    def find(self, message: str, stack: str, at: Location | None) -> str:
        if lacking := self._withheld_in(message, at):
            return str(lacking)
        if kept_out := self._kept_out(message, at) or self._unread_ini(stack, at):
            return f"{kept_out} is kept out of the repository; put yours in its place"
        if module := missing_module(message):
            if self._is_wanted_by_a_package(module, message, stack):
                needs = f"one of the skill's packages needs {module:.100}"
                return f"{needs}, which is not installed here"
            return self._for_module(module)
        if _OTHER_ID.search(message):
            return "the skill expects another id; set skill-id in skillsleuth.toml"
        if message.startswith("The config profile"):
            return "the skill's settings name an AWS profile, and none is passed in"
        if load.pattern("surroundings/blame", "no_network").search(message):
            return "the sandbox has no network, and only HTTP can be answered or let through"
        return ""

    @cached_property
    def mistakes(self) -> MistakeFinder:
        return MistakeFinder(self.code.root)

    @cached_property
    def made_up(self) -> MadeUp:
        return MadeUp(self.code, self.copy, self.variables)

    def as_used(self, request: HttpRequest, call: Location | None) -> HttpRequest:
        """With whether what comes after may depend on it, so that our answer to it is an excuse."""
        if call is None or call.line is None:
            return request
        if call not in self._uses:
            source = self._read(self.code.project / call.file)
            is_python = self.code.runtime is Runtime.PYTHON
            is_dropped = is_dropped_in_python if is_python else is_dropped_in_node
            heeded = not type(self).is_forgotten(source, call.line)
            self._uses[call] = heeded, heeded and not is_dropped(source, call.line)
        heeded, is_read = self._uses[call]
        return replace(request, heeded=heeded, is_read=is_read)

    def hint(self, message: str) -> str:
        """What a name that was not found may have been meant to be."""
        return ""

    def importing_line(self, message: str) -> Location | None:
        """Where an import failed, if the runtime's stack does not say."""
        return None

    @abstractmethod
    def _is_wanted_by_a_package(self, module: str, message: str, stack: str) -> bool:
        """No install script is run and some pins are lifted, which can leave a package short."""

    @abstractmethod
    def _for_module(self, module: str) -> str:
        """The excuse for a module that the skill's own code did not find."""

    def _files_named(self, message: str) -> list[str]:
        return _NAMED.findall(message)[:2]

    def _kept_out(self, message: str, at: Location | None) -> Path | None:
        """A file of settings that the deployed skill has, and this checkout lacks."""
        project = self.code.project
        if shadowing := _SHADOWED.match(message):  # such as the standard library's `secrets`
            message = f"No module named '{shadowing[1] or shadowing[2]}'"
        elif not _NO_FILE.search(message):
            return None
        is_import = not re.search(r"ENOENT|No such file", message)
        is_python = self.code.runtime is Runtime.PYTHON
        # In Node, a bare name is a package's.
        if (
            is_import
            and not is_python
            and not (missing_module(message) or "").startswith((".", "/"))
        ):
            return None
        suffixes = (
            ("",) if not is_import else (".py",) if is_python else ("", ".js", ".json", ".ts")
        )
        for path in self._paths_named(message, at, is_near=is_import and not is_python):
            files = [project / f"{path}{suffix}" for suffix in suffixes]
            if _BUILT.intersection(path.parts) or any(map(os.path.lexists, files)):
                continue
            if file := next((file for file in files if is_kept_out(project, file)), None):
                return file.relative_to(project)
        return None

    def _unread_ini(self, stack: str, at: Location | None) -> Path | None:
        """Python's configparser passes over a missing file, and fails later for want of a key."""
        if "/configparser.py:" not in stack:
            return None
        for name in self._ini_names:
            if file := self._kept_out(f"[Errno 2] No such file: '{name}'", at):
                return file
        return None

    @cached_property
    def _ini_names(self) -> list[str]:
        return sorted(set(_INI.findall("\n".join(texts_in(self.code.root).values()))))[:_MOST_INI]

    def _withheld_in(self, message: str, at: Location | None) -> Withheld | None:
        if not (self.withheld and _NO_FILE.search(message)):
            return None
        wanted = list(self._paths_named(message, at))
        for file in self.withheld:
            as_module = file.path.with_name(file.path.name.partition(".")[0] or file.path.name)
            if any(path == as_module or path.is_relative_to(file.path) for path in wanted):
                return file
        return None

    def _paths_named(
        self, message: str, at: Location | None, *, is_near: bool = False
    ) -> Iterator[Path]:
        """What the message may mean, relative to the project. If `is_near`, beside the caller."""
        root, entry = (p.relative_to(self.code.project) for p in (self.code.root, self.code.entry))
        places = [root, root / "node_modules", entry.parent, Path(at.file if at else "").parent]
        places = places[-1:] if is_near and at else places
        for name in self._files_named(message):
            name = re.sub(r"^.*?/var/task(?=/)", lambda _: str(self.copy / root), name)
            for place in places:
                path = Path(os.path.normpath(self.copy / place / name))
                if path.is_relative_to(self.copy):
                    yield path.relative_to(self.copy)

    def _for_package(self, name: str, is_listed: bool) -> str:
        if is_listed:
            return f"the skill lists {name}, which could not be installed here"
        if self.on_lambda.fullmatch(name):
            return f"Lambda provides {name}; list it with the skill's dependencies to have it here"
        unread = (f for f in self.withheld if any(map(f.path.match, self.package_lists)))
        return str(next(unread, ""))

    @cached_property
    def _listed(self) -> set[str]:
        files = (f for at in self._folders for kind in self.package_lists for f in at.glob(kind))
        text = re.sub(r"(?m)(^|\s)#.*", "", "\n".join(map(self._read, files)))
        return set(self.listed_name.findall(text))

    @property
    def _folders(self) -> list[Path]:
        root = self.code.root
        return [path for path in (root, *root.parents) if path.is_relative_to(self.code.project)]

    def _read(self, file: Path) -> str:
        if not (is_inside(self.code.project, file) and file.is_file() and os.access(file, os.R_OK)):
            return ""
        with file.open("rb") as stream:
            return decode(stream.read(limits.MAX_SOURCE_BYTES))
