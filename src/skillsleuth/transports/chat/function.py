"""A chatbot that is a Python function. It is the user's own code, so it gets no sandbox.

It runs in a child process all the same, since nothing else can stop a function that hangs.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE
from typing import IO, Any

from skillsleuth.files.json_shapes import dig
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.turn import Fault, FaultKind, Location, Part
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.chat.host import EXIT_SECONDS
from skillsleuth.transports.chat.messages import BotReply, ChatSession, plain_message, sent_by

# -P: a json.py in the working folder must not stand in for the real one. -u: what it prints
# belongs to the turn in which it did.
_COMMAND = (sys.executable, "-P", "-u", "-m", "skillsleuth.transports.chat.host")


class FunctionBot:
    """A process that hangs or dies is replaced. `secrets` learns the variables that it sets."""

    def __init__(self, handler: str, seed: int, timeout: float, secrets: Secrets) -> None:
        self._secrets = secrets
        self._printed = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._handler = handler
        self._seed = seed
        self._timeout = timeout
        self._host: _Host | None = self._start()

    def __call__(self, session: str) -> ChatSession:
        self._running()  # now, so that loading does not count towards an answer's time
        return lambda words, button: self._say(session, words, button)

    def close(self) -> None:
        if host := self._host:
            self._host = None
            host.stop(EXIT_SECONDS)
        self._printed.close()

    def _say(self, session: str, words: str, button: Part | None) -> BotReply:
        host = self._running()
        try:
            answer = host.ask({"text": sent_by(words, button), "session": session}, self._timeout)
        except _NoAnswerError as error:
            self._host = None
            return BotReply(fault=error.fault, log=self._take_log())
        messages, fault = answer["messages"], None
        if raised := answer["raised"]:
            location = Location(*raised["at"]) if raised["at"] else None
            fault = Fault(FaultKind.EXCEPTION, raised["kind"], raised["message"], location)
        return BotReply(
            tuple(part for message in messages for part in plain_message(message)),
            messages,
            ended=any(dig(message, "end") for message in messages),
            fault=fault,
            log=self._take_log(),
        )

    def _take_log(self) -> str:
        self._printed.seek(0)
        log = self._printed.read(limits.MAX_LOG_BYTES)
        self._printed.truncate(0)
        return log.decode(errors="replace")

    def _running(self) -> "_Host":
        try:
            self._host = self._host or self._start()
        except InputError as error:
            raise UnreachableError(f"the bot did not load again: {error}") from error
        return self._host

    def _start(self) -> "_Host":
        host = _Host(self._printed)
        settings = {"handler": self._handler, "seed": self._seed, "path": list(map(str, sys.path))}
        try:
            loaded = host.ask(settings, limits.BOT_LOAD_SECONDS)
            self._secrets.add_variables(loaded["variables"])
            problem = loaded["problem"]
        except _NoAnswerError as error:
            problem = f"--handler {self._handler}: while loading, it {error.fault.message}"
            last_words = self._secrets.scrub(self._take_log())[-limits.KEPT_LOG_BYTES :]
            problem = f"{problem}\n{last_words}".strip()
        if problem:
            host.stop(EXIT_SECONDS)
            raise InputError(problem)
        return host


class _NoAnswerError(Exception):
    def __init__(self, kind: FaultKind, message: str) -> None:
        self.fault = Fault(kind, kind.value, message)


class _Host:
    """A line of JSON goes in, and one comes out."""

    def __init__(self, log: IO[bytes]) -> None:
        self._process = subprocess.Popen(
            _COMMAND, stdin=PIPE, stdout=PIPE, stderr=log, start_new_session=True
        )
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def ask(self, request: object, seconds: float) -> Any:
        """Unless an answer comes, the process is gone afterwards."""
        assert self._process.stdin
        try:
            with suppress(OSError):  # it has died, which the reader reports
                self._process.stdin.write(json.dumps(request).encode() + b"\n")
                self._process.stdin.flush()
            line = self._lines.get(timeout=seconds)
        except Empty:
            self.stop(0)
            late = f"did not answer within {seconds:g} s"
            raise _NoAnswerError(FaultKind.TIMEOUT, late) from None
        except BaseException:
            self.stop(0)
            raise
        if line.endswith(b"\n"):
            return json.loads(line)
        self.stop(EXIT_SECONDS)
        if len(line) == limits.MAX_BOT_ANSWER_BYTES:
            raise _NoAnswerError(FaultKind.CRASH, f"answered with over {len(line) >> 20} MB")
        raise _NoAnswerError(FaultKind.CRASH, f"exited with status {self._process.returncode}")

    def stop(self, grace: float) -> None:
        """Whatever the function started goes with it."""
        assert self._process.stdin
        if self._process.returncode is not None:
            return
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while (line := stream.readline(limits.MAX_BOT_ANSWER_BYTES)).endswith(b"\n"):
                self._lines.put(line)
        self._lines.put(line)
