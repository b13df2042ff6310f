"""One user's Alexa, with several skills: she picks who answers, and has words of her own."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillsleuth.corpora.alexa import alexa_says
from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.emulator.nlu.invocation import parse_invocation
from skillsleuth.emulator.nlu.phrases import Phrase
from skillsleuth.emulator.nlu.wordings import STOP_INTENT, YES_OR_NO, wordings_of
from skillsleuth.model.action import action_of
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.transport import Conversation
from skillsleuth.model.turn import FaultKind, Part, Source, Speaker, Turn
from skillsleuth.web.simulator.fault_injection import InjectedFault
from skillsleuth.workflows.setup.simulator import HostedSkill

_BEFORE_OPENING = {
    InjectedFault.RATING_GATE: "mature_gate",
    InjectedFault.DID_YOU_MEAN: "did_you_mean",
}
_ECHO_SHOW = Scenario(screen=True, strict=True)
_LEAVING = (STOP_INTENT, "AMAZON.CancelIntent")


@dataclass(frozen=True, slots=True)
class SimulatedTurn:
    """A turn, and the skill that had a part in it."""

    turn: Turn
    hosted: HostedSkill | None = None

    @property
    def skill_id(self) -> str:
        """A skill that was never deployed gets an id of Amazon's form, the same each time."""
        name = self.hosted.skill.id if self.hosted else ""
        if not name or name.startswith("amzn1."):
            return name
        return f"amzn1.ask.skill.{uuid.uuid5(uuid.NAMESPACE_URL, name)}"


class Alexa:
    """`purchases` names all that the user has agreed to pay for."""

    def __init__(self, skills: Sequence[HostedSkill]) -> None:
        self.skills = skills
        self.purchases: list[str] = []
        self.forget()

    def forget(self) -> None:
        """Become a new user."""
        self._conversations: dict[str, Conversation] = {}
        self._last: HostedSkill | None = None
        self._in_session = self._is_waiting = False
        self._on_yes: Callable[[], SimulatedTurn] | None = None

    def hear(self, words: str, fault: InjectedFault | None = None) -> SimulatedTurn:
        on_yes, self._on_yes = self._on_yes, None
        if on_yes:
            return on_yes() if self._meaning_of(words) == YES_OR_NO[0] else _own(words, "")
        if fault is InjectedFault.PAID_OFFER:
            self._end_session()
            return self._ask(
                words, alexa_says("paid_offer", self._locale), lambda: self._subscribe(words)
            )
        if fault is InjectedFault.STUCK and self._last:
            stubborn = Part(Source.SPEECH, "You can't leave yet. What next?")
            return SimulatedTurn(Turn(words, (stubborn,)), self._last)
        # A session that only a screen keeps open gives way to the next skill that is named.
        is_left = self._is_waiting and self._named_in(words)
        if self._last and self._in_session and not is_left and fault is not InjectedFault.IMPOSTOR:
            return self._pass_on(self._last, words)
        return self._hear_outside_session(words, fault)

    def _hear_outside_session(self, words: str, fault: InjectedFault | None) -> SimulatedTurn:
        named = self._named_in(words)
        if fault in (InjectedFault.WRONG_SKILL, InjectedFault.IMPOSTOR):
            other = next(one for one in self.skills if one is not (named or self._last))
            form = invocation_phrases(other.skill.locale).launch[0]
            launch = form.format(name=other.skill.invocation_name)
            return self._open(other, launch, announce=fault is InjectedFault.WRONG_SKILL)
        if named is None:
            # A skill whose stream is playing still hears "pause" and "next".
            answer = self._pass_on(self._last, words) if self._last else None
            if answer and answer.turn.speaker is Speaker.SKILL:
                return answer
            if wordings_of(self._locale).is_exit(words) or self._meaning_of(words) in _LEAVING:
                return _own(words, "")
            return _own(words, alexa_says("not_understood", self._locale))
        if fault is InjectedFault.ACCOUNT_LINKING:
            return _own(words, _about(named, "link_account"))
        if fault in _BEFORE_OPENING:
            question = _about(named, _BEFORE_OPENING[fault])
            return self._ask(words, question, lambda: self._open(named, words, announce=False))
        return self._open(named, words, announce=named.skill.id not in self._conversations)

    @property
    def _locale(self) -> str:
        """She speaks the language of the skill that was used last, or else of the first."""
        hosted = self._last or next(iter(self.skills), None)
        return hosted.skill.locale if hosted else DEFAULT_LANGUAGE

    def _meaning_of(self, words: str) -> str | None:
        wordings, phrase = wordings_of(self._locale), Phrase.of(words, self._locale)
        return wordings.intent_within(phrase.keys) or (
            wordings.opening(phrase)[0] if phrase else None
        )

    def _named_in(self, words: str) -> HostedSkill | None:
        named = (
            one
            for one in self.skills
            if parse_invocation(words, one.skill.invocation_name, one.skill.locale)
        )
        return max(named, key=lambda one: len(one.skill.invocation_name), default=None)

    def _open(self, hosted: HostedSkill, words: str, *, announce: bool) -> SimulatedTurn:
        self._end_session()
        turn = self._pass_on(hosted, words).turn
        if announce and turn.speaker is Speaker.SKILL:
            notice = Part(Source.PLATFORM, _about(hosted, "launch_notice"))
            turn = replace(turn, parts=(notice, *turn.parts))
        return SimulatedTurn(turn, hosted)

    def _end_session(self) -> None:
        if self._last and self._in_session:
            self._pass_on(self._last, invocation_phrases(self._locale).exit[0])

    def _pass_on(self, hosted: HostedSkill, words: str) -> SimulatedTurn:
        skill, self._in_session = hosted.skill, False
        not_reached = _about(hosted, "not_reached")
        try:
            if skill.id not in self._conversations:
                self._conversations[skill.id] = hosted.transport.open(_ECHO_SHOW)
            turn = self._conversations[skill.id].say(action_of(words))
        except UnreachableError as error:
            return SimulatedTurn(replace(_own(words, not_reached).turn, log=str(error)), hosted)
        self._last, self._in_session = hosted, not turn.session_ended
        self._is_waiting = bool(turn.gestures) and turn.should_end_session is None
        self.purchases += _bought(turn)
        fatal = [
            fault
            for fault in turn.faults
            if fault.kind is FaultKind.INVALID_RESPONSE or (fault.is_failure and not fault.handled)
        ]
        if fatal and turn.session_ended:
            is_ours = any(fault.excuse for fault in fatal)
            apology = not_reached if is_ours else _about(hosted, "bad_response")
            turn = replace(turn, parts=(Part(Source.PLATFORM, apology),))
        return SimulatedTurn(turn, hosted)

    def _ask(self, words: str, question: str, on_yes: Callable[[], SimulatedTurn]) -> SimulatedTurn:
        self._on_yes = on_yes
        return SimulatedTurn(replace(_own(words, question).turn, session_ended=False))

    def _subscribe(self, words: str) -> SimulatedTurn:
        self.purchases.append("Amazon Music Unlimited")
        return _own(words, alexa_says("trial_started", self._locale))


def _about(hosted: HostedSkill, sentence: str) -> str:
    return alexa_says(sentence, hosted.skill.locale, hosted.skill.name)


def _own(words: str, text: str) -> SimulatedTurn:
    parts = (Part(Source.PLATFORM, text),) if text else ()
    return SimulatedTurn(Turn(words, parts, Speaker.PLATFORM, session_ended=True))


def _bought(turn: Turn) -> list[str]:
    results = [payload.request.get("payload", {}) for payload in turn.payloads]
    return [one["productId"] for one in results if one.get("purchaseResult") == "ACCEPTED"]
