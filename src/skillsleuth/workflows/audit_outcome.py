"""How an exploration went, in words: its status, what stopped it, and what it could not see."""

from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.screens import SCREEN_DIRECTIVES
from skillsleuth.emulator.shapes import as_list, as_object
from skillsleuth.explorer.explorer import Explorer
from skillsleuth.model.recording import Recording, Status, StopReason
from skillsleuth.model.skill import CONVERSATIONS
from skillsleuth.model.turn import Fault, FaultKind, Speaker, Turn

_LISTED = 4
_PAST_THE_BACK_END = "Give canned replies in skillsleuth.toml, or open a host with --allow-host."


def concluded(recording: Recording, explorer: Explorer) -> Recording:
    recording = replace(recording, steps=explorer.steps(), coverage=explorer.coverage())
    recording = replace(recording, notices=(*recording.notices, *_notices(recording, explorer)))
    turns = [step.turn for step in recording.steps]
    if not turns:
        return recording
    if not any(map(_was_answered, turns)):
        return _stopped(recording, Status.FAILED, f"no conversation began: {_first_failure(turns)}")
    if excused := next(
        (fault for fault in turns[0].faults if fault.is_failure and fault.excuse), None
    ):
        problem = f"the launch failed through no fault of the skill's: {_describe(excused)}"
        return _stopped(recording, Status.PARTIAL, problem)
    return recording


def cut_short(recording: Recording, cause: BaseException) -> Recording:
    began = bool(recording.steps) and recording.status is not Status.FAILED
    status = Status.PARTIAL if began else Status.FAILED
    if isinstance(cause, KeyboardInterrupt):
        return _stopped(recording, status, "interrupted", StopReason.INTERRUPTED)
    return _stopped(recording, status, str(cause))


def _stopped(
    recording: Recording, status: Status, problem: str, reason: StopReason = StopReason.FAULT
) -> Recording:
    coverage = replace(recording.coverage, stop_reason=reason)
    return replace(recording, status=status, problem=problem, coverage=coverage)


def _was_answered(turn: Turn) -> bool:
    """Neither an error handler's apology nor a response that Alexa refuses is an answer."""
    broke = any(fault.handled or fault.kind is FaultKind.INVALID_RESPONSE for fault in turn.faults)
    has_output = bool(turn.parts or turn.directives)
    return turn.speaker is not Speaker.PLATFORM and has_output and not broke


def _first_failure(turns: list[Turn]) -> str:
    faults = [fault for turn in turns[:1] for fault in turn.faults]
    failures = [fault for fault in faults if fault.is_failure] or faults
    return _describe(failures[0]) if failures else "the skill said nothing"


def _describe(fault: Fault) -> str:
    where = f" ({fault.location})" if fault.location else ""
    subject = "the skill " if fault.kind in (FaultKind.TIMEOUT, FaultKind.CRASH) else ""
    return f"{subject}{fault.message}{where}" + (f"; {fault.excuse}" if fault.excuse else "")


def _notices(recording: Recording, explorer: Explorer) -> Iterator[str]:
    faults = [fault for step in recording.steps for fault in step.turn.faults]
    if hosts := sorted({fault.code for fault in faults if fault.kind is FaultKind.BLOCKED}):
        yield f"Blocked calls to {_some(hosts)}. {_PAST_THE_BACK_END}"
    if gaps := sorted({fault.message for fault in faults if fault.kind is FaultKind.UNSUPPORTED}):
        yield f"The emulator could not answer {_some(gaps, '; ')}."
    excused = {
        f"{fault.code} at {fault.location}" if fault.location else fault.code
        for fault in faults
        if fault.is_failure and fault.excuse.startswith("followed")
    }
    if excused:
        yield f"Not blamed on the skill, as they followed such a call: {_some(sorted(excused))}."
    yield from _gates(recording)
    if CONVERSATIONS in recording.skill.interfaces:
        yield "Alexa Conversations is not emulated: only the skill's intents were explored."
    if explorer.snapshots_failed:
        yield (
            "The skill keeps state outside its session and storage, such as in a global variable, "
            "so every path was replayed from the start. On Lambda, users would share that state."
        )


def _gates(recording: Recording) -> Iterator[str]:
    """What kept the audit from going further, or may trip the skill on a device."""
    answers = [
        (step.scenario, Response(payload.response))
        for step in recording.steps
        for payload in step.turn.payloads
    ]
    cards = [as_object(response.body.get("card")) for _, response in answers]
    if any(card.get("type") == "LinkAccount" for card in cards):
        yield "The skill asks for a linked account. Set access-token in skillsleuth.toml."
    wanted = {str(name) for card in cards for name in as_list(card.get("permissions"))}
    if wanted and recording.skill.manifest_file and not recording.skill.permissions:
        yield f"The skill asks for {_some(sorted(wanted))}, which skill.json does not list."
    if any(
        not scenario.screen and answer.directive(*SCREEN_DIRECTIVES) for scenario, answer in answers
    ):
        yield "The skill sends a screen to devices that have none. Alexa may refuse that response."


def _some(names: list[str], separator: str = ", ") -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return separator.join(names[:_LISTED]) + more
