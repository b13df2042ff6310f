"""The file of the project that an import means, though it may name output that is not built."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.files.json_shapes import as_object, as_text
from skillsleuth.files.links import within
from skillsleuth.files.package_json import (
    EVERY_SECTION,
    folders_up,
    listed_in,
    own_file,
    package_in,
    package_of,
)
from skillsleuth.files.text import text_if_readable
from skillsleuth.files.walking import project_files
from skillsleuth.listings.code.node.bundler import BundlerSettings
from skillsleuth.listings.code.node.statements import TYPESCRIPT
from skillsleuth.listings.code.node.tsconfig import TsConfig, joined, read_tsconfig
from skillsleuth.listings.code.node.workspaces import local_packages
from skillsleuth.model.project import SkillCode

NAMES = "code/node"
_SOURCES = {".js": (".ts", ".tsx"), ".mjs": (".mts", ".ts"), ".cjs": (".cts", ".ts")}
_CONFIGS = ("tsconfig.json", "tsconfig.build.json", "jsconfig.json")
_COMPILED = re.compile(r'\A"use strict";|"__esModule"|exports\.__esModule|sourceMappingURL=')
_BUNDLES = ("bundle", "index", "main")


@dataclass(frozen=True, slots=True)
class Found:
    """`output` is where Node would look, if a build makes that from `source`.

    `is_alias` means that Node would not find it by this name even then.
    """

    source: Path
    output: Path | None = None
    is_alias: bool = False


class Resolver:
    def __init__(self, code: SkillCode) -> None:
        self._code, self._project = code, code.project
        self._configs: dict[Path, TsConfig | None] = {}
        self._own = cache(self._find_own)
        self._above = list(
            dict.fromkeys(
                folder
                for start in (code.entry.parent, code.package_folder)
                for folder in folders_up(code.project, start)
            )
        )
        self._packages = [package_in(code.project, folder) for folder in self._above]
        self.listed = {name for each in self._packages for name in listed_in(each, *EVERY_SECTION)}
        self._files = [path for path in project_files(code.project) if path.suffix == ".json"]
        every = (path.parent for path in self._files if path.name == "package.json")
        self.local = local_packages(code.project, self._above, every)

    def resolve(self, importer: Path, specifier: str) -> Found | None:
        if specifier.startswith("."):
            return self.file(joined(importer.parent, specifier), importer)
        if specifier.startswith("/"):
            return self._first(self._on_lambda(specifier), importer)
        if found := self._first(self._aliased(importer, specifier), importer):
            return Found(found.source, is_alias=True)
        name = package_of(specifier)
        if name in self.local:
            return self._in_package(self.local[name], "." + specifier[len(name) :], importer)
        if name in self.listed:
            return None
        on_path = (joined(base, specifier) for base in (self._code.root, self._code.entry.parent))
        if found := self._first(on_path, importer):
            return found
        found = self._first(self._guessed(importer, specifier), importer)
        return found and Found(found.source, found.output, is_alias=True)

    def file(self, path: Path, importer: Path | None = None) -> Found | None:
        if not path.is_relative_to(self._project):
            return None
        if path.suffix not in _SOURCES and (exact := self._own(path)):
            return Found(exact)
        main = as_text(package_in(self._project, path).get("main"))
        stems = [path, *([joined(path, main)] if main else []), path / "index"]
        for stem in stems:
            script = stem if stem.suffix in _SOURCES else Path(f"{stem}.js")
            if source := self._source_of(script, importer):
                return Found(source, script)
            if real := self._own(script) or self._own(stem) or self._own(Path(f"{stem}.json")):
                return Found(real)
        return None

    def config_for(self, file: Path) -> TsConfig | None:
        folder = file.parent
        if folder not in self._configs:
            places = (at / name for at in folders_up(self._project, folder) for name in _CONFIGS)
            path = next(filter(None, map(self._own, places)), None)
            self._configs[folder] = read_tsconfig(self._project, path) if path else None
        return self._configs[folder]

    @cached_property
    def bundler(self) -> BundlerSettings:
        return BundlerSettings(self._project, self._above)

    def lists_any(self, kind: str) -> bool:
        return any(map(load.pattern(NAMES, kind).fullmatch, self.listed))

    def _find_own(self, path: Path) -> Path | None:
        real = own_file(self._project, path)
        is_installed = real and "node_modules" in real.relative_to(self._project).parts
        return None if is_installed else real

    def _first(self, paths: Iterable[Path], importer: Path) -> Found | None:
        found = filter(None, (self.file(path, importer) for path in paths))
        return next((each for each in found if each.source != importer), None)

    def _on_lambda(self, specifier: str) -> Iterator[Path]:
        if specifier.startswith("/var/task/"):
            yield joined(self._code.root, specifier.removeprefix("/var/task/"))
        elif specifier.startswith("/opt/"):
            for layer in self._code.deployment.layers:
                yield joined(layer, specifier.removeprefix("/opt/"))
                yield joined(layer, specifier.removeprefix("/opt/nodejs/"))

    def _aliased(self, importer: Path, specifier: str) -> Iterator[Path]:
        config = self.config_for(importer)
        if config and not ("*" in config.aliases and package_of(specifier) in self.listed):
            yield from config.expand(specifier)
        for folder, package in zip(self._above, self._packages, strict=True):
            for alias, to in as_object(package.get("_moduleAliases")).items():
                if f"{specifier}/".startswith(f"{alias}/"):
                    yield joined(folder, as_text(to) + specifier[len(alias) :])
            if specifier.startswith("#"):
                yield from _mapped(folder, package.get("imports"), specifier)

    def _guessed(self, importer: Path, specifier: str) -> Iterator[Path]:
        """Aliases that are set in code, such as a bundler's settings, which is not run."""
        for alias, to in self.bundler.aliases:
            if f"{specifier}/".startswith(f"{alias}/"):
                yield joined(to, f"./{specifier[len(alias) :]}")
        config = self.config_for(importer)
        if config and config.base:
            yield joined(config.base, specifier)
        extends_path = not self.listed.isdisjoint(load.words(NAMES, "path_extenders"))
        if extends_path or self.lists_any("bundlers") or self.lists_any("transpilers"):
            bases = [self._code.root / "src", *self._above]
            bases += folders_up(self._project, importer.parent) if extends_path else []
            yield from (joined(base, specifier.lstrip("@~/")) for base in bases)

    def _in_package(self, folder: Path, subpath: str, importer: Path) -> Found | None:
        exports = package_in(self._project, folder).get("exports")
        if not any(key.startswith(".") for key in as_object(exports)):
            exports = {".": exports}
        return self._first([*_mapped(folder, exports, subpath), joined(folder, subpath)], importer)

    def _source_of(self, script: Path, importer: Path | None) -> Path | None:
        """Sources come before committed output, which may be stale: they are what is edited."""
        is_there = self._own(script) is not None
        places = list(self._beside_or_in_root(script, is_there, importer))
        if not is_there:
            places += self._before_a_build(script)
        sources = (self._own(place) for place in places)
        return next((path for path in sources if path and path not in (script, importer)), None)

    def _beside_or_in_root(
        self, script: Path, is_there: bool, importer: Path | None
    ) -> Iterator[Path]:
        def is_output() -> bool:
            return not is_there or bool(_COMPILED.search(text_if_readable(script)))

        beside = [path for path in _as_typescript(script) if self._own(path)]
        if beside and ((importer and importer.suffix in TYPESCRIPT) or is_output()):
            yield from beside
        for config in self._every_config:
            if config.out and script.is_relative_to(config.out):
                holds_only_output = not config.path.is_relative_to(config.out)
                for folder in config.source_folders() if holds_only_output or is_output() else ():
                    place = folder / script.relative_to(config.out)
                    yield from _as_typescript(place)
                    yield from [place] if config.allows_js or not is_there else []

    def _before_a_build(self, script: Path) -> Iterator[Path]:
        """Where a bundler or Babel would usually take a file of a folder that is missing from."""
        folders = folders_up(self._project, script.parent)
        missing = [folder for folder in folders if not within(self._project, str(folder))]
        if not (missing and missing[-1].name in load.words(NAMES, "build_folders")):
            return
        top, rest = missing[-1].parent, script.relative_to(missing[-1])
        if not (self._has_build or package_in(self._project, top).get("scripts")):
            return
        places = [top / folder / rest for folder in ("src", "source", "")]
        if script.stem in _BUNDLES or script.stem.endswith(".bundle"):
            places += [top / "src" / f"{stem}.js" for stem in _BUNDLES]
        for place in places:
            yield from (*_as_typescript(place), place)

    @cached_property
    def _has_build(self) -> bool:
        has_tool = self.lists_any("bundlers") or self.lists_any("transpilers")
        return has_tool or bool(self._every_config)

    @cached_property
    def _every_config(self) -> list[TsConfig]:
        paths = (path for path in self._files if path.name.startswith("tsconfig"))
        return [read_tsconfig(self._project, path) for path in paths]


def _as_typescript(script: Path) -> list[Path]:
    return [script.with_suffix(suffix) for suffix in _SOURCES[script.suffix]]


def _mapped(folder: Path, table: Any, name: str) -> Iterator[Path]:
    """By the "exports" or "imports" of a package.json."""
    for key, target in as_object(table).items():
        start, star, end = key.partition("*")
        if (name.startswith(start) and name.endswith(end)) if star else name == key:
            while isinstance(target, dict):
                conditions = (c for c in ("node", "require", "default", "import") if c in target)
                target = target.get(next(conditions, ""))
            if path := as_text(target):
                yield joined(folder, path.replace("*", name[len(start) : len(name) - len(end)]))
