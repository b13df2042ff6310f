"""One user at one emulated Echo: what Alexa makes of the things they say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import reduce
from typing import assert_never

from skillsleuth.corpora.alexa import alexa_says
from skillsleuth.emulator import connections, dialog, touch
from skillsleuth.emulator.deployment import DeployedSkill
from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.hearing import hear, intent_of
from skillsleuth.emulator.nameless import hear_without_name
from skillsleuth.emulator.nlu.invocation import parse_invocation
from skillsleuth.emulator.nlu.wordings import wordings_of
from skillsleuth.emulator.playback import finish_stream, player_gestures, use_player
from skillsleuth.emulator.routing import ask, launch, route_intent, send, send_event
from skillsleuth.emulator.services.request_router import RequestRouter
from skillsleuth.emulator.skill_events import app_gestures, use_app
from skillsleuth.emulator.state import Asking, Handover, Session, User
from skillsleuth.emulator.twists import apply_twist
from skillsleuth.model.action import CUT_OFF, REFUSED, Action, Gesture, Twisted, Wordless, spelled
from skillsleuth.model.interaction import FALLBACK_INTENT, IntentMatch
from skillsleuth.model.turn import Fault, Part, Source, Turn
from skillsleuth.model.twist import AsUser, mishap_in

TURN_TAKES = timedelta(seconds=5)
# Three hours more than a day, so that a week of visits also goes round the clock.
UNTIL_NEXT_DAY = timedelta(hours=27)


@dataclass
class Device:
    """A Conversation. `clock` gives the time of a turn from that of the last.

    `loading` holds the calls that went unanswered as the skill loaded, for its first turn to show.
    """

    deployment: DeployedSkill
    user: User
    clock: Callable[[datetime], datetime] = lambda last: last + TURN_TAKES
    loading: Sequence[Fault] = ()

    def __post_init__(self) -> None:
        self._model = self.deployment.model
        self._met_mishap = False

    def say(self, action: Action) -> Turn:
        action, twists = (
            (action.action, action.twists) if isinstance(action, Twisted) else (action, ())
        )
        # Another user's turn takes no time, or it would change what the first is told of the time.
        is_other = twists and any(
            isinstance(twist, AsUser) and twist.number != 1 for twist in twists
        )
        now = self.user.now if is_other else self.clock(self.user.now)
        user = self.user.changed(now=now, twists=twists)
        user = reduce(apply_twist, twists, user)
        exchange = Exchange(self.deployment, user, spelled(action), faults=list(self.loading))
        self.loading = ()
        self._met_mishap |= bool(twists and mishap_in(twists))
        if isinstance(action, Wordless):
            _do_without_words(exchange, action)
        elif (
            isinstance(action, Gesture) and user.offer and exchange.said not in user.offer.outcomes
        ):
            _say(exchange, "not_on_offer")
        elif user.offer:
            self._answer_offer(exchange, user.offer, action)
        elif isinstance(action, Gesture):
            _make_gesture(exchange, action)
        elif user.session and not self._opens_anew(exchange, user.session, action):
            self._hear_in_session(exchange, user.session, action)
        else:
            self._hear_outside_session(exchange, action)
        self.user = exchange.user
        in_app = app_gestures(self.deployment.envelopes.skill, self.user)
        return exchange.turn(
            [*player_gestures(self.user), *touch.screen_gestures(self.user), *in_app]
        )

    def snapshot(self) -> object:
        return self.user

    def restore(self, snapshot: object) -> None:
        assert isinstance(snapshot, User)
        self.user = snapshot
        if self._met_mishap:  # the skill may have kept the bad reply in memory
            self._met_mishap = False
            user = snapshot.changed(twists=())
            self.deployment.backend.forget(RequestRouter(self.deployment.services, user))

    def _opens_anew(self, exchange: Exchange, session: Session, words: str) -> bool:
        """While only the screen keeps a session open, the skill's name begins another."""
        model = self._model
        if not (session.screen and session.screen.is_waiting) or session.dialog:
            return False
        if is_named := bool(parse_invocation(words, model.invocation_name, model.locale)):
            exchange.end_session("USER_INITIATED")
        return is_named

    def _hear_outside_session(self, exchange: Exchange, words: str) -> None:
        model = self._model
        if invocation := parse_invocation(words, model.invocation_name, model.locale):
            exchange.begin_session()
            if self.deployment.envelopes.skill.opens_in_conversations:
                exchange.update_session(in_conversations=True)
            self._invoke(exchange, invocation.requests)
        elif not hear_without_name(exchange, words):
            _say(exchange, "not_understood")

    def _invoke(self, exchange: Exchange, requests: tuple[str, ...]) -> None:
        best = None
        for request in requests:
            match = hear(exchange, request)
            if match and (best is None or match.score > best.score):
                best = match
            if best and best.score >= 1:
                break
        if best is None and requests and self._model.intent(FALLBACK_INTENT):
            best = IntentMatch(FALLBACK_INTENT, 0)
        if best:
            route_intent(exchange, intent_of(exchange, best))
        else:
            launch(exchange)

    def _hear_in_session(self, exchange: Exchange, session: Session, words: str) -> None:
        touch.interrupt(exchange)
        asked = session.dialog
        wordings = wordings_of(self._model.locale)
        agreed = wordings.agrees(words)
        if wordings.is_exit(words):
            exchange.end_session("USER_INITIATED")
        elif asked and asked.asking is not Asking.SLOT and agreed is not None:
            route_intent(exchange, dialog.confirmed(asked, agreed), continuing=True)
        elif match := hear(exchange, words):
            if session.unheard:
                exchange.update_session(unheard=0)
            heard = intent_of(exchange, match)
            if asked and asked.intent["name"] == match.intent:
                route_intent(exchange, dialog.merged(asked.intent, heard), continuing=True)
            else:
                route_intent(exchange, heard)
        else:
            self._hear_nothing_known(exchange, session)

    def _hear_nothing_known(self, exchange: Exchange, session: Session) -> None:
        """Alexa's own dialogs never fall back. With no fallback she asks once more, then quits."""
        asked = session.dialog
        intent = self._model.intent(asked.intent["name"]) if asked and asked.delegated else None
        if intent is None and self._model.intent(FALLBACK_INTENT):
            route_intent(exchange, intent_of(exchange, IntentMatch(FALLBACK_INTENT, 0)))
            return
        if session.unheard:
            exchange.end_session("EXCEEDED_MAX_REPROMPTS")
            return
        exchange.update_session(unheard=1)
        today = exchange.user.now.date()
        if asked and intent and (prompt := dialog.next_prompt(intent, asked.intent, today)):
            ask(exchange, prompt)
        else:
            _say(exchange, "not_understood")

    def _answer_offer(self, exchange: Exchange, offer: Handover, reply: str | Gesture) -> None:
        exchange.update_user(offer=None)
        if isinstance(reply, Gesture):
            send(exchange, connections.settle(exchange, offer, reply.target))
        elif (agreed := wordings_of(self._model.locale).agrees(reply)) is not None:
            send(exchange, connections.settle(exchange, offer, "yes" if agreed else "no"))
        # At any other words the user has walked away, and the skill is not told.


def _make_gesture(exchange: Exchange, gesture: Gesture) -> None:
    if gesture in player_gestures(exchange.user):
        use_player(exchange, gesture)
    elif gesture == CUT_OFF and exchange.user.session:
        error = {"type": "DEVICE_COMMUNICATION_ERROR", "message": "The device was not reachable."}
        exchange.end_session("ERROR", error=error)
    elif gesture == REFUSED and (session := exchange.user.session) and session.refusal:
        error = {"type": "INVALID_RESPONSE", "message": session.refusal}
        exchange.end_session("ERROR", error=error)
    elif event := touch.screen_gestures(exchange.user).get(gesture):
        send_event(exchange, event)
    elif gesture in app_gestures(exchange.deployment.envelopes.skill, exchange.user):
        use_app(exchange, gesture)
    else:
        _say(exchange, "not_on_offer")


def _do_without_words(exchange: Exchange, action: Wordless) -> None:
    """An offer or a session lapses. With neither, the stream plays to its end, or a day passes."""
    was_listening = exchange.user.offer or exchange.user.session
    if exchange.user.offer:
        exchange.update_user(offer=None)
    elif exchange.user.session:
        exchange.end_session("EXCEEDED_MAX_REPROMPTS")
    match action:
        case Wordless.SILENCE | Wordless.AUDIO_ENDS:
            if not was_listening:
                finish_stream(exchange)
        case Wordless.NEXT_DAY:
            exchange.update_user(now=exchange.user.now + UNTIL_NEXT_DAY)
        case _:
            assert_never(action)


def _say(exchange: Exchange, sentence: str) -> None:
    words = alexa_says(sentence, exchange.deployment.model.locale)
    exchange.parts.append(Part(Source.PLATFORM, words))
