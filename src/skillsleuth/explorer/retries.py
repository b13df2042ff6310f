"""Telling a server's passing fault from a fault of the skill's, by holding the dialogue again.

Words that met a 502, a time-out or a dropped connection may have been heard, so they are never
said twice in one conversation: a new user says it all from the start, through the same guard. They
are blamed only if they fail again while a dialogue that is known to work still does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillsleuth.model import limits
from skillsleuth.model.action import Action, action_of
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Capabilities, Conversation, Transport
from skillsleuth.model.turn import Fault, FaultKind, Speaker, Turn
from skillsleuth.net import pacing

_ATTEMPTS = 4
_OUTAGE_WAITS = (0.5, 1, 2, 4, 8, 16)
_STARTING_WAITS = (0.5, 1, 2, 4)
_MOST_UNANSWERED = 5
# What the emulator makes of a proxy's maintenance page.
_NOT_THE_SKILLS_BODY = ("no-response", "not-a-response")
_NEVER_ANSWERED = "the service had answered nothing, and may be down"
_NOT_TRIED_AGAIN = "the service failed too often for these words to be tried again"


@dataclass(frozen=True, slots=True)
class PassingFault:
    said: str
    message: str


@dataclass(frozen=True, slots=True)
class _Held:
    conversation: Conversation
    turns: list[Turn]


class Retrying:
    """A transport without snapshots. `extra_turns` counts those that were said to make sure."""

    def __init__(self, inner: Transport) -> None:
        self.passed: list[PassingFault] = []
        self.extra_turns = 0
        self._inner = inner
        self._control: tuple[Scenario, list[Action]] | None = None
        self._recurring: set[tuple[str, str]] = set()
        self._unanswered = 0

    @property
    def capabilities(self) -> Capabilities:
        return replace(self._inner.capabilities, snapshots=False)

    def open(self, scenario: Scenario) -> "Dialogue":
        return Dialogue(self, scenario, _Held(self._inner.open(scenario), []))

    def settled(self, scenario: Scenario, held: _Held) -> _Held:
        """The dialogue to go on with: this one, unless its last turn is in doubt."""
        if fault := self._doubt(held.turns[-1]):
            settle = self._try_again if self._control else self._await_start
            held = settle(scenario, held, fault)
        last = held.turns[-1]
        works = last.speaker is not Speaker.PLATFORM and not _server_fault(last)
        if works and (self._control is None or len(held.turns) < len(self._control[1])):
            self._control = scenario, _actions(held)
        return held

    def _doubt(self, turn: Turn) -> Fault | None:
        if not self._inner.capabilities.live:
            return None
        fault = _server_fault(turn) or (_lateness(turn) if self._control else None)
        return fault if fault and (turn.said, fault.code) not in self._recurring else None

    def _try_again(self, scenario: Scenario, failed: _Held, fault: Fault) -> _Held:
        said, is_costly = failed.turns[-1].said, fault.kind is FaultKind.TIMEOUT
        # Twice, at unequal distances, since a server may fail at every tenth request.
        unproved = 1 if is_costly else 2
        if is_costly:
            self._await_service(said)
        for _ in range(_ATTEMPTS):
            held = self._hold(scenario, _actions(failed))
            again = self._doubt(held.turns[-1])
            if again is None:
                self.passed.append(PassingFault(said, fault.message))
                return held
            was_down = self._await_service(said)
            unproved -= not was_down and len(held.turns) == len(failed.turns)
            if not unproved:
                self._recurring.add((said, again.code))
                if self._inner.capabilities.resets_user:
                    return held
                # The one user's session is now that of the dialogue which works.
                return _Held(self._inner.open(scenario), held.turns)
        lost = replace(_excused(failed.turns[-1], _NOT_TRIED_AGAIN), session_ended=True)
        return _Held(self._inner.open(scenario), [*failed.turns[:-1], lost])

    def _await_service(self, said: str) -> bool:
        """Hold the dialogue that is known to work, until it does. True if it did not at once."""
        assert self._control is not None
        scenario, dialogue = self._control
        for wait in (0, *_OUTAGE_WAITS):
            if wait:
                pacing.back_off(wait)
            conversation = self._inner.open(scenario)
            self.extra_turns += len(dialogue)
            fault = _server_fault([conversation.say(action) for action in dialogue][-1])
            if fault is None:
                return bool(wait)
            cause = fault.message
        raise UnreachableError(
            f'the service stopped answering at "{said}", and did not come back: {cause}. '
            "See its log, and audit again when it is up"
        )

    def _await_start(self, scenario: Scenario, held: _Held, fault: Fault) -> _Held:
        """With nothing to compare it with, a failure cannot be pinned on the words."""
        waits = _STARTING_WAITS[: 1 if fault.kind is FaultKind.TIMEOUT else None]
        for wait in () if self._unanswered else waits:
            pacing.back_off(wait)
            held = self._hold(scenario, _actions(held))
            if not self._doubt(held.turns[-1]):
                self.passed.append(PassingFault(held.turns[-1].said, fault.message))
                return held
        self._unanswered += 1
        if self._unanswered >= _MOST_UNANSWERED:
            raise UnreachableError(
                f"the service answered no request: {fault.message}. See its log, and check --url"
            )
        excused = _excused(held.turns[-1], _NEVER_ANSWERED)
        return _Held(held.conversation, [*held.turns[:-1], excused])

    def _hold(self, scenario: Scenario, dialogue: Sequence[Action]) -> _Held:
        """As a new user, as far as the first turn that is in doubt."""
        held = _Held(self._inner.open(scenario), [])
        for action in dialogue:
            self.extra_turns += 1
            held.turns.append(held.conversation.say(action))
            if self._doubt(held.turns[-1]):
                break
        return held


class Dialogue:
    """After a retry, `turns` are those of the new user, and the earlier ones may have changed."""

    def __init__(self, retrying: Retrying, scenario: Scenario, held: _Held) -> None:
        self._retrying = retrying
        self._scenario = scenario
        self._held = held

    @property
    def turns(self) -> list[Turn]:
        return self._held.turns

    def say(self, action: Action) -> Turn:
        self._held.turns.append(self._held.conversation.say(action))
        self._held = self._retrying.settled(self._scenario, self._held)
        return self.turns[-1]


def _actions(held: _Held) -> list[Action]:
    return [action_of(turn.said) for turn in held.turns]


def _may_pass(fault: Fault) -> bool:
    return fault.may_pass or fault.code in _NOT_THE_SKILLS_BODY


def _server_fault(turn: Turn) -> Fault | None:
    return next(filter(_may_pass, turn.faults), None)


def _lateness(turn: Turn) -> Fault | None:
    """An answer that only a longer --timeout let through. A chatbot has no such limit."""
    if turn.is_chat or turn.seconds <= limits.ANSWER_SECONDS:
        return None
    return Fault(FaultKind.TIMEOUT, "late", f"took {turn.seconds:.0f} s to answer")


def _excused(turn: Turn, excuse: str) -> Turn:
    faults = (replace(f, excuse=f.excuse or excuse) if _may_pass(f) else f for f in turn.faults)
    return replace(turn, faults=tuple(faults))
