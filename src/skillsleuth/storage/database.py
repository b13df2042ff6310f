"""Connections and transactions, with the database's failures put in the user's words."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, first_line, missing_extra
from skillsleuth.storage import files
from skillsleuth.storage.documents import DamagedDocumentError, Record, unpack
from skillsleuth.storage.errors import DatabaseError
from skillsleuth.storage.schema import VERSION_TABLE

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


class Database:
    """`name` is the target as it may be shown: a URL's password is hidden."""

    def __init__(self, target: str | Path, *, create: bool) -> None:
        try:
            url = _url(target)
            shown = url.difference_update_query(["password", "sslpassword"])
            self.name = shown.render_as_string() if files.is_url(target) else str(target)
            if url.drivername in ("postgres", "postgresql"):
                url = url.set(drivername="postgresql+psycopg")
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
        if file := files.sqlite_file(url):
            self._keep_private(file, create and url.query.get("mode", "rwc") == "rwc")

    def _keep_private(self, file: Path, create: bool) -> None:
        if create:
            files.create_privately(file)
        if not files.is_exposed(file):
            return
        # Anything but a database of ours is about to be refused, and is left as it is.
        with suppress(DatabaseError), self.transaction() as connection:
            tables = inspect(connection).get_table_names()
            if VERSION_TABLE in tables or (create and not tables):
                files.close_to_others(file)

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
            elif write and self.is_postgres:
                self._check_encoding(connection)
            yield connection

    def rows(self, query: Executable) -> Sequence[Any]:
        """In a transaction of its own."""
        with self.transaction() as connection:
            return connection.execute(query).all()

    def value(self, query: Executable) -> Any:
        """The first column of the first row; None if there is no row."""
        with self.transaction() as connection:
            return connection.scalar(query)

    def unpack(self, kind: type[Record], document: bytes) -> Record:
        """Outside a transaction, which would name the database in the error by itself."""
        with self.explaining():
            return unpack(kind, document)

    def _check_encoding(self, connection: Connection) -> None:
        """What an earlier release managed to store in another encoding can still be read."""
        server = getattr(connection.connection.driver_connection, "info", None)
        encoding = server.parameter_status("server_encoding") if server else "UTF8"
        if encoding != "UTF8":
            raise DatabaseError(
                f"{self.name}: its encoding is {encoding}, and skills' words need UTF-8. Make "
                "another: CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0"
            )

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


def _url(target: str | Path) -> URL:
    if files.is_url(target):
        return make_url(str(target))
    return URL.create("sqlite", database=str(files.path_of(target)))


def _connect_options(url: URL) -> dict[str, object]:
    if url.get_backend_name() == "sqlite":
        return {"timeout": limits.LOCK_WAIT_SECONDS, "isolation_level": None}
    if url.drivername == "postgresql+psycopg":
        options = {k: value for k, value in _POSTGRES_OPTIONS.items() if k not in url.query}
        return {**options, "client_encoding": "UTF8"}
    return {}


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _cause(error: DBAPIError) -> str:
    return _SQLITE_CAUSES.get(_sqlite_code(error)) or first_line(error.orig)
