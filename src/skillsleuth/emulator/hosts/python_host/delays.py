"""A reply that is late by the set clock, and costs no real time.

The reply is sent at once, and the socket that reads it holds it back. A thread other than the main
one waits for the clock, which the main thread moves when it has nothing to do but wait.
"""

from __future__ import annotations

import _thread
import signal
import socket
import threading
from collections.abc import Callable
from time import monotonic, sleep  # the real ones
from typing import Any

from .importing import replace
from .waits import waits

_IDLE = 0.02  # real seconds in which other threads may get on, before the clock is moved
_UNSEEN = 1  # real seconds after which the main thread must be waiting in some other way
_STEP = 0.05  # by which an event loop's clock moves, so that its timers fire in order


def due_after(delay: float, sent_at: float) -> float:
    """Once Alexa has given up, the skill is let run to its end without more waiting."""
    return sent_at + (0 if waits.is_late else delay)


def hold_back(due: float, timeout: float | None) -> None:
    """Returns when the reply is due, or raises what a socket with this time-out would."""
    if timeout == 0:
        if waits.skipped < due:
            waits.skip(min(_STEP, due - waits.skipped))
            raise BlockingIOError
        return
    until = due if timeout is None else min(due, waits.skipped + timeout)
    if threading.current_thread() is threading.main_thread():
        _ring_alarm_within(until - waits.skipped)
        waits.skip(until - waits.skipped)
    else:
        held = waits.held  # each turn has its own
        held.append(until)
        last = monotonic() + _UNSEEN
        while waits.skipped < until and held is waits.held:
            sleep(0.001)
            if monotonic() > last:
                waits.skip(min(held) - waits.skipped)
        held.remove(until)
    if until < due:
        raise socket.timeout("timed out")


def _ring_alarm_within(seconds: float) -> None:
    """The kernel keeps `signal.alarm` by the real clock, so it would miss a skipped wait."""
    left, interval = signal.getitimer(signal.ITIMER_REAL)
    handler = signal.getsignal(signal.SIGALRM)
    if not (left and callable(handler) and seconds > 0):
        return
    signal.setitimer(signal.ITIMER_REAL, max(left - seconds, 0), interval)
    if left <= seconds:
        waits.skip(left)
        handler(signal.SIGALRM, None)


def _patiently(attempt: Callable[[Any], Any], timeout: float | None) -> Any:
    """What `attempt(timeout)` gives, with the clock moving on if only a late reply is awaited."""
    if timeout == 0 or threading.current_thread() is not threading.main_thread():
        return attempt(timeout)
    left = float("inf") if timeout is None else timeout
    end = monotonic() + waits.skipped + left
    while True:
        was_held = list(waits.held)
        result = attempt(max(min(left, _IDLE), 0))
        if not result and was_held and was_held == waits.held:
            waits.skip(min(left, min(was_held) - waits.skipped))
        left = end - monotonic() - waits.skipped
        if result or left <= 0:
            return result


class _Waiter:
    """The lock on which a Condition waits, and so a Future, an Event and a Queue."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()

    def acquire(self, blocking: bool = True, timeout: float = -1) -> Any:
        def attempt(seconds: float | None) -> bool:
            return self._lock.acquire(True, -1 if seconds is None else seconds)

        return _patiently(attempt, (None if timeout < 0 else timeout) if blocking else 0)

    def release(self, *_: object) -> None:
        self._lock.release()

    __enter__, __exit__ = acquire, release


def watch_waits() -> None:
    def joining(join: Any) -> Any:
        def patient(thread: threading.Thread, timeout: float | None = None) -> None:
            _patiently(lambda seconds: join(thread, seconds) or not thread.is_alive(), timeout)

        return patient

    def selecting(select: Any) -> Any:
        return lambda self, timeout=None: _patiently(lambda each: select(self, each), timeout)

    replace("threading", "_allocate_lock", lambda _: _Waiter)
    replace("threading", "Thread.join", joining)
    replace("selectors", "DefaultSelector.select", selecting)
