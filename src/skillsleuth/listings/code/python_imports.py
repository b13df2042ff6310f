"""The packages that a Python skill imports, found by following its own modules from the entry."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from skillsleuth.corpora.python_packages import known_modules, package_part
from skillsleuth.files.links import within
from skillsleuth.files.text import text_if_readable
from skillsleuth.files.walking import SKIPPED_FOLDERS
from skillsleuth.listings.code.python_statements import Statement, import_lines, read_statements
from skillsleuth.listings.code.sources import own_sources
from skillsleuth.model import limits
from skillsleuth.model.project import Import, SkillCode
from skillsleuth.model.turn import Location

_BORROWED = "botocore.vendored"
_LONGEST_NAME = 200  # or asking for its file would be an error


def with_python_imports(code: SkillCode) -> SkillCode:
    """Imports in files that the entry does not reach, and of vendored packages, are not needed."""
    follower = _Follower(code)
    follower.follow()
    follower.glance_at_the_rest()
    return replace(code, imports=follower.found, files=follower.files())


class _Follower:
    def __init__(self, code: SkillCode) -> None:
        self._code = code
        layers = (path for layer in code.deployment.layers for path in (layer / "python", layer))
        self._bases = list(dict.fromkeys([code.root, code.entry.parent, *layers]))
        self._seen: dict[Path, bool] = {}
        self._room = limits.MAX_ALL_SOURCE_BYTES
        self.found: dict[str, Import] = {}

    def follow(self) -> None:
        entry, root = self._code.entry, self._code.root
        packages = (folder / "__init__.py" for folder in entry.parents if root in folder.parents)
        waiting = [(file, True) for file in (entry, *packages)]
        for file, needed in waiting:
            if self._seen.get(file) in (True, needed):
                continue
            self._seen[file] = needed
            as_program = file == entry and not self._code.function
            read = read_statements(self._text(file), is_entry=file == entry, as_program=as_program)
            for parts in read.paths:
                self._add_base(file, parts)
            for each in read.imports:
                statement = replace(each, needed=needed and each.needed)
                waiting += [(own, statement.needed) for own in self._take(file, statement)]

    def files(self) -> tuple[Path, ...]:
        return tuple(filter(os.path.isfile, self._seen))

    def glance_at_the_rest(self) -> None:
        """Code that is loaded by name may be among them."""
        root = self._code.root
        for file in own_sources(root, self._code.entry):
            folders = (root / Path(*file.relative_to(root).parts[:depth]) for depth in (1, 2))
            if file not in self._seen and not any(map(_is_vendored, folders)):
                for each in import_lines(self._text(file)):
                    if not os.path.lexists(file.parent / f"{each.module.partition('.')[0]}.py"):
                        self._take(file, replace(each, needed=False))

    def _take(self, file: Path, statement: Statement) -> list[Path]:
        """Notes a package, or gives the skill's own files that the statement loads."""
        name = statement.module.lstrip(".")[:_LONGEST_NAME]
        parts = name.split(".") if name else []
        if level := len(statement.module) - len(name):
            folder = file.parents[min(level, len(file.parents)) - 1]
            return list(_files(folder, parts, statement.names))
        if not (parts and all(map(str.isidentifier, parts))):
            return []
        base = next((base for base in self._bases if _holds(base, parts)), None)
        if base and not _is_vendored(base / parts[0]):
            return list(_files(base, parts, statement.names))
        place = Location(file.relative_to(self._code.project).as_posix(), statement.line)
        needed = statement.needed and not base
        for dotted in [f"{name}.{each}" for each in statement.names] or [name]:
            borrowed = [_BORROWED] if dotted.startswith(_BORROWED) else []
            for module in (package_part(dotted), *borrowed):
                if module not in self.found or (needed and not self.found[module].needed):
                    self.found[module] = Import(place, needed)
        return []

    def _add_base(self, file: Path, parts: list[str]) -> None:
        name = "/".join(parts).removeprefix("/var/task").lstrip("/")
        for start in (file.parent, self._code.root, file.parent.parent):
            folder = within(self._code.project, f"{start}/{name}")
            if folder and folder.is_dir() and folder not in self._bases:
                steps = set(folder.relative_to(self._code.project).parts)
                if not steps & (SKIPPED_FOLDERS - {"site-packages"}):  # the copy lacks those
                    self._bases.append(folder)

    def _text(self, file: Path) -> str:
        real = within(self._code.project, str(file))
        if not (real and real.is_file()):
            return ""
        size = real.stat().st_size
        if size > min(limits.MAX_SOURCE_BYTES, self._room):
            return ""
        self._room -= size
        return text_if_readable(real)


def _holds(base: Path, parts: list[str]) -> bool:
    """A folder without __init__.py yields to an installed package of its name."""
    top = base / parts[0]
    if os.path.lexists(f"{top}.py") or os.path.lexists(top / "__init__.py"):
        return True
    if package_part(".".join(parts)) in known_modules():
        inner = base.joinpath(*parts[:3])
        return len(parts) > 1 and any(map(os.path.lexists, (f"{inner}.py", f"{inner}/__init__.py")))
    return os.path.isdir(top) or os.path.islink(top)  # noqa: PTH112, PTH114 - they never raise


def _is_vendored(path: Path) -> bool:
    """Someone else's package, which was installed beside the code."""
    if not os.path.isdir(path):  # noqa: PTH112
        return path.name == "six"
    if path.name in known_modules():
        return True
    if not path.name.isidentifier():
        return False
    name = "".join(f"[{letter.lower()}{letter.upper()}]" for letter in path.name)
    return any(path.parent.glob(f"*{name}-*.*-info"))


def _files(base: Path, parts: list[str], names: tuple[str, ...]) -> Iterator[Path]:
    folder = base
    if not parts:
        yield folder / "__init__.py"
    for part in parts:
        folder = folder / part
        yield from filter(os.path.lexists, (folder / "__init__.py", Path(f"{folder}.py")))
    for name in names:
        if name == "*.py":
            yield from sorted(folder.glob(name))
        else:
            yield from filter(
                os.path.lexists, (folder / name / "__init__.py", folder / f"{name}.py")
            )
