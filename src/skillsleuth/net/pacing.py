"""Time limits: how long a request may take, and how soon the next may follow."""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Protocol, TypeVar

Trace = Callable[[str, Mapping[str, Any]], None]


class _HasHeaders(Protocol):
    @property
    def headers(self) -> Mapping[str, str]: ...


Response = TypeVar("Response", bound=_HasHeaders)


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


def retry(
    send: Callable[[], Response],
    should_retry: Callable[[Response | BaseException], bool],
    waits: Sequence[float],
    time_left: Callable[[float], float],
) -> Response:
    """Send again after each of `waits`, or later if the server asks. The last outcome stands.

    `time_left` is given the seconds waited so far. A longer wait than it allows is not begun.
    """
    from tenacity import Retrying

    def wait(state: Any) -> float:
        asked = 0.0 if state.outcome.failed else retry_after(state.outcome.result().headers)
        return max(asked, [*waits, math.inf][state.attempt_number - 1])

    def is_retried(state: Any) -> bool:
        return should_retry(state.outcome.exception() or state.outcome.result())

    return Retrying(
        retry=is_retried,
        wait=wait,
        stop=lambda state: state.upcoming_sleep > time_left(state.idle_for),
        sleep=back_off,
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )(send)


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
