"""A workspace's code, kept running in a child process and restarted when it dies."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from skillsleuth.emulator.backend import BackendResponse, Callbacks, HttpRequest
from skillsleuth.emulator.hosts.channel.messages import (
    cut,
    nonsense,
    reply_to,
    request_in,
    skipped_in,
)
from skillsleuth.emulator.hosts.channel.process import HostProcess, ProcessLostError
from skillsleuth.emulator.hosts.failure import (
    Failure,
    failure_in,
    own_frame,
    stack_in,
    without_scratch,
)
from skillsleuth.emulator.hosts.probes.tally import Reader, Tally
from skillsleuth.emulator.hosts.workspace import Workspace
from skillsleuth.files.json_shapes import as_object
from skillsleuth.model import limits
from skillsleuth.model.scenario import DEFAULT_CLOCK
from skillsleuth.model.turn import LATE_REPLY, LEFT_OUT, Fault, FaultCause, FaultKind, Location

# Node never frees a reloaded ES module.
_RELOADS_A_PROCESS = 400
_UNFINISHED = Failure(Fault(FaultKind.TIMEOUT, "timeout", "never finished"))


class LoadError(Exception):
    def __init__(self, failure: Failure, log: str) -> None:
        super().__init__(str(failure))
        self.failure = failure
        self.log = log


@dataclass(slots=True)
class Witness:
    """Of one call into the process. From the first failure that it `doubts`, it holds them back.

    `notes` are the host's, on what Lambda would have made of the call.
    """

    callbacks: Callbacks
    doubts: Callable[[Failure], object] = lambda failure: True
    held: list[Failure] = field(default_factory=list)
    notes: dict[str, Location | None] = field(default_factory=dict)

    def see(self, failure: Failure) -> None:
        if self.held or self.doubts(failure):
            self.held.append(failure)
        else:
            self.callbacks.report(failure.fault)


class Runner:
    def __init__(self, workspace: Workspace, seed: int, tally: Tally) -> None:
        self._tally = tally
        self._reader = Reader(tally, workspace.probes)
        self._ran: frozenset[int] = frozenset()  # of the call in hand, even if its process is lost
        self.workspace = workspace
        self._seed = seed
        self._process: HostProcess | None = None
        self._reloads_left = 0
        self._can_reload = True
        self._is_loading = False

    @property
    def is_running(self) -> bool:
        return self._process is not None and not self._is_loading

    def begin(self) -> None:
        """Start the process and its first load, for which `load` will wait."""
        self.close()
        workspace = self.workspace
        reserved = workspace.interpreter.reserved_bytes
        self._process = HostProcess(workspace.command, workspace.folder, workspace.env, reserved)
        self._reader = Reader(self._tally, workspace.probes)
        self._reloads_left = _RELOADS_A_PROCESS
        with suppress(ProcessLostError):  # it shows again when the answer is awaited
            self._process.send({**self._load_message(), "seconds": limits.LOAD_SECONDS})
        self._is_loading = True

    def load(self, callbacks: Callbacks) -> None:
        """Import the skill's own files again. Its packages stay loaded, which is the slow part."""
        if self.is_running and self._can_reload and self._reloads_left:
            self._reload(callbacks)
        else:
            self._start(callbacks)

    def exchange(
        self, message: Mapping[str, Any], seconds: float, witness: Witness
    ) -> BackendResponse:
        process = self._process
        assert process is not None
        self._ran = frozenset()
        try:
            return self._await_answer(process, message, seconds, witness)
        except ProcessLostError as lost:
            log = without_scratch(process.take_log(), self.workspace)
            self.close()
            if lost.code == "timeout":
                fault = Fault(FaultKind.TIMEOUT, lost.code, f"did not answer within {seconds:g} s")
            else:
                fault = Fault(FaultKind.CRASH, lost.code, str(lost))
            witness.see(Failure(fault))
            return BackendResponse(log=log, ran=self._ran)
        except BaseException:
            self.close()  # in mid-turn, its next message would answer the wrong request
            raise

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._is_loading = None, False

    def _start(self, callbacks: Callbacks) -> None:
        if not self._is_loading:
            self.begin()
        self._load(callbacks)
        if self._can_reload:
            # Packages draw random numbers as they load, so a first load is unlike every later one.
            self._reload(callbacks)

    def _reload(self, callbacks: Callbacks) -> None:
        self._reloads_left -= 1
        try:
            self._load(callbacks)
        except LoadError:
            # Some packages refuse to be set up twice, and then only a new process will do.
            self._can_reload = False
            self._start(callbacks)

    def _load(self, callbacks: Callbacks) -> None:
        witness = Witness(callbacks)
        answer = self.exchange(self._load_message(), limits.LOAD_SECONDS, witness)
        if answer.body is None:
            self.close()
            raise LoadError(witness.held[-1] if witness.held else _UNFINISHED, answer.log)
        for failure in witness.held:  # such as in an async function that is not awaited
            if failure.fault.cause is FaultCause.MISTAKE:
                callbacks.report(failure.fault)

    def _load_message(self) -> dict[str, Any]:
        message = {"type": "load", "seed": self._seed, "now": DEFAULT_CLOCK.timestamp()}
        return {**message, **self.workspace.handler}

    def _await_answer(
        self, process: HostProcess, message: Mapping[str, Any], seconds: float, witness: Witness
    ) -> BackendResponse:
        started, workspace = time.monotonic(), self.workspace
        if not self._is_loading:
            process.send({**message, "seconds": seconds})
        self._is_loading = False
        was_delayed = False
        for _ in range(limits.MAX_CALLS_A_TURN):
            match process.receive(started + seconds):
                case {"type": "done", "body": str() | None as body, "drew": bool(drew)} as done:
                    for name, note in as_object(done.get("notes")).items():
                        witness.notes[name] = own_frame(stack_in(as_object(note)), workspace)
                    self._ran = self._reader.ran_in(done)
                    took = time.monotonic() - started + skipped_in(done)
                    if took > seconds and was_delayed:  # its hosts let such a turn end in order
                        late = f"was still waiting for a web service after {seconds:g} s"
                        witness.see(Failure(Fault(FaultKind.TIMEOUT, LATE_REPLY, late)))
                        body, took = None, seconds
                    elif took > seconds:
                        raise ProcessLostError("timeout", "did not answer in time")
                    log = without_scratch(process.take_log(), workspace)
                    return BackendResponse(body, log, seconds=took, drew_random=drew, ran=self._ran)
                case {"type": "http", "id": call} as sent:
                    serving = time.monotonic()
                    at = own_frame(stack_in(sent), workspace)
                    request = workspace.excuses.as_used(request_in(sent), at)
                    reply = reply_to(request, witness.callbacks)
                    was_delayed |= bool(reply.get("delay"))
                    process.send({"type": "reply", "id": call} | reply)
                    started += time.monotonic() - serving  # our time is not the skill's
                case {"type": "leaving"} as last_words:
                    self._ran = self._reader.ran_in(last_words)
                case {"type": "blocked", "target": str(target)}:
                    witness.callbacks.serve(HttpRequest("CONNECT", cut(target)))
                case {"type": "left-out", "name": str(name)}:
                    gap = f"a use of {name:.200}, which was left out of the install"
                    fault = Fault(FaultKind.UNSUPPORTED, LEFT_OUT, gap, excuse=gap)
                    witness.callbacks.report(fault)
                case {"type": "error", "name": str(), "message": str()} as error:
                    witness.see(failure_in(error, workspace))
                case _:
                    raise nonsense()
        most = limits.MAX_CALLS_A_TURN
        raise ProcessLostError("flood", f"made more than {most} calls in one turn")
