"""A SQLite database's file: where it is, and who may read it.

It holds transcripts, so it is its owner's alone. SQLite gives its journal the same mode.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    from sqlalchemy import URL

_COMPANIONS = ("-journal", "-wal", "-shm")
_OWNER_ONLY = 0o600


def files_of(target: str | Path) -> list[Path]:
    """Those that make up a database, however it is named. A server's has none."""
    if not is_url(target):
        with suppress(ValueError):
            return with_companions(path_of(target))
        return []
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    with suppress(ArgumentError, ValueError):
        if file := sqlite_file(make_url(str(target))):
            return with_companions(file)
    return []


def is_url(target: str | Path) -> bool:
    return isinstance(target, str) and "://" in target


def path_of(target: str | Path) -> Path:
    path = os.path.expanduser(target)  # noqa: PTH111 - Path's own raises for an unknown user
    return Path(path).absolute()


def sqlite_file(url: "URL") -> Path | None:
    """None for a server's database, or one in memory."""
    name = url.database if url.get_backend_name() == "sqlite" else None
    if name and "uri" in url.query and name.startswith("file:"):
        name = None if url.query.get("mode") == "memory" else unquote(urlsplit(name).path)
    return Path(name) if name and name != ":memory:" else None


def with_companions(path: Path) -> list[Path]:
    return [Path(os.path.realpath(path) + ending) for ending in ("", *_COMPANIONS)]


def create_privately(path: Path) -> None:
    """An empty file is a new database. If it cannot be made, SQLite will say why."""
    with suppress(OSError):
        os.close(os.open(os.path.realpath(path), os.O_CREAT | os.O_EXCL, _OWNER_ONLY))


def is_exposed(path: Path) -> bool:
    """Whether it is this user's, and open to everybody."""
    with suppress(OSError):
        facts = path.stat()
        return facts.st_uid == os.geteuid() and bool(facts.st_mode & stat.S_IRWXO)
    return False


def close_to_others(path: Path) -> None:
    """SQLite never lets a group write, so a group that may was let in on purpose, and stays."""
    with suppress(OSError):
        mode = path.stat().st_mode
        mode &= stat.S_IRWXU | (stat.S_IRWXG if mode & stat.S_IWGRP else 0)
        for file in with_companions(path):
            if file.is_file() and not file.is_symlink():
                file.chmod(mode)
