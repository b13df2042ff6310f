"""Any live transport, made safe: it spends no money, reaches no person, and does not hurry."""

import re
import time
from collections.abc import Sequence
from enum import IntEnum
from typing import cast

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.guard import reads_as
from skillsleuth.explorer.questions import is_rejection
from skillsleuth.language.text import sentences
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import HeldBack
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Capabilities, Conversation, Restorable, Transport
from skillsleuth.model.turn import AUDIO_ENDS, SILENCE, Source, Speaker, Turn

WITHHELD = "<not said: "
HANDOVERS = ("Connections.SendRequest", "Connections.StartConnection")


class _Offer(IntEnum):
    NONE = 0
    MENTIONED = 1  # in passing: anything but an assent may follow
    ASKED = 2  # any answer but a known refusal might accept it
    INVERTED = 3  # so might "no"


class Guarded:
    """Words that might accept an offer are replaced by a refusal, which the turn then shows.

    Words that ask for a purchase, call or message are not sent at all: the turn is an empty one of
    the platform's, whose `said` begins with WITHHELD. `pace` is the least time between turns.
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
        self.replies = replies
        self.test_deployment = test_deployment
        self._inner = inner
        self._skill = skill
        self._pace = pace
        self._free_at = 0.0
        self.avoided: set[HeldBack] = set()

    @property
    def capabilities(self) -> Capabilities:
        return self._inner.capabilities

    @property
    def held_back(self) -> tuple[HeldBack, ...]:
        return tuple(sorted(self.avoided, key=lambda held: (held.question, held.words)))

    @property
    def notices(self) -> tuple[str, ...]:
        if not self.avoided:
            return ()
        held = sorted({held.words for held in self.avoided}, key=_shortest)
        shown = ", ".join(f'"{words}"' for words in held[:4])
        return (
            "What lies behind a purchase, trial, call, message or emergency request was not "
            f"explored. Replies held back include {shown}.",
        )

    def open(self, scenario: Scenario) -> Conversation:
        return _Wary(self._inner.open(scenario), self, self._skill)

    def wait_for_turn(self) -> None:
        time.sleep(max(self._free_at - time.monotonic(), 0))
        self._free_at = time.monotonic() + self._pace


class _Wary:
    def __init__(self, inner: Conversation, guard: Guarded, skill: Skill) -> None:
        self._inner = inner
        self._guard = guard
        self._skill = skill
        self._last = Turn("", session_ended=True)
        self._offer = _Offer.NONE

    def say(self, words: str) -> Turn:
        if words.startswith(WITHHELD):  # a replay of one
            return Turn(words, speaker=Speaker.PLATFORM, session_ended=self._last.session_ended)
        is_request = self._is_request(words)
        if self._is_allowed(words):
            pass
        elif self._might_accept(words) or (is_request and self._offer >= _Offer.ASKED):
            self._guard.avoided.add(HeldBack(words, self._last.heard))
            words = self._wordings("Cancel" if self._offer is _Offer.INVERTED else "No")[0]
        elif is_request:
            self._guard.avoided.add(HeldBack(words))
            return self.say(f"{WITHHELD}{words}>")
        self._guard.wait_for_turn()
        self._last = turn = self._inner.say(words)
        self._offer = max(_offer_in(turn, self._skill), self._standing_offer(turn))
        return turn

    def snapshot(self) -> object:
        return cast(Restorable, self._inner).snapshot(), self._last, self._offer

    def restore(self, snapshot: object) -> None:
        assert isinstance(snapshot, tuple)
        inner, self._last, self._offer = snapshot
        cast(Restorable, self._inner).restore(inner)

    def _is_allowed(self, words: str) -> bool:
        prompt = f"{self._last.heard} {self._last.reprompt}".lower()
        return self._guard.test_deployment or any(
            reply.say == words and reply.when.lower() in prompt for reply in self._guard.replies
        )

    def _is_request(self, words: str) -> bool:
        """A button is judged by what it sends too: "Gold" may stand for "/buy_plan"."""
        sent = (
            part.markup
            for part in self._last.parts
            if part.source is Source.BUTTON and part.text.lower() == words.lower()
        )
        texts = (words, *(re.sub(r"[\W_]+", " ", payload) for payload in sent))
        return any(reads_as("request", _unnamed(text, self._skill)) for text in texts)

    def _might_accept(self, words: str) -> bool:
        if self._offer < _Offer.ASKED:
            return self._offer is _Offer.MENTIONED and reads_as("assent", words)
        if self._offer is _Offer.INVERTED:
            return words.lower() not in self._wordings("Stop", "Cancel")
        return not (self._is_aside(words) or self._declines(words))

    def _is_aside(self, words: str) -> bool:
        return words.lower() in (SILENCE, AUDIO_ENDS, *self._wordings("Help")) or reads_as(
            "harmless", words
        )

    def _declines(self, words: str) -> bool:
        refusals = self._wordings("No", "Stop", "Cancel")
        return words.lower() in refusals or reads_as("declining", words)

    def _standing_offer(self, turn: Turn) -> _Offer:
        """An offer outlasts help, silence and a lost reply, though these do not repeat it."""
        if turn.session_ended or not self._offer:
            return _Offer.NONE
        if self._offer is _Offer.MENTIONED:
            is_unanswered = self._is_aside(turn.said) or is_rejection(turn.heard)
            return self._offer if is_unanswered else _Offer.NONE
        if reads_as("insisting", turn.heard):
            return _Offer.INVERTED if reads_as("inverted", turn.heard) else self._offer
        is_settled = self._declines(turn.said) and turn.heard and not is_rejection(turn.heard)
        return _Offer.NONE if is_settled else self._offer

    def _wordings(self, *names: str) -> list[str]:
        return [
            wording
            for name in names
            for locale in (self._skill.locale, "en-US")
            for wording in intent_wordings(f"AMAZON.{name}Intent", locale)[:1]
        ]


def _offer_in(turn: Turn, skill: Skill) -> _Offer:
    said = sentences(_unnamed(f"{turn.heard} {turn.reprompt}", skill))
    offers = list(map(_is_offer, said))
    asking = [index for index, sentence in enumerate(said) if reads_as("asking", sentence)]
    is_alexas = turn.speaker is Speaker.PLATFORM or bool(turn.text(Source.PLATFORM))
    is_asked = any(name in HANDOVERS for name in turn.directives)
    if is_alexas:
        is_asked |= any(offers) and bool(asking)
    elif not turn.session_ended:
        is_asked |= any(any(offers[max(index - 1, 0) : index + 2]) for index in asking)
        is_asked |= bool(asking) and any(reads_as("price", sentence) for sentence in said)
    if is_asked:
        is_inverted = any(reads_as("inverted", sentence) for sentence in said)
        return _Offer.INVERTED if is_inverted else _Offer.ASKED
    shown = turn.text(Source.CARD, Source.SCREEN, Source.IMAGE)
    # A reply that was lost, or is audio that could not be read, may have been an offer.
    is_unknown = not (turn.heard or shown or turn.text(Source.BUTTON) or turn.session_ended)
    is_mentioned = is_unknown or any(offers) or _is_offer(shown)
    return _Offer.MENTIONED if is_mentioned else _Offer.NONE


def _is_offer(text: str) -> bool:
    return reads_as("offer", text) or reads_as("price", text)


def _unnamed(text: str, skill: Skill) -> str:
    """To open "emergency kit" asks for nothing, nor does its welcome offer anything."""
    name = re.escape(skill.invocation_name)
    before = r"\b(open|launch|start|ask|tell|talk to|welcome to) "
    return re.sub(rf"(?i){before}{name}\b", r"\1 x", text) if name else text


def _shortest(words: str) -> tuple[int, str]:
    return len(words), words
