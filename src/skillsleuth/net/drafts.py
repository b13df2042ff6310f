"""Folders of the cache appear whole or not at all, and a later run sweeps what a kill left."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skillsleuth.net.integrity import write_inventory

_DRAFT = ".draft"


@contextmanager
def locked(target: Path, *, wait: bool = True) -> Iterator[None]:
    """The lock is freed however its holder ends. Without `wait`, a held one is an OSError."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{target}.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """An empty folder to build `target` in. A second process waits for the first."""
    draft = Path(f"{target}{_DRAFT}")
    with locked(target):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def publish(folder: Path, target: Path) -> None:
    """It takes the place of a damaged one, which is kept until then."""
    write_inventory(folder)
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    else:
        target.unlink(missing_ok=True)
    folder.rename(target)


def sweep_drafts(parent: Path) -> None:
    with suppress(OSError):
        for draft in parent.glob(f"*{_DRAFT}"):
            with suppress(OSError), locked(draft.with_suffix(""), wait=False):
                shutil.rmtree(draft)
