"""Connections and transactions, with the database's failures put in the user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.storage.documents import DamagedDocumentError

_SQLITE_CAUSES = {
    sqlite3.SQLITE_NOTADB: "not a database; choose another file with --db",
    sqlite3.SQLITE_CORRUPT: "the database is damaged; move it away, or choose another with --db",
    sqlite3.SQLITE_READONLY: "the database or its folder is read-only; choose another with --db",
    sqlite3.SQLITE_CANTOPEN: "cannot open the database; check the file's and folder's permissions",
    sqlite3.SQLITE_FULL: "the disk is full; what was stored before is safe",
    sqlite3.SQLITE_IOERR: "the disk failed or is full; what was stored before is safe",
    sqlite3.SQLITE_BUSY: "another program keeps the database locked",
}


class Database:
    """`name` is the target as it may be shown: a URL's password is hidden."""

    def __init__(self, target: str | Path, *, create: bool) -> None:
        try:
            if isinstance(target, str) and "://" in target:
                url = make_url(target)
                self.name = url.difference_update_query(["password"]).render_as_string()
            else:
                url = URL.create("sqlite", database=str(Path(target).expanduser().absolute()))
                self.name = str(target)
            self._is_sqlite = url.get_backend_name() == "sqlite"
            options = {"timeout": limits.LOCK_WAIT_SECONDS, "isolation_level": None}
            self._engine = create_engine(url, connect_args=options if self._is_sqlite else {})
        except (ArgumentError, ValueError) as error:
            raise InputError(
                "the database must be a file, or a URL such as postgresql://user@host/name"
            ) from error
        except ImportError as error:
            raise InputError(
                f"{self.name}: the driver is not installed; run: pip install {error.name}"
            ) from error
        if self._is_sqlite and url.database and "uri" not in url.query:
            self._check_file(Path(url.database), create)

    def _check_file(self, path: Path, create: bool) -> None:
        try:
            if path.is_dir():
                raise InputError(f"{self.name}: a folder, not a database file")
            if not create and not path.exists():
                raise InputError(f"{self.name}: no such database; `skillsleuth audit` makes one")
            if not path.parent.is_dir():
                raise InputError(f"{self.name}: the folder {path.parent} does not exist")
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from error

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with self.explaining(), self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("PRAGMA foreign_keys = ON")
                # A writer that began as a reader would fail at once instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # our mistake, not the user's
        except DBAPIError as error:
            raise InputError(f"{self.name}: {_cause(error)}") from error
        except DamagedDocumentError as error:
            raise InputError(f"{self.name}: {error}") from error

    def close(self) -> None:
        self._engine.dispose()


def _cause(error: DBAPIError) -> str:
    primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    return _SQLITE_CAUSES.get(primary_code) or str(error.orig).strip().partition("\n")[0]
