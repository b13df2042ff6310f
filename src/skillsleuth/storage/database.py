"""Connections and transactions, with the database's failures put in the user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, missing_extra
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
# A server that vanishes must be noticed, not waited on for ever.
_POSTGRES_OPTIONS = {"connect_timeout": 20, "keepalives_idle": 20, "tcp_user_timeout": 60_000}


class DatabaseError(InputError):
    """The database failed. A fault that `may_pass`, such as a lost connection, is worth a retry."""

    def __init__(self, message: str, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass


class Database:
    """`name` is the target as it may be shown: a URL's password is hidden."""

    def __init__(self, target: str | Path, *, create: bool) -> None:
        try:
            if isinstance(target, str) and "://" in target:
                url = make_url(target)
                self.name = url.difference_update_query(["password"]).render_as_string()
                if url.drivername in ("postgres", "postgresql"):
                    url = url.set(drivername="postgresql+psycopg")
            else:
                url = URL.create("sqlite", database=str(Path(target).expanduser().absolute()))
                self.name = str(target)
            self._is_sqlite = url.get_backend_name() == "sqlite"
            self.is_postgres = url.get_backend_name() == "postgresql"
            self._engine = create_engine(url, connect_args=_connect_options(url))
        except (ArgumentError, ValueError) as error:
            raise InputError(
                "the database must be a file, or a URL such as postgresql://user@host/name"
            ) from error
        except ImportError as error:
            if error.name == "psycopg":
                raise missing_extra("The PostgreSQL driver", "postgres") from error
            raise InputError(
                f"{self.name}: the driver is not installed; run: pip install {error.name}"
            ) from error
        if self._is_sqlite and url.database and "uri" not in url.query:
            self._check_file(Path(url.database), create)

    def _check_file(self, path: Path, create: bool) -> None:
        try:
            if path.is_dir():
                raise InputError(f"{self.name}: a folder, not a database file")
            if path.exists() and not path.is_file():
                raise InputError(f"{self.name}: a pipe or a device, not a database file")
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
            is_lost = isinstance(error, OperationalError) and not self._is_sqlite
            may_pass = is_lost or _sqlite_code(error) == sqlite3.SQLITE_BUSY
            raise DatabaseError(f"{self.name}: {_cause(error)}", may_pass) from error
        except DamagedDocumentError as error:
            raise InputError(f"{self.name}: {error}") from error

    def close(self) -> None:
        self._engine.dispose()


def _connect_options(url: URL) -> dict[str, object]:
    if url.get_backend_name() == "sqlite":
        return {"timeout": limits.LOCK_WAIT_SECONDS, "isolation_level": None}
    if url.drivername == "postgresql+psycopg":
        return {name: value for name, value in _POSTGRES_OPTIONS.items() if name not in url.query}
    return {}


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _cause(error: DBAPIError) -> str:
    return _SQLITE_CAUSES.get(_sqlite_code(error)) or str(error.orig).strip().partition("\n")[0]
