"""A skill reached through the developer console's simulator, as one account's one user."""

from dataclasses import replace

from skillsleuth.browser.console_page import ConsolePage, NoReplyError
from skillsleuth.browser.driver import BrowserError
from skillsleuth.browser.reply import ConsoleReply
from skillsleuth.corpora.builtins import intent_wordings, invocation_phrases
from skillsleuth.language.speakers import StockReply, blames_response
from skillsleuth.model.action import Action, spelled
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.recording import Recording, Status
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import Capabilities
from skillsleuth.model.turn import Fault, FaultKind, Part, Source, Speaker, Turn
from skillsleuth.transports.connector import OpenTransport
from skillsleuth.transports.console.speakers import (
    AttributedReply,
    SkillIdentity,
    attribute_reply,
    is_stock_alone,
)

_LIMITS = (
    "The console cannot reset its user or stay silent, and shows no intents, reprompts "
    "or service calls."
)
_NO_CARD_SEEN = "no card was seen, so the selector page.card may not fit this console"
_GATES = (StockReply.CHOOSING_SKILL, StockReply.MATURE_GATE)  # in the order that they come
_STILL_IN_SESSION = (None, StockReply.NOT_UNDERSTOOD, StockReply.PURCHASE, StockReply.PERMISSION)


class SkillNotReachedError(UnreachableError):
    """This skill cannot be opened, though the console works."""


class ConsoleTransport(OpenTransport):
    """It is its own Conversation: a console has one user, who cannot be reset."""

    def __init__(self, capabilities: Capabilities, page: ConsolePage, skill: Skill) -> None:
        super().__init__(capabilities)
        self._page = page
        self._skill = skill
        self._identity = SkillIdentity(skill)
        self._session: list[Turn] = []  # the turns of the one that is open
        self._may_be_open = True  # whoever used the account last may have left one
        self._was_reached = False
        self._logs_listening = False
        self._saw_card = False
        self._problems: dict[str, None] = {}

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(filter(None, (_LIMITS, *list(self._problems)[:5], self._doubt())))

    def amended(self, recording: Recording) -> Recording:
        """The local simulator is spared: its cards are known, and it has only the user's skills."""
        if self._page.options.only_host or not self._was_reached:
            return recording
        if self._doubt() and (self._skill.has_listing or self._skill.model):
            recording = replace(recording, status=Status.PARTIAL, problem=self._doubt())
        return recording if self._saw_card else replace(recording, unseen=_NO_CARD_SEEN)

    def _doubt(self) -> str:
        if self._identity.is_confirmed or not self._was_reached:
            return ""
        return (
            f"{self._identity.skill_id or 'A skill'} answered to the name, and nothing "
            "confirmed that it is this listing's skill. If you know its id, pass --skill-id."
        )

    def open(self, scenario: Scenario) -> "ConsoleTransport":
        self._session = []  # so `say` ends it before the next words
        return self

    def say(self, action: Action) -> Turn:
        if not isinstance(action, str):
            self._session = []
            return Turn(spelled(action), speaker=Speaker.PLATFORM, session_ended=True)
        return self._say_with_recovery(action)

    def _say_with_recovery(self, words: str) -> Turn:
        earlier = list(self._session)
        try:
            return self._take_turn(words)
        except (BrowserError, NoReplyError) as error:
            self._start_over(error)
        try:
            if self._replay(earlier):
                return self._take_turn(words)
        except BrowserError as error:
            raise self._page.stopped(str(error)) from error
        except NoReplyError as error:
            self._start_over(error)
            if not self._was_reached:
                raise SkillNotReachedError(f"not reached: {error}") from error
        self._session = []
        message = "could not be heard through the console"
        lost = Fault(FaultKind.TIMEOUT, "no-reply", message, excuse="the reply was lost")
        return Turn(words, speaker=Speaker.PLATFORM, session_ended=True, faults=(lost,))

    def _start_over(self, error: UnreachableError) -> None:
        self._session, self._may_be_open, self._page.is_stale = [], True, True
        if isinstance(error, NoReplyError):
            self._problems[self._page.with_screenshot(f"The page was reloaded, as {error}")] = None
            return
        if self._was_reached:
            self._problems["The browser failed, and was started again."] = None
        self._page.close()

    def _replay(self, earlier: list[Turn]) -> bool:
        """Each reply is repeated only to the very question that it was safe for the first time."""
        for before in earlier:
            again = self._take_turn(before.said)
            if again.session_ended or _skills_parts(again) != _skills_parts(before):
                return False
        return True

    def _take_turn(self, words: str) -> Turn:
        if not self._session:
            self._end_any_session()
        reply = self._send(words)
        heard = attribute_reply(reply, self._skill.locale, in_session=bool(self._session))
        is_launch = not self._session and self._identity.is_called_in(words)
        rating: tuple[Part, ...] = ()  # the gate is evidence of how the listing is rated
        for gate in _GATES:
            if is_launch and heard.stock is gate and self._asks_only_to_open(heard):
                self._identity.accept(heard)
                rating = heard.parts if gate is StockReply.MATURE_GATE else ()
                reply = self._send(self._wording("Yes"))
                heard = attribute_reply(reply, self._skill.locale)
        turn = self._turn(words, reply, heard, is_launch)
        if turn.speaker is not Speaker.PLATFORM:
            turn = replace(turn, parts=(*rating, *turn.parts))
        self._session = [] if turn.session_ended else [*self._session, turn]
        return turn

    def _asks_only_to_open(self, heard: AttributedReply) -> bool:
        """Whether Alexa asks only if she should open this skill, which "yes" costs nothing."""
        is_gate = len(heard.parts) == 1 and is_stock_alone(heard.alexa, self._skill.locale)
        return is_gate and bool(heard.named) and not self._identity.other_skill_in(heard)

    def _turn(
        self, words: str, reply: ConsoleReply, heard: AttributedReply, is_launch: bool
    ) -> Turn:
        if other_skill := self._identity.other_skill_in(heard):
            return self._missed(words, f"wrong skill opened: {other_skill}", is_launch)
        is_addressed = is_launch or bool(self._session)
        has_failed = heard.stock is StockReply.SKILL_FAILED and is_addressed
        if has_failed and blames_response(heard.alexa, self._skill.locale):
            message = f'Alexa said "{heard.alexa}"'
            fault = Fault(FaultKind.INVALID_RESPONSE, "alexa-error", message, may_pass=True)
            return Turn(words, heard.parts, session_ended=True, faults=(fault,))
        if heard.alexa and not heard.skill_spoke:
            if self._session and self._may_be_open and heard.stock in _STILL_IN_SESSION:
                return Turn(words, heard.parts, Speaker.PLATFORM)
            is_unlinked = heard.stock is StockReply.ACCOUNT_LINKING
            cause = "needs account linking" if is_unlinked else "not reached"
            problem = f'{cause}: Alexa said "{heard.alexa[:200]}"'
            return self._missed(words, problem, is_launch, heard.parts)
        if not (is_addressed or self._identity.skill_id in heard.skill_ids):
            return Turn(words, speaker=Speaker.PLATFORM, session_ended=True)
        self._identity.accept(heard)
        self._was_reached = True
        return Turn(
            words,
            heard.parts,
            Speaker.SKILL if heard.skill_spoke or self._session else Speaker.UNKNOWN,
            session_ended=not self._may_be_open,
            should_end_session=not reply.listening if self._logs_listening else None,
            directives=("AudioPlayer.Play",) if reply.streams else (),
        )

    def _missed(
        self, words: str, problem: str, is_launch: bool, parts: tuple[Part, ...] = ()
    ) -> Turn:
        """A turn that is nobody's evidence. One odd phrase must not end an audit that has begun."""
        if is_launch and not self._was_reached:
            raise SkillNotReachedError(self._page.with_screenshot(problem))
        if is_launch or not parts:
            self._problems[f'After "{words}", {problem}'] = None
        return Turn(words, parts, Speaker.PLATFORM, session_ended=True)

    def _end_any_session(self) -> None:
        """Make sure that no session, and no question of Alexa's, is waiting for the next words."""
        self._page.refresh()
        leave = next(iter(invocation_phrases(self._skill.locale).exit), "exit")
        for words in (leave, self._wording("Stop"), leave):
            if self._may_be_open:
                self._send(words)
        if self._may_be_open:
            raise self._page.stopped("a session would not end, so no other can safely begin")

    def _send(self, words: str) -> ConsoleReply:
        reply = self._page.send(words)
        self._saw_card |= bool(reply.cards)
        self._logs_listening |= reply.listening
        # Until the log has once shown Alexa listening, it may be a log that never does.
        asks = any(speech.text.endswith("?") for speech in reply.speeches[-1:])
        self._may_be_open = reply.listening or (asks and not self._logs_listening)
        return reply

    def _wording(self, name: str) -> str:
        return next(iter(intent_wordings(f"AMAZON.{name}Intent", self._skill.locale)), name.lower())


def _skills_parts(turn: Turn) -> list[tuple[Source, str]]:
    """Without a rating gate, which comes only the first time."""
    parts = [(part.source, part.text or part.url) for part in turn.parts]
    while len(parts) > 1 and parts[0][0] is Source.PLATFORM:
        del parts[0]
    return parts
