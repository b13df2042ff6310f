"""The packages that a Node skill imports, found by following its own files from the entry."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from skillsleuth.corpora import load
from skillsleuth.files.package_json import package_of
from skillsleuth.listings.code.node.resolver import NAMES, Found, Resolver
from skillsleuth.listings.code.node.statements import TYPESCRIPT, FileImports, imports_in
from skillsleuth.listings.code.node.tsconfig import joined
from skillsleuth.listings.code.sources import own_sources
from skillsleuth.model import limits
from skillsleuth.model.defect import Defect, DefectKind
from skillsleuth.model.project import Import, SkillCode
from skillsleuth.model.scripts import Scripts, Use
from skillsleuth.model.turn import Location

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", *TYPESCRIPT)


def with_node_imports(code: SkillCode) -> SkillCode:
    walk = _Walk(code)
    walk.follow(walk.entry, Use.LOAD)
    files = walk.files()
    if walk.is_open():
        for path in own_sources(walk.entry.parent, walk.entry):
            if (path.suffix in TYPESCRIPT) == (walk.entry.suffix in TYPESCRIPT):
                walk.follow(path, Use.PERHAPS)
    imports = {
        name: Import(location, needed=use >= Use.CALL)
        for name, (use, location) in walk.packages.items()
        if use > Use.TYPE
    }
    scripts, defects = walk.scripts(), code.defects
    if code.deployment.installs_afresh and not (scripts.is_lenient or scripts.compiled):
        defects += tuple(walk.beyond_the_upload())
    return replace(code, imports=imports, scripts=scripts, defects=defects, files=files)


class _Walk:
    def __init__(self, code: SkillCode) -> None:
        self._code, self._resolver = code, Resolver(code)
        self._room = limits.MAX_ALL_SOURCE_BYTES
        self._read: dict[Path, FileImports] = {}
        self._reached: dict[Path, Use] = {}
        self._found: dict[Path, dict[str, Found]] = {}
        self.packages: dict[str, tuple[Use, Location]] = {}
        self._start = self._resolver.file(code.entry) or Found(code.entry)
        self.entry = self._start.source

    def follow(self, start: Path, use: Use) -> None:
        waiting = deque([(start, use)])
        while waiting:
            file, reach = waiting.popleft()
            if file.suffix not in _SCRIPTS or self._reached.get(file, -1) >= reach:
                continue
            self._reached[file] = reach
            for statement in self._imports(file).statements:
                specifier, use = statement.specifier, min(reach, statement.use)
                name = package_of(specifier)
                found = self._found[file].get(specifier)
                if found:
                    waiting.append((found.source, use))
                is_package = name in self._resolver.local or not (found or _is_built_in(specifier))
                if name and is_package:
                    self._note(name, use, file, statement.line)

    def files(self) -> tuple[Path, ...]:
        return tuple(file for file, use in self._reached.items() if use > Use.TYPE)

    def is_open(self) -> bool:
        loads_by_name = any(map(load.pattern(NAMES, "loaders").fullmatch, self.packages))
        return loads_by_name or any(imports.is_open for imports in self._read.values())

    def scripts(self) -> Scripts:
        resolver = self._resolver
        is_packed = self._code.deployment.is_bundled or resolver.lists_any("bundlers")
        is_lenient = is_packed or resolver.lists_any("transpilers")
        configs = {
            file: resolver.config_for(file)
            for file in self._reached
            if self._needs_compiling(file, is_lenient)
        }
        unrewritten = (
            found
            for file, targets in self._found.items()
            if file not in configs
            for found in targets.values()
        )
        return Scripts(
            uses={name: use for name, (use, _) in self.packages.items()},
            compiled={file: config.path if config else None for file, config in configs.items()},
            targets={
                file: {name: found.source for name, found in self._found[file].items()}
                for file in configs
            },
            outputs={f.output: f.source for f in (self._start, *unrewritten) if f.output},
            presets=frozenset(name for c in configs.values() if c for name in c.presets),
            local=resolver.local,
            constants=resolver.bundler.constants if is_packed else {},
            is_packed=is_packed,
            is_lenient=is_lenient,
            is_open=self.is_open(),
        )

    def beyond_the_upload(self) -> Iterator[Defect]:
        """Imports of files that lie outside the one folder that is deployed."""
        code = self._code
        top = min(code.root, code.package_folder, key=lambda folder: len(folder.parts))
        for file in (file for file in self._read if file.is_relative_to(top)):
            for statement in self._read[file].statements:
                name, use = statement.specifier, min(self._reached[file], statement.use)
                is_outside = not joined(file.parent, name).is_relative_to(top)
                if name[:1] == "." and is_outside and name in self._found[file] and use >= Use.CALL:
                    place = file.relative_to(code.project).as_posix()
                    yield Defect(
                        DefectKind.UNDEPLOYABLE,
                        f"import of {name:.100}",
                        f"The code imports {name:.100}, which lies outside {top.name}/. Only that "
                        "folder is deployed, so the import would fail on Lambda.",
                        f"Move the file into {top.name}/, or bundle the code.",
                        quote=name[:100],
                        location=Location(place, statement.line),
                        certain=use is Use.LOAD,
                    )

    def _imports(self, file: Path) -> FileImports:
        if file not in self._read:
            self._room -= file.stat().st_size
            imports = self._read[file] = imports_in(file) if self._room > 0 else FileImports()
            names = (s.specifier for s in imports.statements if not _is_built_in(s.specifier))
            found = ((name, self._resolver.resolve(file, name)) for name in dict.fromkeys(names))
            self._found[file] = {name: target for name, target in found if target}
        return self._read[file]

    def _note(self, name: str, use: Use, file: Path, line: int) -> None:
        if name not in self.packages or self.packages[name][0] < use:
            place = Location(file.relative_to(self._code.project).as_posix(), line)
            self.packages[name] = use, place

    def _needs_compiling(self, file: Path, is_lenient: bool) -> bool:
        if file.suffix in (*TYPESCRIPT, ".jsx"):
            return not file.name.endswith(".d.ts")
        config = self._resolver.config_for(file)
        has_typescript = any(path.suffix in TYPESCRIPT for path in self._reached)
        if config and config.allows_js and (config.out or has_typescript):
            return has_typescript or self._read[file].has_module_syntax
        is_asset = load.pattern(NAMES, "assets").fullmatch
        targets = self._found[file].values()
        needs_bundler = any(found.is_alias or is_asset(found.source.suffix) for found in targets)
        return is_lenient and (self._read[file].has_module_syntax or needs_bundler)


def _is_built_in(specifier: str) -> bool:
    return specifier.startswith("node:") or specifier in load.words(NAMES, "built_in")
