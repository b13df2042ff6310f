"""Running `skillsleuth`: in this process, which has its imports done, or in one of its own."""

import io
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, chdir, contextmanager
from unittest import mock

from skillsleuth.cli.main import main

COMMAND = (sys.executable, "-m", "skillsleuth")
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run_command(folder, *arguments, stdin="", env=None):
    """With `env`, it gets a process of its own, since libraries read variables when imported."""
    words = list(map(str, arguments))
    if env is not None:
        return subprocess.run(
            [*COMMAND, *words],
            input=stdin,
            env=env,
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
        files[0].write(stdin.encode())
        files[0].seek(0)
        with chdir(folder), _fresh_process_state(words), _standard_streams(files):
            try:
                main()
                status = 0
            except SystemExit as ending:
                status = int(ending.code or 0)
        return subprocess.CompletedProcess(words, status, _text(files[1]), _text(files[2]))


@contextmanager
def _fresh_process_state(words):
    """Puts back what a command, or code that it loads for the user, may change."""
    handlers = {number: signal.getsignal(number) for number in _SIGNALS}
    with (
        mock.patch.object(sys, "argv", ["skillsleuth", *words]),
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "excepthook", sys.excepthook),
        mock.patch.dict(os.environ),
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
