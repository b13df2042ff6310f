"""Running `skillsleuth`: in this process, which has its imports done, or in one of its own."""

import io
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, chdir, contextmanager
from unittest import mock

from skillsleuth.cli.main import main
from skillsleuth.reports.unforeseen import TRACEBACK_VARIABLE

COMMAND = (sys.executable, "-m", "skillsleuth")
SHOW_BUGS = {TRACEBACK_VARIABLE: "1"}
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run_command(folder, *arguments, stdin="", env=None):
    """With `env`, it gets a process of its own, since libraries read variables when imported."""
    return without_a_bug(run_unchecked(folder, *arguments, stdin=stdin, env=env, extra=SHOW_BUGS))


def without_a_bug(done):
    """A bug ends in status 3, which a test must not take for the status that it expects."""
    assert TRACEBACK_VARIABLE not in done.stderr, done.stderr
    return done


def run_unchecked(folder, *arguments, stdin="", env=None, extra=()):
    """As a user would see it, an unforeseen error included."""
    words = list(map(str, arguments))
    if env is not None:
        return subprocess.run(
            [*COMMAND, *words],
            input=stdin,
            env={**env, **dict(extra)},
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
        files[0].write(stdin if isinstance(stdin, bytes) else stdin.encode())
        files[0].seek(0)
        with chdir(folder), fresh_process_state(words, extra), _standard_streams(files):
            try:
                main()
                status = 0
            except SystemExit as ending:
                status = int(ending.code or 0)
        return subprocess.CompletedProcess(words, status, _text(files[1]), _text(files[2]))


@contextmanager
def fresh_process_state(words, variables):
    """Puts back what a command, or code that it loads for the user, may change."""
    handlers = {number: signal.getsignal(number) for number in _SIGNALS}
    with (
        mock.patch.object(sys, "argv", ["skillsleuth", *words]),
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "excepthook", sys.excepthook),
        mock.patch.object(sys, "unraisablehook", sys.unraisablehook),
        mock.patch.object(threading, "excepthook", threading.excepthook),
        mock.patch.dict(os.environ, variables),
    ):
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


@contextmanager
def _standard_streams(files):
    """The descriptors too, so that what a child process prints is caught."""
    with ExitStack() as stack:
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            saved = os.dup(number)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, number)
            os.dup2(files[number].fileno(), number)
            stream = open(  # noqa: SIM115
                number,
                "w" if number else "r",
                buffering=1,
                encoding="utf-8",
                errors="backslashreplace" if name == "stderr" else "strict",
                closefd=False,
            )
            stack.enter_context(stream)
            stack.enter_context(mock.patch.object(sys, name, stream))
        yield


def _text(file):
    file.seek(0)
    return io.StringIO(file.read().decode(), newline=None).read()
