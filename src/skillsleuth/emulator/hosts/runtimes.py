"""What differs between the languages that a skill is written in: one row of RUNTIMES for each."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillsleuth.emulator.hosts.cache import PackageCache, Packages
from skillsleuth.emulator.hosts.copying import Withheld
from skillsleuth.emulator.hosts.excuses import ExcuseFinder, NodeExcuses, PythonExcuses
from skillsleuth.emulator.hosts.node_packages import (
    GET_NODE,
    provide_esbuild,
    provide_node_packages,
)
from skillsleuth.emulator.hosts.python_packages import provide_python_packages
from skillsleuth.emulator.hosts.sandbox import HOSTS, confine, python_interpreter, start_of
from skillsleuth.model import limits
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.project import Runtime, SkillCode

_OLDEST_NODE = (18, 19)
_TYPESCRIPT = (".ts", ".mts", ".cts")


@dataclass(frozen=True, slots=True)
class SkillCopy:
    """A skill as it lies in `scratch`, with the paths and variables that its process is given."""

    scratch: Path
    root: Path
    entry: Path
    interpreter: Path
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


@dataclass(frozen=True, slots=True)
class RuntimeSupport:
    interpreter: Callable[[], Path]
    packages: Callable[[SkillCode, PackageCache], Packages]
    host_command: Callable[[SkillCopy, PackageCache], HostCommand]
    excuses: type[ExcuseFinder]


def find_node() -> Path:
    program = shutil.which("node")
    if program is None:
        raise UnreachableError(f"this is a Node skill, and node is not on PATH; {GET_NODE}")
    return _real_node(program)


@cache
def _real_node(program: str) -> Path:
    """Asking Node itself sees through version managers' shims, which the sandbox would break."""
    command = [program, "-p", "process.version + ' ' + process.execPath"]
    env = os.environ | {"NODE_EXTRA_CA_CERTS": ""}  # reading them would treble the time
    answer = subprocess.run(command, capture_output=True, text=True, cwd="/", env=env).stdout
    found = re.match(r"v(\d+)\.(\d+)\S* (.+)", answer)
    if not found or (int(found[1]), int(found[2])) < _OLDEST_NODE:
        raise UnreachableError(f"{program} is too old or does not run; {GET_NODE}")
    return Path(found[3])


def _node_host(copy: SkillCopy, cache: PackageCache) -> HostCommand:
    # Node looks in each folder upward, so the skill's own packages come before assumed ones.
    for place, installed in zip((copy.root, copy.scratch), copy.packages.folders, strict=False):
        (place / "node_modules").symlink_to(installed / "node_modules")
    env = {"NODE_PATH": f"{copy.scratch}/node_modules:{copy.root}"}  # Lambda has the code on it
    memory = limits.SKILL_MEMORY_BYTES // limits.MB // 2
    # Older Nodes had hashes, such as MD4, that now need asking for.
    options = [f"--max-old-space-size={memory}", "--no-warnings", "--openssl-legacy-provider"]
    entry = copy.entry
    if entry.suffix in _TYPESCRIPT:
        entry = _compile(copy, provide_esbuild(cache), {**copy.env, **env})
        options.append("--enable-source-maps")
    return HostCommand([*options, str(HOSTS / "node_host" / "main.cjs")], env, entry)


def _compile(copy: SkillCopy, esbuild: Path, env: Mapping[str, str]) -> Path:
    entry, package = copy.entry, copy.root / "package.json"
    is_module = package.is_file() and re.search(rb'"type"\s*:\s*"module"', package.read_bytes())
    kind, suffix = ("esm", ".mjs") if is_module or entry.suffix == ".mts" else ("cjs", ".cjs")
    bundle = entry.with_name(f"{entry.stem}.bundle{suffix}")
    command = [str(copy.interpreter), str(esbuild), str(entry)]
    command += ["--bundle", "--packages=external", "--platform=node", "--sourcemap=inline"]
    command += [f"--format={kind}", f"--outfile={bundle}", "--log-level=error", "--color=false"]
    try:
        done = subprocess.run(
            confine(command, readable=[*copy.readable, esbuild.parents[2]], writable=copy.scratch),
            cwd=copy.root,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=limits.INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UnreachableError(f"compiling took more than {limits.INSTALL_SECONDS} s") from None
    if done.returncode:
        cause = " ".join(done.stderr.split("\n    at ")[0].split()).removeprefix("✘ [ERROR] ")
        unresolved = "".join(re.findall(r'^Could not resolve "([^"]*)"', cause))
        names = {name.partition(".")[0] for name in unresolved.split("/")} - {""}
        why = "".join([f"; {file}" for file in copy.withheld if file.path.stem in names][:1])
        raise UnreachableError(f"the TypeScript does not compile: {cause[:300]}{why}")
    return bundle


def _python_host(copy: SkillCopy, cache: PackageCache) -> HostCommand:
    arguments = ["-S", "-P", "-u", "-c", start_of("python_host")]
    return HostCommand(arguments, {"PYTHONHASHSEED": "0"}, copy.entry)


RUNTIMES = {
    Runtime.NODE: RuntimeSupport(find_node, provide_node_packages, _node_host, NodeExcuses),
    Runtime.PYTHON: RuntimeSupport(
        python_interpreter, provide_python_packages, _python_host, PythonExcuses
    ),
}
