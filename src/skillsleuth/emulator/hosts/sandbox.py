"""The walls around a skill's process."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from skillsleuth.model import limits

_FILE_BLOCKS = limits.MAX_WRITTEN_FILE_BYTES // 512  # in the shell's blocks of 512 bytes
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs", "/etc/ssl/openssl.cnf")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")

# The channel arrives as standard input and moves to descriptor 3. Standard error arrives as a
# pipe that closes when SkillSleuth dies, however it dies; the watcher then ends the whole group.
_LAUNCHER = f"""
exec 3<&0 4<&2 2>&1 </dev/null
(read _ <&4; kill -9 0) 3<&- >/dev/null 2>&1 &
ulimit -c 0; ulimit -f {_FILE_BLOCKS}
ulimit -d {limits.SKILL_MEMORY_BYTES // limits.KB} 2>/dev/null
exec "$@" 4<&-
"""


def bubblewrap_problem() -> str | None:
    """Why bubblewrap cannot be used here; None if it can."""
    if os.environ.get("SKILLSLEUTH_BUBBLEWRAP") == "off":
        return "SKILLSLEUTH_BUBBLEWRAP is off"
    program = shutil.which("bwrap")
    return _try_bubblewrap(program) if program else "bwrap is not on PATH"


@cache
def _try_bubblewrap(program: str) -> str | None:
    command = [program, *_walls(()), "/bin/sh", "-c", ":"]
    trial = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return (trial.stderr.strip() or "bwrap failed") if trial.returncode else None


def _walls(readable: Iterable[Path]) -> list[str]:
    walls = [*_ISOLATION, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in (*_SYSTEM, *_SYSTEM_FILES, *map(str, readable)):
        walls += ["--ro-bind-try", path, path]
    return walls


def confine(
    command: Sequence[str], *, readable: Iterable[Path], writable: Path, task: Path | None = None
) -> list[str]:
    """Under bubblewrap, a command sees no network, and only the system and these paths.

    `task` also appears at /var/task, where Lambda keeps the code.
    """
    if bubblewrap_problem():
        return list(command)
    walls = [*_walls(readable), "--bind", str(writable), str(writable)]
    walls += ["--symlink", str(task), "/var/task"] if task else []
    return [shutil.which("bwrap") or "bwrap", *walls, "--", *command]


def with_limits(command: Sequence[str]) -> list[str]:
    return ["/bin/sh", "-c", _LAUNCHER, "skill", *command]


def describe_isolation() -> str:
    return "in-process network guard" if bubblewrap_problem() else "bubblewrap"
