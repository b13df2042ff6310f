"""Time limits: how long a request may take, and how soon the next may follow."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

Trace = Callable[[str, Mapping[str, Any]], None]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(self._end - time.monotonic(), 0.0)

    def pause(self, seconds: float) -> None:
        """Sleep with the clock stopped: our own politeness is not the server's slowness."""
        time.sleep(seconds)
        self._end += seconds

    @contextmanager
    def enforced(self) -> Iterator[Trace]:
        """An httpx trace hook that shuts the connection when time is up.

        httpx times each read alone, so a server that drips bytes could hold it for ever.
        """
        with ExitStack() as cleanup:

            def trace(event: str, details: Mapping[str, Any]) -> None:
                if event == "connection.connect_tcp.complete":
                    # A duplicate, because starting TLS detaches the original socket.
                    original = details["return_value"].get_extra_info("socket")
                    connection = cleanup.enter_context(original.dup())
                    timer = threading.Timer(self.left, _shut, [connection])
                    timer.daemon = True
                    timer.start()
                    cleanup.callback(timer.cancel)

            yield trace


class RateLimit:
    """Spaces the requests to each host, across threads."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def reserve(self, host: str, now: float) -> float:
        """Take the host's next free moment, and return the seconds until then."""
        with self._lock:
            start = max(now, self._free_at.get(host, now))
            self._free_at[host] = start + self._interval
        return start - now


def back_off(seconds: float) -> None:
    """Every wait for a failing server goes through here."""
    time.sleep(seconds)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a busy server asks for. It may give a number or a date."""
    from email.utils import mktime_tz, parsedate_tz

    wish = headers.get("retry-after", "").strip()
    if wish.isdecimal():
        return float(wish)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(wish):
            return max(mktime_tz(date) - time.time(), 0.0)
    return 0.0


def _shut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
