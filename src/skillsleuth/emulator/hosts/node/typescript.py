"""Building a skill's copy, in the sandbox: TypeScript, and JavaScript that is written for a build.

TypeScript's own compiler does it, since others differ on what a tsconfig.json means. The project's
build scripts are never run.
"""

import json
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillsleuth.emulator.hosts.cache import PackageCache, Packages
from skillsleuth.emulator.hosts.node.installed import installed
from skillsleuth.emulator.hosts.node.interpreter import find_node
from skillsleuth.emulator.hosts.node.linking import in_copy
from skillsleuth.emulator.hosts.node.names import is_named
from skillsleuth.emulator.hosts.node.npm import Order, install
from skillsleuth.emulator.hosts.node.origins import from_elsewhere
from skillsleuth.emulator.hosts.sandbox import HOSTS, confine
from skillsleuth.emulator.hosts.skill_copy import SkillCopy
from skillsleuth.files.package_json import EVERY_SECTION, folders_up, listed_in, package_in
from skillsleuth.files.text import text_if_readable
from skillsleuth.files.yaml_values import read_yaml
from skillsleuth.model import limits
from skillsleuth.model.defect import Defect, DefectKind
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.project import SkillCode
from skillsleuth.model.turn import Location

_COMPILER = {"typescript": "5.9"}  # later ones drop settings that old projects have


@dataclass(frozen=True, slots=True)
class Built:
    """`made` gives the output of each compiled file, both from the top of the project."""

    entry: Path
    notices: tuple[str, ...] = ()
    defects: tuple[Defect, ...] = ()
    made: Mapping[str, str] = field(default_factory=dict)


def build(copy: SkillCopy, cache: PackageCache) -> Built:
    code, scripts = copy.code, copy.code.scripts
    if not (scripts.compiled or scripts.outputs):
        return Built(copy.entry)
    listed = _listed(code)
    tools = install("TypeScript's files", Order(_COMPILER), cache) + _presets(copy, listed, cache)

    def place(path: Path) -> str:
        return str(in_copy(copy, path))

    def target(path: Path) -> str:
        is_asset = scripts.is_lenient and is_named("assets", path.suffix.lower())
        file = in_copy(copy, path)
        return str(_as_module(file, listed) if is_asset and file.is_file() else file)

    job = {
        "project": place(code.project),
        "task": str(copy.root),
        "entry": str(copy.entry),
        "tools": [str(folder / "node_modules") for folder in tools.folders],
        "sources": [
            {
                "file": place(file),
                "config": config and place(config),
                "targets": {name: target(to) for name, to in scripts.targets[file].items()},
            }
            for file, config in scripts.compiled.items()
        ],
        "outputs": {place(output): place(source) for output, source in scripts.outputs.items()},
        "node": copy.interpreter.version[0],
        "isPacked": scripts.is_packed,
        "isLenient": scripts.is_lenient,
        "isRecent": bool(re.match(r"[\^~]?([6-9]|\d\d)\b", listed.get("typescript", ""))),
    }
    result = _run(job, copy, tools)
    stale = [out.relative_to(code.project) for out in scripts.outputs if out.exists()]
    notices = [f"{file} was built again from its source, which may be newer." for file in stale[:1]]
    notices += [f"{file} was not read in full: {text}" for file, text in result["settings"]]
    defects = tuple(_syntax_error(*error) for error in result["errors"][:1])
    return Built(Path(result["entry"]), tuple(notices), defects, result["made"])


def _listed(code: SkillCode) -> dict[str, str]:
    listed: dict[str, str] = {}
    for folder in folders_up(code.project, code.package_folder):
        listed = listed_in(package_in(code.project, folder), *EVERY_SECTION) | listed
    return listed


def _as_module(asset: Path, listed: dict[str, str]) -> Path:
    """What a bundler's loader usually makes of it: its text, or the values of a YAML file."""
    value: Any = text_if_readable(asset)
    if asset.suffix in (".yaml", ".yml") and any(is_named("yaml_loaders", n) for n in listed):
        value = read_yaml(asset)
    (module := Path(f"{asset}.cjs")).unlink(missing_ok=True)
    module.write_text(f"module.exports = {json.dumps(value, default=str)};\n")
    return module


def _presets(copy: SkillCopy, listed: dict[str, str], cache: PackageCache) -> Packages:
    """The packages that a tsconfig.json extends, which are listed for development."""
    scripts = copy.code.scripts
    names = sorted(scripts.presets & listed.keys() - scripts.local.keys())
    wanted = {name: listed[name] for name in names if not installed(copy.packages, name)}
    for name in from_elsewhere(copy.code, wanted):
        del wanted[name]
    what = "the settings that tsconfig.json extends"
    return install(what, Order(wanted), cache) if wanted else Packages()


def _run(job: dict[str, Any], copy: SkillCopy, tools: Packages) -> Any:
    node = find_node()  # the skill's own may be too old for the compiler
    command = [str(node.program), str(HOSTS / "node_build" / "main.cjs")]
    readable = [*copy.readable, *node.installation, *tools.folders]
    try:
        done = subprocess.run(
            confine(command, readable=readable, writable=copy.scratch),
            cwd=copy.root,
            env={},
            input=json.dumps(job),
            capture_output=True,
            errors="replace",
            timeout=limits.INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UnreachableError(f"compiling took more than {limits.INSTALL_SECONDS} s") from None
    if done.returncode:
        said = re.search(r"(?m)^(\w*Error\b|FATAL).*", done.stderr)
        cause = said[0].replace(f"{job['project']}/", "") if said else "the compiler was stopped"
        raise UnreachableError(
            f"the skill's code could not be compiled: {cause:.300}. Build it yourself, and name "
            "the output with --handler"
        )
    return json.loads(done.stdout)


def _syntax_error(file: str, line: int, text: str) -> Defect:
    return Defect(
        DefectKind.UNDEPLOYABLE,
        "syntax error",
        f"The source does not compile: {text:.200} The audit ran what the compiler made of it.",
        "Mend the syntax at that line.",
        quote=text[:200],
        location=Location(file, line),
    )
