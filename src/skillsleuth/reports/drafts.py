"""Files and folders for a result in the making, which do not pile up when a process is killed.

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

# Short, since a browser keeps a socket in such a folder, and its path must fit in 108 bytes.
_NAME = re.compile(r"\.sleuth~[0-9a-f]{8}")


def replace_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """The file keeps its mode, and stays as it was unless `write` finishes."""
    with _draft(path.parent, lambda new: new.touch(exist_ok=False)) as draft:
        with draft.open("wb") as out:
            if path.exists():
                shutil.copymode(path, draft)
            write(out)
        draft.replace(path)


@contextmanager
def draft_folder() -> Iterator[Path]:
    with _draft(Path(tempfile.gettempdir()), lambda new: new.mkdir(0o700)) as draft:
        yield draft


def sweep(folder: Path) -> None:
    """Remove this user's drafts that no process holds any more."""
    with suppress(OSError), os.scandir(folder) as entries:
        for draft in [Path(entry.path) for entry in entries if _NAME.fullmatch(entry.name)]:
            with suppress(OSError), _opened(draft) as handle:
                if os.fstat(handle).st_uid == os.geteuid():
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(draft)


@contextmanager
def _draft(folder: Path, make: Callable[[Path], None]) -> Iterator[Path]:
    sweep(folder)
    with ExitStack() as stack:
        while True:
            draft = folder / f".sleuth~{secrets.token_hex(4)}"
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


def _remove(draft: Path) -> None:
    with suppress(OSError, RecursionError):
        if stat.S_ISDIR(draft.lstat().st_mode):
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink()
