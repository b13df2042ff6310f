"""Standard streams that outlast their readers: `| head` must cost no work and change no status."""

import errno
import io
import os
import select
import sys
from contextlib import suppress
from typing import Any, TextIO

from skillsleuth.model.errors import InputError

_READER_LEFT = (errno.EPIPE, errno.ECONNRESET, errno.ENOTCONN)


class _TolerantWriter(io.RawIOBase):
    """After a failure, all that is written goes nowhere. Only the loss of a result is an error."""

    def __init__(self, descriptor: int, *, holds_result: bool) -> None:
        self._descriptor, self._holds_result = descriptor, holds_result
        self._was_terminal = os.isatty(descriptor)
        self.has_no_reader = False

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        while True:
            try:
                return os.write(self._descriptor, data)
            except BlockingIOError:  # whoever shares the pipe has made it non-blocking
                select.select([], [self._descriptor], [])
            except OSError as error:
                _redirect_to_null(self._descriptor)
                self.has_no_reader = True
                has_left = error.errno in _READER_LEFT or self._was_terminal
                if self._holds_result and not has_left:
                    cause = error.strerror
                    raise InputError(f"cannot write to standard output: {cause}") from error


def outlast_readers(*, has_result: bool = True) -> None:
    """Call it first in a process. Without `has_result`, standard output is only a log."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:  # closed by the caller; the next file to be opened would take its number
            _redirect_to_null(descriptor)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    sys.stdout = _tolerant(sys.stdout, 1, has_result)
    sys.stderr = _tolerant(sys.stderr, 2, False)


def is_unread(stream: TextIO) -> bool:
    """Whether writing to it has shown that its reader is gone."""
    writer = getattr(stream.buffer, "raw", None)
    return isinstance(writer, _TolerantWriter) and writer.has_no_reader


def _tolerant(stream: TextIO | None, descriptor: int, holds_result: bool) -> TextIO:
    if stream is not None:
        with suppress(OSError):
            stream.flush()
        try:
            descriptor = stream.fileno()
        except OSError:  # it is in memory
            return stream
    buffer = io.BufferedWriter(_TolerantWriter(descriptor, holds_result=holds_result))
    encoding = stream.encoding if stream else "utf-8"
    # A skill may speak a script that this terminal's encoding lacks.
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)


def _redirect_to_null(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    if nowhere == descriptor:
        os.set_inheritable(descriptor, True)
    else:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
