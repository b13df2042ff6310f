"""Telling a worker that is alive from one that only left its row behind."""

import os
import socket
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, func, select

from skillsleuth.storage.schema.crawls import crawl_workers

_CRAWL_LOCK = int.from_bytes(b"crawls")


def now(connection: Connection) -> datetime:
    """By the server's clock, if there is a server: machines' own clocks disagree."""
    if connection.dialect.name == "postgresql":
        moment: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
        return moment
    return datetime.now(UTC)


def advisory_lock(connection: Connection) -> None:
    """Wait for other transactions that called this. SQLite's writers take turns anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_CRAWL_LOCK)))


@cache
def this_machine() -> str:
    """The same for processes that see the same process ids, which containers do not.

    It is stored with each worker, so its form must stay. psutil tells neither of these marks.
    """
    marks = [socket.gethostname()]
    with suppress(OSError):
        marks.append(Path("/proc/sys/kernel/random/boot_id").read_text().strip())
        marks.append(str(Path("/proc/self/ns/pid").readlink()))
    return " ".join(marks)


def live_and_dead_workers(connection: Connection) -> tuple[list[Row[Any]], list[Row[Any]]]:
    """The living workers of every crawl, and the dead."""
    rows = connection.execute(select(crawl_workers).order_by(crawl_workers.c.started_at)).all()
    moment = now(connection)
    living = [row for row in rows if _is_alive(row, moment)]
    return living, [row for row in rows if row not in living]


def _is_alive(worker: Row[Any], moment: datetime) -> bool:
    """A process id can only prove a death, since it may have been given to another program."""
    if (moment - worker.heartbeat_at).total_seconds() > worker.dead_after:
        return False
    return worker.machine != this_machine() or is_running(worker.pid)


def is_running(pid: int) -> bool:
    import psutil

    try:
        os.kill(pid, 0)  # psutil cannot see another user's process where /proc hides it
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except (OSError, psutil.Error) as error:
        return isinstance(error, PermissionError | psutil.AccessDenied)
