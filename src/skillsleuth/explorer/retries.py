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
class _Attempt:
    """A conversation, and its turns so far."""

    conversation: Conversation
    turns: list[Turn]

    @property
    def actions(self) -> list[Action]:
        return [action_of(turn.said) for turn in self.turns]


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

    def open(self, scenario: Scenario) -> "RetriedConversation":
        return RetriedConversation(self, scenario, _Attempt(self._inner.open(scenario), []))

    def settled(self, scenario: Scenario, attempt: _Attempt) -> _Attempt:
        """The dialogue to go on with: this one, unless its last turn is in doubt."""
        if fault := self._doubt(attempt.turns[-1]):
            settle = self._try_again if self._control else self._await_start
            attempt = settle(scenario, attempt, fault)
        last = attempt.turns[-1]
        works = last.speaker is not Speaker.PLATFORM and not _server_fault(last)
        if works and (self._control is None or len(attempt.turns) < len(self._control[1])):
            self._control = scenario, attempt.actions
        return attempt

    def _doubt(self, turn: Turn) -> Fault | None:
        if not self._inner.capabilities.live:
            return None
        fault = _server_fault(turn) or (_lateness(turn) if self._control else None)
        return fault if fault and (turn.said, fault.code) not in self._recurring else None

    def _try_again(self, scenario: Scenario, failed: _Attempt, fault: Fault) -> _Attempt:
        said, is_costly = failed.turns[-1].said, fault.kind is FaultKind.TIMEOUT
        # Twice, at unequal distances, since a server may fail at every tenth request.
        unproved = 1 if is_costly else 2
        if is_costly:
            self._await_service(said)
        for _ in range(_ATTEMPTS):
            attempt = self._repeat(scenario, failed.actions)
            again = self._doubt(attempt.turns[-1])
            if again is None:
                self.passed.append(PassingFault(said, fault.message))
                return attempt
            was_down = self._await_service(said)
            unproved -= not was_down and len(attempt.turns) == len(failed.turns)
            if not unproved:
                self._recurring.add((said, again.code))
                if self._inner.capabilities.resets_user:
                    return attempt
                # The one user's session is now that of the dialogue which works.
                return _Attempt(self._inner.open(scenario), attempt.turns)
        lost = replace(_excused(failed.turns[-1], _NOT_TRIED_AGAIN), session_ended=True)
        return _Attempt(self._inner.open(scenario), [*failed.turns[:-1], lost])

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

    def _await_start(self, scenario: Scenario, attempt: _Attempt, fault: Fault) -> _Attempt:
        """With nothing to compare it with, a failure cannot be pinned on the words."""
        waits = _STARTING_WAITS[: 1 if fault.kind is FaultKind.TIMEOUT else None]
        for wait in () if self._unanswered else waits:
            pacing.back_off(wait)
            attempt = self._repeat(scenario, attempt.actions)
            if not self._doubt(attempt.turns[-1]):
                self.passed.append(PassingFault(attempt.turns[-1].said, fault.message))
                return attempt
        self._unanswered += 1
        if self._unanswered >= _MOST_UNANSWERED:
            raise UnreachableError(
                f"the service answered no request: {fault.message}. See its log, and check --url"
            )
        excused = _excused(attempt.turns[-1], _NEVER_ANSWERED)
        return _Attempt(attempt.conversation, [*attempt.turns[:-1], excused])

    def _repeat(self, scenario: Scenario, dialogue: Sequence[Action]) -> _Attempt:
        """As a new user, as far as the first turn that is in doubt."""
        attempt = _Attempt(self._inner.open(scenario), [])
        for action in dialogue:
            self.extra_turns += 1
            attempt.turns.append(attempt.conversation.say(action))
            if self._doubt(attempt.turns[-1]):
                break
        return attempt


@dataclass(slots=True)
class RetriedConversation:
    """After a retry, `attempt` is that of the new user, whose earlier turns may have changed."""

    retrying: Retrying
    scenario: Scenario
    attempt: _Attempt

    def say(self, action: Action) -> Turn:
        self.attempt.turns.append(self.attempt.conversation.say(action))
        self.attempt = self.retrying.settled(self.scenario, self.attempt)
        return self.attempt.turns[-1]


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
