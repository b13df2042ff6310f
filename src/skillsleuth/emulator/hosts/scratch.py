"""Scratch folders that do not pile up when their process is killed."""

import fcntl
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "skillsleuth-scratch-"
_INSIDE = "work"  # a skill sees only this, and so cannot touch the locked folder


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its owner holds a lock on it, which the system frees however the process ends."""
    _sweep(Path(tempfile.gettempdir()))
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with _opened(outer) as handle:
        with suppress(OSError):  # a file system without locks; nothing is swept there either
            fcntl.flock(handle, fcntl.LOCK_EX)
        try:
            (outer / _INSIDE).mkdir()
            yield outer / _INSIDE
        finally:
            _remove(outer)


def _sweep(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError), _opened(folder) as handle:
            # An empty one may be so new that it is not locked yet.
            if os.fstat(handle).st_uid == os.getuid() and (folder / _INSIDE).exists():
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _remove(folder)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield handle
    finally:
        os.close(handle)


def _remove(folder: Path) -> None:
    with suppress(OSError, RecursionError):
        for parent, names, _ in os.walk(folder):
            for inner in (Path(parent, name) for name in names):
                if not inner.is_symlink():
                    inner.chmod(stat.S_IRWXU)  # a skill may have locked us out
        shutil.rmtree(folder, ignore_errors=True)
