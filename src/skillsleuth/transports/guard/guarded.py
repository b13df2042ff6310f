"""Any live transport, made safe: it does nothing in the world unbidden, and does not hurry."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.action import Action, Wordless, is_withheld, spelled, withheld
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import HeldBack
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Conversation, Restorable, Transport
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.net.pacing import RateLimit
from skillsleuth.transports.guard.prompts import AssessedPrompt
from skillsleuth.transports.guard.replies import Act
from skillsleuth.transports.guard.reply_filter import ReplyFilter
from skillsleuth.transports.wrapper import Wrapper


class Guarded(Wrapper):
    """An assent that is not known to be harmless becomes "no", where that is safe to say.

    Other such words are not sent at all: the turn is an empty one of the platform's, whose `said`
    is marked as `withheld`. Nor is a gesture or a twist. Each of `replies` opens the question that
    it matches, and `test_deployment` opens all. `pace` is the least time between turns.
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
        super().__init__(inner)
        self._limit = RateLimit(pace)
        self._replies = replies
        self._held: set[HeldBack] = set()
        self._filter = None if test_deployment else ReplyFilter(skill)

    @property
    def held_back(self) -> tuple[HeldBack, ...]:
        return tuple(sorted(self._held, key=lambda held: (held.question, held.words)))

    @property
    def notices(self) -> tuple[str, ...]:
        if self._filter is None:
            return ("With --test-deployment nothing was held back: any offer may have been taken.",)
        if not self._held:
            return ()
        return (
            "Words that might do something real were held back, and what lies behind them was "
            "not explored. A [[replies]] entry in skillsleuth.toml opens one question; "
            "--test-deployment opens all.",
        )

    def open(self, scenario: Scenario) -> Restorable:
        paced = super().open(scenario)
        if self._filter is None:
            return paced
        return _FilteredConversation(paced, self._filter, self._replies, self._held)

    def take_turn(self, conversation: Conversation, action: Action) -> Turn:
        """Even unfiltered, a replay must not send the mark of words that its audit held back."""
        if is_withheld(said := spelled(action)):
            return Turn(said, speaker=Speaker.PLATFORM)
        time.sleep(self._limit.reserve("", time.monotonic()))
        return conversation.say(action)


@dataclass(frozen=True, slots=True)
class _DialogueState:
    """`offer` is the turn whose question is still open, if that is not the last."""

    last: Turn
    prompt: AssessedPrompt
    offer: Turn | None = None


@dataclass
class _FilteredConversation:
    """It adds to `held` what it does not say."""

    inner: Restorable
    filter: ReplyFilter
    replies: Sequence[ScriptedReply]
    held: set[HeldBack]

    def __post_init__(self) -> None:
        self._state = _DialogueState(Turn("", session_ended=True), self.filter.start)

    def say(self, action: Action) -> Turn:
        if isinstance(action, Wordless):
            return self._send(action, is_answer=False)
        # A button or an event may buy, send or erase something, and no words say so.
        if not isinstance(action, str):
            if self._is_scripted(said := spelled(action)):
                return self._send(action, is_answer=False)
            self.held.add(HeldBack(said, self._state.prompt.text))
            return self.say(withheld(said))
        words, last, prompt = action, self._state.last, self._state.prompt
        if is_withheld(words):  # a replay of one
            return Turn(words, speaker=Speaker.PLATFORM, session_ended=last.session_ended)
        if self._is_scripted(words):
            return self._send(words, is_answer=True)
        if not self.filter.allows(words, last, prompt):
            self.held.add(HeldBack(words, prompt.text))
            refusal = self.filter.wordings[Act.REFUSAL]
            is_offer = prompt.is_held and self.filter.act_of(words) is Act.ASSENT
            if not (is_offer and self.filter.allows(refusal, last, prompt)):
                return self.say(withheld(words))
            words = refusal
        is_answer = self.filter.act_of(words) in (Act.REFUSAL, Act.CANCEL, Act.STOP)
        return self._send(words, is_answer=is_answer)

    def snapshot(self) -> object:
        return self.inner.snapshot(), self._state

    def restore(self, snapshot: object) -> None:
        assert isinstance(snapshot, tuple)
        inner, self._state = snapshot
        self.inner.restore(inner)

    def _is_scripted(self, words: str) -> bool:
        """Whether the user gave these words for each prompt that they might answer."""
        whens = [r.when.lower() for r in self.replies if r.say.lower() == words.lower()]
        asked = (f"{t.heard} {t.reprompt}" for t in (self._state.last, self._state.offer) if t)
        return all(any(when in text.lower() for when in whens) for text in asked)

    def _send(self, action: Action, *, is_answer: bool) -> Turn:
        turn = self.inner.say(action)
        prompt = self.filter.after(turn, self._state.prompt)
        self._state = _next_state(self._state, turn, prompt, is_answer=is_answer)
        return turn


def _next_state(
    state: _DialogueState, turn: Turn, prompt: AssessedPrompt, *, is_answer: bool
) -> _DialogueState:
    """An offer outlasts help, silence and a lost reply, though these do not repeat it."""
    standing = state.prompt
    is_settled = is_answer and bool(turn.parts) and not is_rejection(turn.heard)
    if turn.session_ended or state.last.session_ended or is_settled or not standing.is_held:
        return _DialogueState(turn, prompt)
    acts = standing.acts & prompt.acts if prompt.is_held else standing.acts
    both = replace(standing, acts=acts, barred=(*standing.barred, *prompt.barred))
    return _DialogueState(turn, both, state.offer or state.last)
