"""A scratch copy of a skill with its packages in place, and the command that hosts it."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from skillsleuth.emulator.hosts.cache import Packages
from skillsleuth.emulator.hosts.copying import Withheld, copy_project
from skillsleuth.emulator.hosts.excuses import Excuses
from skillsleuth.emulator.hosts.node_packages import GET_NODE
from skillsleuth.emulator.hosts.sandbox import HOSTS, Wall, confine, start_of, wall_in_force
from skillsleuth.emulator.hosts.view import lay_out_view
from skillsleuth.model import limits
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.project import Runtime, SkillCode

TYPESCRIPT = (".ts", ".mts", ".cts")

_OLDEST_NODE = (18, 19)
_NOT_COPIED = {".git", ".venv", "venv", "node_modules", "__pycache__"}
_NAMED_IN_NOTICES = 8


@dataclass(frozen=True, slots=True)
class Workspace:
    """`env` starts the process. The skill's own variables travel in `handler`, over the channel,
    so that one such as LD_PRELOAD cannot act on the programs that build the sandbox.
    """

    command: list[str]
    env: Mapping[str, str]
    project: Path
    folder: Path
    handler: Mapping[str, Any]
    excuses: Excuses
    notices: tuple[str, ...]


def find_node() -> Path:
    program = shutil.which("node")
    if program is None:
        raise UnreachableError(f"this is a Node skill, and node is not on PATH; {GET_NODE}")
    return _real_node(program)


@cache
def _real_node(program: str) -> Path:
    """Asking Node itself sees through version managers' shims, which the sandbox would break."""
    command = [program, "-p", "process.version + ' ' + process.execPath"]
    answer = subprocess.run(command, capture_output=True, text=True, cwd="/").stdout
    found = re.match(r"v(\d+)\.(\d+)\S* (.+)", answer)
    if not found or (int(found[1]), int(found[2])) < _OLDEST_NODE:
        raise UnreachableError(f"{program} is too old or does not run; {GET_NODE}")
    return Path(found[3])


def prepare_workspace(
    code: SkillCode,
    scratch: Path,
    interpreter: Path,
    packages: Packages,
    variables: Mapping[str, str],
    esbuild: Path | None,
) -> Workspace:
    project = scratch / "skill"
    try:
        withheld = copy_project(code.project, project, skipped=_NOT_COPIED)
    except (OSError, RecursionError) as error:
        raise UnreachableError(f"could not copy {code.project}: {error!s:.300}") from error
    withheld += packages.withheld
    root = project / code.root.relative_to(code.project)
    entry = project / code.entry.relative_to(code.project)
    for file in withheld:
        if entry.is_relative_to(project / file.path):
            raise UnreachableError(f"the skill's code does not load: {file}")
    env = {"PATH": "/usr/bin:/bin", "HOME": str(scratch), "TMPDIR": str(scratch), "TZ": "UTC"}
    env |= {"LANG": "C.UTF-8", "LAMBDA_TASK_ROOT": str(root), "AWS_EC2_METADATA_DISABLED": "true"}
    readable = [HOSTS, *packages.folders, *_installation(interpreter)]
    if code.runtime is Runtime.PYTHON:
        env["PYTHONHASHSEED"] = "0"
        command = [str(interpreter), "-S", "-P", "-u", "-c", start_of("python_host")]
    else:
        # Node looks in each folder upward, so the skill's own packages come before assumed ones.
        for place, installed in zip((root, scratch), packages.folders, strict=False):
            (place / "node_modules").symlink_to(installed / "node_modules")
        env["NODE_PATH"] = f"{scratch}/node_modules:{root}"  # Lambda has the code folder on it
        command = [
            str(interpreter),
            f"--max-old-space-size={limits.SKILL_MEMORY_BYTES // limits.MB // 2}",
        ]
        if esbuild:
            compiler = [str(interpreter), str(esbuild)]
            compiler = confine(compiler, readable=[*readable, esbuild.parents[2]], writable=scratch)
            entry = _compile(entry, compiler, root, env, withheld)
            command.append("--enable-source-maps")
        # Older Nodes had hashes, such as MD4, that now need asking for.
        command += [
            "--no-warnings",
            "--openssl-legacy-provider",
            str(HOSTS / "node_host" / "main.cjs"),
        ]
    handler = {
        "project": str(project),
        "entry": str(entry),
        "function": code.function,
        "packages": [str(folder) for folder in packages.folders],
        "variables": dict(variables),
        "imports": sorted(code.imports),
        "view": lay_out_view(scratch, readable, root) if wall_in_force() is Wall.LANDLOCK else None,
    }
    command = confine(command, readable=readable, writable=scratch, task=root)
    excuses = Excuses(code, project, packages.folders, withheld)
    return Workspace(command, env, project, root, handler, excuses, _describe(withheld))


def _describe(withheld: list[Withheld]) -> tuple[str, ...]:
    notices = [f"Left out of the skill's copy: {file}." for file in withheld[:_NAMED_IN_NOTICES]]
    if more := len(withheld) - len(notices):
        notices.append(f"Left out of the skill's copy: {more:,} more such files.")
    return tuple(notices)


def _installation(interpreter: Path) -> list[Path]:
    """The program and its libraries, and no more: its prefix may be the user's home."""
    prefix = interpreter.parent.parent
    return [interpreter, prefix / "lib", prefix / "lib64"]


def _compile(
    entry: Path, compiler: list[str], root: Path, env: Mapping[str, str], withheld: list[Withheld]
) -> Path:
    package = root / "package.json"
    is_module = package.is_file() and re.search(rb'"type"\s*:\s*"module"', package.read_bytes())
    kind, suffix = ("esm", ".mjs") if is_module or entry.suffix == ".mts" else ("cjs", ".cjs")
    bundle = entry.with_name(f"{entry.stem}.bundle{suffix}")
    options = ["--bundle", "--packages=external", "--platform=node", "--sourcemap=inline"]
    options += [f"--format={kind}", f"--outfile={bundle}", "--log-level=error", "--color=false"]
    try:
        done = subprocess.run(
            [*compiler, str(entry), *options],
            cwd=root,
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
        why = "".join([f"; {file}" for file in withheld if file.path.stem in names][:1])
        raise UnreachableError(f"the TypeScript does not compile: {cause[:300]}{why}")
    return bundle
