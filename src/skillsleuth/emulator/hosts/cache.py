"""Installed packages, kept in the user's cache under a hash of what was asked for."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skillsleuth.model import limits
from skillsleuth.model.errors import InstallError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.net.models import cache_folder

_NOTICES = "notices.txt"


@dataclass(frozen=True, slots=True)
class Packages:
    """Folders to import from, first to last, and how they differ from what the skill asked for."""

    folders: tuple[Path, ...] = ()
    notices: tuple[str, ...] = ()

    def __add__(self, other: "Packages") -> "Packages":
        return Packages(self.folders + other.folders, self.notices + other.notices)


@dataclass(frozen=True, slots=True)
class PackageCache:
    offline: bool = False
    listener: Listener = ignore
    folder: Path = field(default_factory=lambda: cache_folder() / "packages")

    def provide(self, what: str, key: str, install: Callable[[Path], Sequence[str]]) -> Packages:
        """`install` fills an empty folder and returns its notices. It runs once for each key."""
        target = self.folder / hashlib.sha256(key.encode(errors="replace")).hexdigest()[:20]
        if not target.is_dir():
            if self.offline:
                raise UnreachableError(
                    f"{what} are not installed yet, and --offline forbids it; run once without it"
                )
            try:
                self._install(what, target, install)
            except OSError as error:
                raise InstallError(f"could not install {what}: {error}") from error
        notices = (target / _NOTICES).read_text(encoding="utf-8").splitlines()
        return Packages((target,), tuple(notices))

    def _install(self, what: str, target: Path, install: Callable[[Path], Sequence[str]]) -> None:
        from filelock import FileLock

        self.listener(Working(f"Installing {what} (once)"))
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = target.with_suffix(".draft")
        with FileLock(target.with_suffix(".lock")):
            if target.is_dir():
                return
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                (draft / _NOTICES).write_text("\n".join(install(draft)), encoding="utf-8")
                draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)


def run_installer(command: Sequence[str], folder: Path) -> str | None:
    """What the installer printed if it failed; None if it worked.

    It gets the user's environment, which names their registry, and runs none of the skill's code.
    """
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=limits.INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InstallError(f"the install took more than {limits.INSTALL_SECONDS} s") from None
    return done.stdout if done.returncode else None
