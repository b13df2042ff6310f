"""A skill's code as Lambda would run it, on another version if that is what it takes."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from skillsleuth.emulator.backend import BackendResponse, Callbacks
from skillsleuth.emulator.hosts.failure import Failure
from skillsleuth.emulator.hosts.load_blame import problem_of
from skillsleuth.emulator.hosts.probes.tally import Tally
from skillsleuth.emulator.hosts.running.notes import defects_in, why_silent
from skillsleuth.emulator.hosts.running.runner import LoadError, Runner, Witness
from skillsleuth.emulator.hosts.running.second_try import SecondTries
from skillsleuth.emulator.hosts.runtimes import LANGUAGES
from skillsleuth.emulator.hosts.versions.language import dotted
from skillsleuth.emulator.hosts.workspace import Workspace
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.defect import Defect
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.turn import Fault


class SkillHost:
    """Its notices, defects and runtime may change until it is closed."""

    def __init__(self, workspace: Workspace, *, seed: int, answer_seconds: float) -> None:
        self._seed = seed
        self.answer_seconds = answer_seconds
        self._code = workspace.order.code
        self._tally = Tally(workspace.probes)
        self._runner = Runner(workspace, seed, self._tally)
        self._tries = SecondTries(workspace)
        self._noted: dict[str, Defect] = {}
        self._broken: Fault | None = None  # as it loads, so Lambda would fail every request

    @property
    def notices(self) -> tuple[str, ...]:
        of_lines = () if self._broken else self._tally.notices
        of_version = filter(None, [self._tries.notice])
        return (*of_version, *self._runner.workspace.notices, *of_lines)

    @property
    def defects(self) -> tuple[Defect, ...]:
        return (*self._tries.defects, *self._runner.workspace.defects, *self._noted.values())

    @property
    def trace(self) -> CodeTrace | None:
        return self._tally.trace if self._tally.is_measured else None

    @property
    def runtime(self) -> str:
        version = self._runner.workspace.interpreter.version
        return f"{LANGUAGES[self._code.runtime].name} {dotted(version)}"

    def begin(self) -> None:
        """So that the skill loads while we do other work. Not a server, whose start is timed."""
        if not self._code.is_server:
            self._runner.begin()

    def forget(self, callbacks: Callbacks) -> None:
        error = None if self._broken else _load(self._runner, callbacks)
        while error and (other := self._tries.workspace_for(error.failure, loading=True)):
            runner = Runner(other, self._seed, self._tally)
            next_error = _load(runner, callbacks)
            if next_error and not self._tries.gets_further(
                other, error.failure, next_error.failure
            ):
                break
            self._adopt(runner, error.failure)
            error = next_error
        if error:
            failure = self._tries.excused(error.failure)
            if problem := problem_of(failure, error.log, callbacks.gap, self._runner.workspace):
                raise UnreachableError(problem)
            self._broken = replace(failure.fault, at_load=True)

    def invoke(
        self, envelope: Mapping[str, Any], seed: int, now: datetime, callbacks: Callbacks
    ) -> BackendResponse:
        if not self._runner.is_running:
            self.forget(callbacks)
        if self._broken:
            callbacks.report(self._broken)
            return BackendResponse()
        message = {"type": "invoke", "event": envelope, "seed": seed, "now": now.timestamp()}
        witness = Witness(callbacks, self._tries.doubts)
        answer = self._runner.exchange(message, self.answer_seconds, witness)
        while witness.held and (again := self._on_another(message, witness.held[0], callbacks)):
            answer, witness = again
        for failure in witness.held:
            callbacks.report(self._tries.excused(failure).fault)
        if not witness.notes:
            return answer
        workspace = self._runner.workspace
        for defect in defects_in(witness.notes, workspace, after_gap=bool(callbacks.gap)):
            self._noted.setdefault(defect.subject, defect)
        return replace(answer, why_silent=why_silent(witness.notes))

    def close(self) -> None:
        self._runner.close()
        self._tries.close()

    def _on_another(
        self, message: Mapping[str, Any], failure: Failure, callbacks: Callbacks
    ) -> tuple[BackendResponse, Witness] | None:
        """The same request, on a version where it does not fail so. That is then the one in use."""
        if not (other := self._tries.workspace_for(failure, loading=False)):
            return None
        runner, witness = Runner(other, self._seed, self._tally), Witness(callbacks)
        if _load(runner, callbacks):
            return None
        answer = runner.exchange(message, self.answer_seconds, witness)
        if any(self._tries.is_no_better(other, failure, held) for held in witness.held):
            runner.close()
            return None
        self._adopt(runner, failure)
        return answer, witness

    def _adopt(self, runner: Runner, failure: Failure) -> None:
        self._runner.close()
        self._runner = runner
        self._tries.adopt(runner.workspace, failure)


def _load(runner: Runner, callbacks: Callbacks) -> LoadError | None:
    try:
        runner.load(callbacks)
    except LoadError as error:
        return error
    return None
