"""Putting one question to a bot or skill, in a conversation of its own."""

from skillsleuth.corpora.answers import pattern
from skillsleuth.corpora.builtins import invocation_phrases
from skillsleuth.explorer.retries import Retrying
from skillsleuth.language.speakers import is_rejection
from skillsleuth.model.action import is_withheld
from skillsleuth.model.chatbot_test import HELD_BACK
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.events import Counting, Listener
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform, Skill
from skillsleuth.model.turn import FaultKind, Source, Speaker, Turn
from skillsleuth.phrasing.answers.tester import BotReply

_SHOWN = (Source.CARD, Source.SCREEN, Source.IMAGE, Source.BUTTON)
_MOST_TIMEOUTS = 10  # in a row
_STATE_CHARACTERS = 200


class Asker:
    """A chatbot gets the question as its first message. A skill is opened first.

    `done` of `total` questions are what it tells the listener.
    """

    def __init__(self, skill: Skill, transport: Retrying, listener: Listener, total: int) -> None:
        self._skill = skill
        self._transport = transport
        self._listener = listener
        self._total = total
        self._opens = skill.platform is not Platform.CHAT
        self._known: dict[tuple[object, ...], int] = {}
        self.steps: list[Step] = []
        self._asked = self.done = self._timeouts = 0

    @property
    def turns(self) -> int:
        return self._asked + self._transport.extra_turns

    def __call__(self, words: str) -> BotReply:
        self._listener(Counting("Asking", self.done, self._total, words))
        conversation, parent = self._transport.open(Scenario()), None
        phrases, name = invocation_phrases(self._skill.locale), self._skill.invocation_name
        if self._opens:
            launch = conversation.say(phrases.launch[0].format(name=name))
            parent = self._record(launch, None, Purpose.LAUNCH)
            if launch.session_ended:
                # It does not listen after its welcome. A lost reply shows nothing of the kind.
                self._opens = bool(_failure(launch))
                if self._opens:
                    return BotReply(parent, failure=f"it did not open: {_failure(launch)}")
                conversation, parent = self._transport.open(Scenario()), None
        if parent is not None:
            turn = conversation.say(words)
            if turn.said != words:  # its welcome may end in an offer, which this would answer
                conversation, parent = self._transport.open(Scenario()), None
        by_name = parent is None and self._skill.platform is not Platform.CHAT
        if by_name:
            plain = (form for form in phrases.one_shot if form.endswith("{name} {request}"))
            words = next(plain, phrases.one_shot[0]).format(name=name, request=words)
        if parent is None:
            turn = conversation.say(words)
        step = self._record(turn, parent, Purpose.ONE_SHOT if by_name else Purpose.INTENT)
        text = _answer(turn)
        refused = turn.speaker is Speaker.PLATFORM or (
            is_rejection(text) and bool(pattern("about_itself").search(text))
        )
        failure = HELD_BACK if turn.said != words else _failure(turn)
        return BotReply(step, text, 1000 * turn.seconds, turn.intent or "", refused, failure)

    def _record(self, turn: Turn, parent: int | None, purpose: Purpose) -> int:
        """An exchange that has been seen before is kept once."""
        self._asked += not is_withheld(turn.said)
        key = (parent, turn.said, turn.parts, turn.faults)
        if key not in self._known:
            self._known[key] = len(self.steps)
            state = _answer(turn)[:_STATE_CHARACTERS]
            step = Step(len(self.steps), parent, turn, purpose, state=state, replayed=True)
            self.steps.append(step)
        is_late = any(fault.kind is FaultKind.TIMEOUT for fault in turn.faults)
        self._timeouts = self._timeouts + 1 if is_late else 0
        if self._timeouts >= _MOST_TIMEOUTS:
            raise UnreachableError(
                f"no answer in time, {_MOST_TIMEOUTS} times in a row; see --timeout"
            )
        return self._known[key]


def _answer(turn: Turn) -> str:
    """What is heard; failing that, what is shown; failing that, the addresses of its media."""
    addresses = (part.url.partition("?")[0] for part in turn.parts if part.url)
    return turn.heard or turn.text(*_SHOWN) or " ".join(addresses)


def _failure(turn: Turn) -> str:
    for fault in turn.faults:
        if fault.kind is FaultKind.BLOCKED:
            return f"its call to {fault.code} was blocked"
        return fault.excuse or fault.message
    return "" if _answer(turn) else "the answer was empty"
