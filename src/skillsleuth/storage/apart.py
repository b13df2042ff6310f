"""A Store in a process of its own.

Importing SQLAlchemy takes a quarter of a small audit's time. A fork does that on another core,
while this process reads the skill, and then does all that is asked of the database.
"""

import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.storage.keeper import Keeper

_STOPS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


class StoreApart(Keeper):
    """The database is not touched before the first call, which raises what opening it raises.

    Where there is no fork, or once it is lost, this process does the work itself.
    """

    def __init__(self, target: str | Path) -> None:
        self._target = target
        self._store: Any = None
        self._fork: _Fork | None = None
        # macOS's own libraries do not survive a fork, and neither do threads.
        is_safe = sys.platform == "linux" and threading.active_count() == 1
        if is_safe and "sqlalchemy" not in sys.modules:
            with suppress(OSError):
                self._fork = _Fork(self._call_here, self.close)

    def close(self) -> None:
        if self._fork:
            self._fork.end()
        if self._store:
            self._store.database.close()

    def _call(self, method: str, *args: object) -> Any:
        if fork := self._fork:
            try:
                result, error = fork.ask(method, *args)
            except BaseException as lost:  # its transaction is rolled back
                self._fork = None
                fork.end()
                if not isinstance(lost, Exception):
                    raise
            else:
                if error:
                    raise error
                return result
        return self._call_here(method, *args)

    def _call_here(self, method: str, *args: object) -> Any:
        from skillsleuth.storage.store import Store

        self._store = self._store or Store.open(self._target)
        return getattr(self._store, method)(*args)

    start_run = partialmethod(_call, "start_run")
    save_rows = partialmethod(_call, "save_rows")
    finish_run = partialmethod(_call, "finish_run")
    projects = partialmethod(_call, "projects")
    audited_skill = partialmethod(_call, "audited_skill")
    hidden_crashes = partialmethod(_call, "hidden_crashes")
    reviews = partialmethod(_call, "reviews")
    pseudonym_key = partialmethod(_call, "pseudonym_key")


class _Fork:
    """It ends when its line closes, and so cannot outlast us for long."""

    def __init__(self, call: Callable[..., Any], close: Callable[[], None]) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            # Ctrl-C is ours to handle, and what was found must still be stored after it.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
            try:
                self._pid = os.fork()
                if not self._pid:
                    ours.close()
                    _serve(theirs.makefile("rwb"), call, close)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            self._line = ours.makefile("rwb")
        self._is_busy = True

    def ask(self, *question: object) -> Any:
        self._is_busy = True
        _send(self._line, question)
        answer = pickle.load(self._line)
        self._is_busy = False
        return answer

    def end(self) -> None:
        if self._is_busy:
            os.kill(self._pid, signal.SIGKILL)
        with suppress(OSError):
            self._line.close()
        with suppress(ChildProcessError):  # where SIGCHLD is ignored
            os.waitpid(self._pid, 0)


def _serve(line: Any, call: Callable[..., Any], close: Callable[[], None]) -> NoReturn:
    """An unforeseen error ends it, and is met again where its traceback can be shown."""
    try:
        import_module("skillsleuth.storage.store")
        import_module("sqlalchemy.dialects.sqlite")
        while line.peek(1):
            try:
                _send(line, (call(*pickle.load(line)), None))
            except SkillSleuthError as error:
                _send(line, (None, error))
        close()
    finally:
        os._exit(0)


def _send(line: Any, message: object) -> None:
    pickle.dump(message, line)
    line.flush()
