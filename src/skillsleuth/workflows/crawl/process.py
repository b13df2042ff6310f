"""A worker process as its supervisor sees it. It cannot outlive the supervisor."""

import os
import signal
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection

import psutil

from skillsleuth.files.drafts import draft_folder
from skillsleuth.workflows.crawl.messages import WorkerConfig

# Its standard input closes when the supervisor lets go or dies, however it dies. Being a process
# apart, it works even if the worker is frozen. Sandboxes have lifelines of their own.
_REAPER = 'read _; kill -s KILL -- "-$1" 2>/dev/null; rm -rf -- "$2" 2>/dev/null'
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_MESSAGE_TIMEOUT = struct.pack("ll", 60, 0)  # for one that has begun to arrive
_EXIT_SECONDS = 10


class WorkerProcess:
    def __init__(self, config: WorkerConfig) -> None:
        self._cleanup = ExitStack()
        # A later run sweeps it, should the reaper be killed along with us.
        scratch = str(self._cleanup.enter_context(draft_folder()))
        ours, theirs = socket.socketpair()
        for direction in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            ours.setsockopt(socket.SOL_SOCKET, direction, _MESSAGE_TIMEOUT)
        with theirs:
            self._process = subprocess.Popen(
                # -P: a json.py in the working folder must not stand in for the real one.
                [sys.executable, "-P", "-m", f"{__package__}.child", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=[theirs.fileno()],
                env=_ONE_THREAD | os.environ | {"TMPDIR": scratch},
                start_new_session=True,  # Ctrl-C is the supervisor's to handle
            )
        self._reaper = subprocess.Popen(
            ["/bin/sh", "-c", _REAPER, "reaper", str(self._process.pid), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.channel = Connection(ours.detach())
        self.send(config)

    def send(self, message: object) -> None:
        with suppress(OSError):  # its death shows when the channel is next read
            self.channel.send(message)

    @property
    def memory_bytes(self) -> int:
        with suppress(psutil.Error):  # its death shows when the channel is next read
            return int(psutil.Process(self._process.pid).memory_info().rss)
        return 0

    def end(self, *, gently: bool = False) -> str:
        """Returns how it ended. `gently` gives an idle one time to close its browser."""
        if gently:
            self.send(())
            self.channel.poll(_EXIT_SECONDS)
        self._reaper.communicate()
        self._process.kill()
        self.channel.close()
        status = self._process.wait()
        self._cleanup.close()
        if status >= 0:
            return f"ended with status {status}"
        return f"died of signal {-status} ({signal.strsignal(-status)})"
