"""A chatbot as a Transport."""

import time
import uuid
from dataclasses import dataclass

from skillsleuth.emulator.web_service import dropped_connection
from skillsleuth.model.action import Action, spelled
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import (
    CHAT_MESSAGE,
    Fault,
    FaultKind,
    Part,
    Payload,
    Source,
    Speaker,
    Turn,
)
from skillsleuth.net.errors import TimedOutError
from skillsleuth.transports.chat.messages import BadAnswerError, BotReply, Channel, ChatSession
from skillsleuth.transports.chat.web import TOKEN_VARIABLE
from skillsleuth.transports.connector import OpenTransport
from skillsleuth.transports.service import UnansweredError


@dataclass
class ChatTransport(OpenTransport):
    channel: Channel
    _has_answered = False

    def open(self, scenario: Scenario) -> "_Chat":
        return _Chat(self)

    def new_session(self) -> ChatSession:
        # A bot remembers earlier audits, so only a new id is a new user.
        return self.channel(uuid.uuid4().hex)

    def exchange(self, session: ChatSession, words: str, button: Part | None) -> BotReply:
        try:
            reply = session(words, button)
        except TimedOutError as error:
            late = f"did not answer in time: {error}"
            return BotReply(fault=Fault(FaultKind.TIMEOUT, "timeout", late, may_pass=True))
        except UnansweredError as error:
            return BotReply(fault=dropped_connection(error))
        except BadAnswerError as error:
            return BotReply(fault=self._fault(error))
        self._has_answered = True
        return reply

    def _fault(self, error: BadAnswerError) -> Fault:
        answered = f"the bot answered with {error}"
        if error.status in (401, 403):
            raise UnreachableError(f"{answered}; is {TOKEN_VARIABLE} set, and still valid?")
        if error.status < 500 and not self._has_answered:
            raise UnreachableError(f"{answered}; are --url and --api right?")
        excuse = "the service refused our request" if 300 <= error.status < 500 else ""
        code = f"HTTP {error.status}"
        return Fault(FaultKind.EXCEPTION, code, answered, excuse=excuse, may_pass=True)


class _Chat:
    def __init__(self, transport: ChatTransport) -> None:
        self._transport = transport
        self._session = transport.new_session()
        self._buttons: dict[str, Part] = {}

    def say(self, action: Action) -> Turn:
        if not isinstance(action, str):
            return Turn(spelled(action), speaker=Speaker.PLATFORM)
        return self._send(action)

    def _send(self, words: str) -> Turn:
        started = time.monotonic()
        reply = self._transport.exchange(self._session, words, self._buttons.get(words.lower()))
        self._buttons = {p.text.lower(): p for p in reply.parts if p.source is Source.BUTTON}
        if reply.ended:
            self._session = self._transport.new_session()
        return Turn(
            words,
            reply.parts,
            session_ended=reply.ended,
            intent=reply.intent or None,
            faults=(reply.fault,) if reply.fault else (),
            payloads=(Payload({"type": CHAT_MESSAGE, "text": words}, reply.raw),),
            log=reply.log,
            seconds=time.monotonic() - started,
        )
