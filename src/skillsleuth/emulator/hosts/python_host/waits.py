"""Sleeping moves the clocks, and takes no real time unless other work may be going on.

A wait that follows a blocked call is not held against the skill: deployed, it would not retry.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from .builtin import Builtin
from .importing import replace

OUR_THREAD = "skillsleuth"
_LONGEST_RETRYING = 120  # seconds, by the set clock
# A thread in the background may go on retrying for ever, and must not flood the turn.
_MOST_IN_OTHER_THREADS = 20


class OutOfTime(BaseException):
    """Ends a turn that would go on waiting. `except Exception` lets it through."""


class _Waits:
    """`counted` is the time that the skill has slept in this turn, and that did not really pass."""

    def __init__(self) -> None:
        self.counted = self.skipped = self._retrying = self._limit = 0.0
        self.held: list[float] = []  # until when other threads wait for late replies
        self._move_clock: Callable[[float], None] = lambda seconds: None
        self._after_block: set[threading.Thread] = set()
        self._left_for_others = 0
        self._has_children = False

    def begin_turn(self, limit: float) -> None:
        self.counted, self._retrying, self._limit = 0.0, 0.0, limit
        self._after_block.clear()
        self._left_for_others = _MOST_IN_OTHER_THREADS

    def end_turn(self) -> None:
        self._left_for_others = 0
        self.held = []

    @property
    def is_late(self) -> bool:
        return self.counted > self._limit

    def skip(self, seconds: float) -> None:
        """Let them pass, as time that the skill took."""
        if seconds > 0:
            seconds += 1e-6  # or a rounded sum might fall short of what is waited for
            self._move_clock(seconds)
            self.counted += seconds
            self.skipped += seconds

    def note_blocked(self, caller: threading.Thread) -> None:
        """The main thread may be waiting for the caller, and do the retrying itself."""
        self._after_block.update((caller, threading.main_thread()))

    def take_over(self, move_clock: Callable[[float], None]) -> None:
        really_sleep, monotonic, perf_counter = time.sleep, time.monotonic, time.perf_counter
        self._move_clock = move_clock

        def real_part(seconds: float, *, is_blocking: bool) -> float:
            is_skipped = seconds > 0 and self._skips(seconds, is_blocking)
            # When another thread wakes is a matter of chance.
            if threading.current_thread() is threading.main_thread():
                move_clock(seconds if is_blocking or is_skipped else 0)
                self.skipped += seconds if is_skipped else 0
            return 0 if is_skipped else seconds

        def sleep(seconds: float) -> None:
            really_sleep(real_part(seconds, is_blocking=True))

        def for_asyncio(original: Any) -> Any:
            async def sleep(delay: float, *args: Any, **options: Any) -> Any:
                return await original(real_part(delay, is_blocking=False), *args, **options)

            return sleep

        def noting_children(start: Any) -> Any:
            def noted(*args: Any, **options: Any) -> Any:
                self._has_children = True
                return start(*args, **options)

            return noted

        vars(time).update(
            sleep=Builtin(sleep),
            monotonic=Builtin(lambda: monotonic() + self.skipped),
            perf_counter=Builtin(lambda: perf_counter() + self.skipped),
        )
        replace("asyncio", "sleep", for_asyncio)
        replace("subprocess", "Popen.__init__", noting_children)
        replace("os", "fork", noting_children)

    def _skips(self, seconds: float, is_blocking: bool) -> bool:
        thread = threading.current_thread()
        is_retry = thread in self._after_block
        self._after_block.discard(thread)
        if thread is not threading.main_thread():
            self._left_for_others -= is_retry
            return is_retry and self._left_for_others >= 0
        if is_retry:
            self._retrying += seconds
        elif is_blocking and (self.held or self._is_alone()):
            self.counted += seconds
        else:
            return False
        if self.is_late or self._retrying > _LONGEST_RETRYING:
            raise OutOfTime
        return True

    def _is_alone(self) -> bool:
        """Or else it may be waiting for a thread or a process, whose work takes real time."""
        theirs = [each for each in threading.enumerate() if each.name != OUR_THREAD]
        return len(theirs) == 1 and not self._has_children


waits = _Waits()
