"""Any live transport, made safe: it does nothing in the world unbidden, and does not hurry."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.action import Action, Wordless, is_withheld, spelled, withheld
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import HeldBack
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Capabilities, Conversation, Restorable, Transport
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.transports.guard.judge import Judge
from skillsleuth.transports.guard.prompts import Prompt
from skillsleuth.transports.guard.replies import Act


class Guarded:
    """An assent that is not known to be harmless becomes "no", where that is safe to say.

    Other such words are not sent at all: the turn is an empty one of the platform's, whose `said`
    is marked as `withheld`. Each of `replies` opens the question that it matches, and
    `test_deployment` opens all. `pace` is the least time between turns.
    """

    def __init__(
        self,
        inner: Transport,
        skill: Skill,
        pace: float = 0,
        *,
        replies: Sequence[ScriptedReply] = (),
        test_deployment: bool = False,
    ) -> None:
        self._inner = inner
        self._pace = pace
        self._free_at = 0.0
        self._replies = replies
        self._held: set[HeldBack] = set()
        self._judge = None if test_deployment else Judge(skill)

    @property
    def capabilities(self) -> Capabilities:
        return self._inner.capabilities

    @property
    def held_back(self) -> tuple[HeldBack, ...]:
        return tuple(sorted(self._held, key=lambda held: (held.question, held.words)))

    @property
    def notices(self) -> tuple[str, ...]:
        if self._judge is None:
            return ("With --test-deployment nothing was held back: any offer may have been taken.",)
        if not self._held:
            return ()
        return (
            "Words that might do something real were held back, and what lies behind them was "
            "not explored. A [[replies]] entry in skillsleuth.toml opens one question; "
            "--test-deployment opens all.",
        )

    def open(self, scenario: Scenario) -> Conversation:
        return _Wary(self._inner.open(scenario), self, self._judge)

    def wait_for_turn(self) -> None:
        time.sleep(max(self._free_at - time.monotonic(), 0))
        self._free_at = time.monotonic() + self._pace

    def hold(self, words: str, question: str) -> None:
        self._held.add(HeldBack(words, question))

    def is_scripted(self, words: str, asked: Sequence[str]) -> bool:
        """Whether the user gave these words for each of these prompts."""
        whens = [r.when.lower() for r in self._replies if r.say.lower() == words.lower()]
        return all(any(when in text.lower() for when in whens) for text in asked)


@dataclass(frozen=True, slots=True)
class _Place:
    """`offer` is the turn whose question is still open, if that is not the last."""

    last: Turn
    prompt: Prompt
    offer: Turn | None = None


class _Wary:
    def __init__(self, inner: Conversation, guard: Guarded, judge: Judge | None) -> None:
        self._inner = inner
        self._guard = guard
        self._judge = judge
        self._place = _Place(Turn("", session_ended=True), judge.start) if judge else None

    def say(self, action: Action) -> Turn:
        judge, place = self._judge, self._place
        if judge is None or place is None:
            return self._unguarded(action)
        if isinstance(action, Wordless):
            turn = self._send(action)
            self._place = _moved(place, turn, judge.after(turn, place.prompt), is_answer=False)
            return turn
        words, last, prompt = action, place.last, place.prompt
        if is_withheld(words):  # a replay of one
            return Turn(words, speaker=Speaker.PLATFORM, session_ended=last.session_ended)
        asked = [f"{turn.heard} {turn.reprompt}" for turn in (last, place.offer) if turn]
        is_scripted = self._guard.is_scripted(words, asked)
        if not (is_scripted or judge.allows(words, last, prompt)):
            self._guard.hold(words, prompt.text)
            refusal = judge.wording(Act.REFUSAL)
            is_offer = prompt.is_held and judge.act_of(words) is Act.ASSENT
            if not (is_offer and judge.allows(refusal, last, prompt)):
                return self.say(withheld(words))
            words = refusal
        turn = self._send(words)
        is_answer = is_scripted or judge.act_of(words) in (Act.REFUSAL, Act.CANCEL, Act.STOP)
        self._place = _moved(place, turn, judge.after(turn, prompt), is_answer=is_answer)
        return turn

    def snapshot(self) -> object:
        return cast(Restorable, self._inner).snapshot(), self._place

    def restore(self, snapshot: object) -> None:
        assert isinstance(snapshot, tuple)
        inner, self._place = snapshot
        cast(Restorable, self._inner).restore(inner)

    def _unguarded(self, action: Action) -> Turn:
        """A replay must not send the mark of words that its audit held back."""
        if is_withheld(said := spelled(action)):
            return Turn(said, speaker=Speaker.PLATFORM)
        return self._send(action)

    def _send(self, action: Action) -> Turn:
        self._guard.wait_for_turn()
        return self._inner.say(action)


def _moved(place: _Place, turn: Turn, prompt: Prompt, *, is_answer: bool) -> _Place:
    """An offer outlasts help, silence and a lost reply, though these do not repeat it."""
    standing = place.prompt
    is_settled = is_answer and bool(turn.parts) and not is_rejection(turn.heard)
    if turn.session_ended or place.last.session_ended or is_settled or not standing.is_held:
        return _Place(turn, prompt)
    acts = standing.acts & prompt.acts if prompt.is_held else standing.acts
    both = replace(standing, acts=acts, barred=(*standing.barred, *prompt.barred))
    return _Place(turn, both, place.offer or place.last)
