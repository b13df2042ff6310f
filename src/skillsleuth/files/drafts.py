"""Files and folders for work in the making, which do not pile up when a process is killed.

The owner holds a lock on its draft, which the system frees however the process ends.
"""

import fcntl
import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from skillsleuth.files.integrity import write_inventory

# Short, since a browser keeps a socket in such a folder, and its path must fit in 108 bytes.
# Plain, since skills run in one, and take their own path from a URL or cut it at a dot.
_PREFIX = "sleuthtmp"
_NAME = re.compile(rf"\.?{_PREFIX}[0-9a-f]{{8}}")


def replace_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """The file keeps its mode, and stays as it was unless `write` finishes."""
    with _draft(path.parent, lambda new: new.touch(exist_ok=False)) as draft:
        with draft.open("wb") as out:
            if path.exists():
                shutil.copymode(path, draft)
            write(out)
        draft.replace(path)


@contextmanager
def draft_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private one, by default in the temporary folder."""
    with _draft(parent, lambda new: new.mkdir(0o700)) as draft:
        yield draft


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """One inside a draft, so that whoever is given it cannot touch the lock."""
    with draft_folder(parent) as draft:
        (inside := draft.resolve() / "work").mkdir()
        yield inside


@contextmanager
def locked(target: Path, *, wait: bool = True) -> Iterator[None]:
    """For a part of the cache. Without `wait`, a lock that another holds is an OSError."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{target}.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


def build_folder(
    target: Path, is_needed: Callable[[], object], build: Callable[[Path], Path]
) -> None:
    """Make a folder of the cache, unless another process does so first: it is waited for.

    `build` is given an empty draft, and returns the finished folder, which is the draft or lies in
    it. A damaged `target` is kept until then.
    """
    with locked(target), scratch_folder(target.parent) as draft:
        if is_needed():
            finished = build(draft)
            write_inventory(finished)
            _remove(target)
            finished.rename(target)


def sweep(folder: Path) -> None:
    """Remove this user's drafts that no process holds any more."""
    with suppress(OSError), os.scandir(folder) as entries:
        for draft in [Path(entry.path) for entry in entries if _NAME.fullmatch(entry.name)]:
            with suppress(OSError), _opened(draft) as handle:
                if os.fstat(handle).st_uid == os.geteuid():
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(draft)


@contextmanager
def _draft(folder: Path | None, make: Callable[[Path], None]) -> Iterator[Path]:
    """It is hidden, except in the temporary folder."""
    folder, prefix = (folder, f".{_PREFIX}") if folder else (Path(tempfile.gettempdir()), _PREFIX)
    sweep(folder)
    with ExitStack() as stack:
        while True:
            draft = folder / f"{prefix}{secrets.token_hex(4)}"
            stack.callback(_remove, draft)
            make(draft)
            with suppress(FileNotFoundError):
                handle = stack.enter_context(_opened(draft))
                with suppress(OSError):  # a file system without locks, where nothing is swept
                    fcntl.flock(handle, fcntl.LOCK_EX)
            if draft.exists():  # or else it was swept in the moment before it was locked
                break
        yield draft


@contextmanager
def _opened(draft: Path) -> Iterator[int]:
    handle = os.open(draft, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        yield handle
    finally:
        os.close(handle)


def _remove(path: Path) -> None:
    with suppress(OSError, RecursionError):
        if not stat.S_ISDIR(path.lstat().st_mode):
            path.unlink()
            return
        for parent, names, _ in os.walk(path):
            for inner in (Path(parent, name) for name in names):
                if not inner.is_symlink():
                    inner.chmod(stat.S_IRWXU)  # a skill may have locked us out
        shutil.rmtree(path, ignore_errors=True)
