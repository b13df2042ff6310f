"""Starts `python -m skillsleuth...` as a fork of a process that has its imports done.

A fork is a real process, with its own id, signals, streams, folder, environment and exit status.
It shares only the imported modules and the seed of hashes, so a test of those starts Python anew.
Run as a script, this file is the server.
"""

import atexit
import fcntl
import gc
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from skillsleuth.workflows.crawl import process as worker_process

CAN_FORK = sys.platform == "linux"  # macOS's own libraries do not survive it
# What many forks would import. One that is missing here only costs time.
PRELOADED = (
    "httpcore",
    "httpx",
    "skillsleuth.cli.audit",
    "skillsleuth.cli.crawl",
    "skillsleuth.cli.crawl_progress",
    "skillsleuth.cli.main",
    "skillsleuth.explorer.explorer",
    "skillsleuth.reports.crawl_summary",
    "skillsleuth.storage.crawling.procrastinating",
    "skillsleuth.transports.local",
    "skillsleuth.workflows.audit.confirm",
    "skillsleuth.workflows.crawl.run",
    "skillsleuth.workflows.crawl.runner",
    "skillsleuth.workflows.results.export",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "spacy",
)
# As it is before any test changes it. A fork would lack the threads that libraries had started.
_ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_MOST_DESCRIPTORS = 16
_server, _starting = [], threading.Lock()


class Request(NamedTuple):
    args: list[str]
    cwd: str
    env: dict[str, str]
    descriptors: list[int]  # the numbers that those which are sent must get
    new_session: bool

    @property
    def module_and_arguments(self):
        return self.args[self.args.index("-m") + 1 :]


class Fork(subprocess.Popen):
    """As `Popen`, for `[python, "-m", module, ...]`, with or without `-P`."""

    def __init__(self, args, *, start_new_session=False, **options):
        self._new_session = start_new_session
        super().__init__(args, **options)

    def _execute_child(self, args, _program, preexec_fn, _close, pass_fds, cwd, env, *rest):
        assert not preexec_fn, "only a new Python can have one"
        pipes = rest[3:9]
        stdin, _, _, stdout, _, stderr = pipes
        streams = [own if fd < 0 else fd for own, fd in enumerate((stdin, stdout, stderr))]
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(_requests(), [b"."], [theirs.fileno(), *streams, *pass_fds])
        self._close_pipe_fds(*pipes)
        self._line = Connection(ours.detach())
        folder, variables = (
            str(Path(cwd or "").absolute()),
            dict(os.environ if env is None else env),
        )
        numbers = [0, 1, 2, *pass_fds]
        self._line.send((list(map(str, args)), folder, variables, numbers, self._new_session))
        self.pid = self._line.recv()["pid"]

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        if self.returncode is None:
            if not self._line.poll(timeout):
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._line:
                self.returncode = self._line.recv()["status"]
        return self.returncode


def popen(args, **options):
    """As `subprocess.Popen`, but Python is forked."""
    return (Fork if CAN_FORK and args[0] == sys.executable else subprocess.Popen)(args, **options)


def fork_crawl_workers():
    """From now on, in this process."""
    worker_process.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": popen})


def stop_server():
    if _server:
        requests, wait = _server.pop()
        requests.close()
        wait()


def _requests():
    """The socket of this process's server, which starts when first needed."""
    with _starting:
        if not _server:
            ours, theirs = socket.socketpair()
            command = [sys.executable, "-P", __file__]
            with theirs:
                server = subprocess.Popen(
                    command, stdin=theirs, env=_ENVIRONMENT, start_new_session=True
                )
            _server.append((ours, server.wait))
    return _server[0][0]


def _serve(requests):
    """Returns only in a fork, which then has what was requested for it."""
    lines = {}

    def report_endings(*_):
        for pid in list(lines):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                with lines.pop(pid) as line, suppress(OSError):
                    line.send({"status": os.waitstatus_to_exitcode(status)})

    signal.signal(signal.SIGCHLD, report_endings)
    while descriptors := socket.recv_fds(requests, 1, _MOST_DESCRIPTORS)[1]:
        line = Connection(descriptors.pop(0))
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        if not (pid := os.fork()):
            for inherited in (requests, *lines.values()):
                inherited.close()
            return _become(line, descriptors)
        lines[pid] = line
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def _become(line, descriptors):
    request = Request(*line.recv())
    if request.new_session:
        os.setsid()
    for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    with line:
        line.send({"pid": os.getpid()})
    # Out of the way first, since one may have the number that another must get.
    moved = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(request.descriptors) + 1) for fd in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, number in zip(moved, request.descriptors, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    return request


def _with_a_server_of_its_own(request):
    """So that a command's workers descend from it. In a worker, it returns that one's request."""
    ours, theirs = socket.socketpair()
    if not (pid := os.fork()):
        ours.close()
        return _serve(theirs)
    theirs.close()
    _server.append((ours, partial(os.waitpid, pid, 0)))
    atexit.register(stop_server)
    fork_crawl_workers()
    return request


def _run(request):
    os.chdir(request.cwd)
    os.environ.clear()
    os.environ.update(request.env)
    tempfile.tempdir = None
    sys.path[:0] = filter(None, request.env.get("PYTHONPATH", "").split(os.pathsep))
    if "-P" not in request.args[:2]:
        sys.path.insert(0, request.cwd)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        setattr(sys, name, open(number, "w" if number else "r", closefd=False))  # noqa: SIM115
    sys.argv = request.module_and_arguments
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


def _compile_common_patterns():
    """With an empty cache of models, since a loaded one has threads."""
    from skillsleuth.model.events import ignore
    from skillsleuth.model.turn import Source
    from skillsleuth.workflows.inspect.explain import Explainer

    with tempfile.TemporaryDirectory() as empty:
        os.environ["SKILLSLEUTH_CACHE"] = empty
        explainer = Explainer(ignore, baseline=False, tagger="spacy", offline=True)
        for source in (Source.SPEECH, Source.DESCRIPTION):
            explainer.explain("Please give us five stars! What is your name? Say a tale.", source)


def _main():
    gc.disable()
    for name in PRELOADED:
        import_module(name)
    _compile_common_patterns()
    gc.freeze()
    gc.enable()
    request = _serve(socket.socket(fileno=os.dup(0)))
    if request.module_and_arguments[0] == "skillsleuth":
        request = _with_a_server_of_its_own(request)
    _run(request)


if __name__ == "__main__":
    _main()
