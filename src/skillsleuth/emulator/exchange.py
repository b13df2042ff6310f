"""The calls to a skill that one utterance sets off, gathered into one turn."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Any

from skillsleuth.emulator import blame
from skillsleuth.emulator.deployment import DeployedSkill, Invocation
from skillsleuth.emulator.request_kinds import IN_SESSION, RequestKind, kind_of
from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.services.outbound import may_be_invented, was_misled
from skillsleuth.emulator.services.request_router import RequestRouter
from skillsleuth.emulator.state import Json, Session, User
from skillsleuth.emulator.validation import Setting, problems
from skillsleuth.files.json_shapes import as_text
from skillsleuth.language.apl.directives import is_linked, unlinked
from skillsleuth.model import limits
from skillsleuth.model.action import Gesture, spelled, twisted
from skillsleuth.model.turn import (
    INVENTED_ADDRESS,
    LINKED_DOCUMENT,
    Fault,
    FaultCause,
    FaultKind,
    Part,
    Problem,
    ServiceCall,
    Source,
    Speaker,
    Turn,
    request_name,
)

_THREW = "An exception occurred while dispatching the request to the skill."


@dataclass(slots=True)
class Exchange:
    """`user` moves on with every call. `said` is the action without its twists."""

    deployment: DeployedSkill
    user: User
    said: str
    intent: str | None = None
    slots: dict[str, str] = field(default_factory=dict)
    should_end_session: bool | None = None
    opens_session: bool = False
    player_events: int = 0
    parts: list[Part] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    _untold: str = ""  # why Alexa would refuse the last answer, which we follow
    _overlooked: list[Fault] = field(default_factory=list)
    _invocations: list[Invocation] = field(default_factory=list)
    _calls: list[ServiceCall] = field(default_factory=list)
    _directives: list[str] = field(default_factory=list)
    _dynamic_values: list[str] = field(default_factory=list)
    _attributes: Json | None = None

    def update_user(self, **changes: Any) -> None:
        self.user = self.user.changed(**changes)

    def update_session(self, **changes: Any) -> None:
        assert self.user.session is not None
        self.user = self.user.changed(session=self.user.session.changed(**changes))

    def begin_session(self) -> None:
        self.opens_session = True
        self.update_user(session=Session(self.user.requests, gap=self.user.loading_gap))

    def doubt(self, request: str) -> None:
        """Alexa might not send this. What the skill says counts, but no fault in this session."""
        self.update_session(doubt=request)

    def close_session(self) -> None:
        """A session that goes on would lose its place if it were told, so it waits for REFUSED."""
        if self._untold:
            self._tell_of_error(self._untold, IN_SESSION)
        self.update_user(session=None)

    def end_session(self, reason: str, **more: Json) -> None:
        """End it from Alexa's side, which the skill is told of."""
        request = {"type": "SessionEndedRequest", "reason": reason, **more}
        self.faults += self._invoke(request).faults
        self.close_session()

    def call(self, request: Json) -> Response | None:
        """None if the skill failed or Alexa refused its answer; any session is then over."""
        earlier = len(self.faults)
        doubt = self.user.session.doubt if self.user.session else ""
        response = self._call(request)
        if doubt:
            self.faults[earlier:] = (
                f if f.cause is FaultCause.MISTAKE else f.after(doubt)
                for f in self.faults[earlier:]
            )
            self.faults.append(Fault(FaultKind.UNSUPPORTED, "doubt", doubt, excuse=doubt))
        self.faults[earlier:] = (self._placed(fault, request) for fault in self.faults[earlier:])
        return response

    def _call(self, request: Json) -> Response | None:
        made = self._invoke(request)
        self.faults += made.faults
        kind, earlier = kind_of(request), len(self._overlooked)
        router, failed = made.router, made.has_failed
        problem = None if failed else self._refusal(made, request)
        sure = (f for f in self._overlooked[earlier:] if f.kind is FaultKind.INVALID_RESPONSE)
        self._untold = next((fault.message for fault in sure), "")
        response = self._shown(made.response, router)
        if kind.has_session:
            self.should_end_session = response.should_end_session
            self._remember(response, router.gap)
        if problem:
            self.refuse(problem, router.gap or blame.stand_in_behind(problem, response), kind)
        elif failed:
            self._fail(_THREW, kind)
        elif self._untold and not kind.has_session:
            self._tell_of_error(self._untold, kind)
        return None if failed or problem else response

    def _shown(self, response: Response, router: RequestRouter) -> Response:
        """Take in what the user hears and sees. The answer comes back with its stored documents."""
        if response.directives and any(map(is_linked, response.directives)):
            skill = self.deployment.envelopes.skill
            directives = [unlinked(directive, skill) for directive in response.directives]
            whole = {**response.raw, "response": {**response.body, "directives": directives}}
            response = Response(whole, response.size)
        self.parts += router.interim_speech
        for part in response.parts(screen=self.user.scenario.screen):
            is_suspect = part.url and was_misled(self._calls, self.user)
            if is_suspect and may_be_invented(part.url, self.deployment.model.locale):
                part = replace(part, unread=INVENTED_ADDRESS)
            if not (part.url and part in self.parts):  # a reprompt often plays the same clip
                self.parts.append(part)
        for directive in response.directives[: limits.MAX_PARTS]:
            self._directives.append(as_text(directive.get("type")))
        if response.directives and any(map(is_linked, response.directives)):
            gap = "an APL document that is stored in the developer console"
            self.faults.append(Fault(FaultKind.UNSUPPORTED, LINKED_DOCUMENT, gap, excuse=gap))
        return response

    def _refusal(self, made: Invocation, request: Json) -> Problem | None:
        """The problem that ends the dialogue. Any others are recorded."""
        response, gap, why_silent = made.response, made.router.gap, made.answer.why_silent
        setting = Setting.of(self.deployment.envelopes, self.deployment.model, self.user)
        for problem in problems(response, request, setting):
            if problem.code == "no-response" and why_silent:
                return Problem("answer-ignored", why_silent)
            if problem.is_fatal or (problem.certain and self.user.scenario.strict):
                return problem
            self.overlook(problem, gap or blame.stand_in_behind(problem, response), request)
        return None

    def refuse(self, problem: Problem, gap: str = "", kind: RequestKind = IN_SESSION) -> None:
        """`gap` is what this very call lacked."""
        self.faults.append(blame.of_refusal(problem, gap, self.user.session))
        self._fail(problem.message, kind)

    def overlook(self, problem: Problem, gap: str = "", request: Json | None = None) -> None:
        """Record a refusal, and go on as if Alexa had taken the answer to `request`."""
        fault = blame.of_refusal(problem, gap, self.user.session)
        self._overlooked.append(self._placed(fault, request) if request else fault)

    def _placed(self, fault: Fault, request: Json) -> Fault:
        name = request_name(request)
        is_first = name == (self.intent or self._invocations[0].payload.request["type"])
        return fault if is_first else replace(fault, request=name)

    def turn(self, gestures: Iterable[Gesture] = ()) -> Turn:
        user, session = self.user, self.user.session
        dialog = session.dialog if session else None
        eliciting = f"{dialog.intent['name']}.{dialog.slot}".rstrip(".") if dialog else None
        made, answers = self._invocations, [each.answer for each in self._invocations]
        skill_spoke = made or any(p.source is not Source.PLATFORM for p in self.parts)
        return Turn(
            said=twisted(self.said, *user.twists) if user.twists else self.said,
            parts=tuple(self.parts),
            speaker=Speaker.SKILL if skill_spoke else Speaker.PLATFORM,
            session_ended=session is None and user.offer is None,
            should_end_session=self.should_end_session,
            intent=self.intent,
            slots=self.slots,
            eliciting=eliciting,
            directives=tuple(self._directives),
            dynamic_values=tuple(self._dynamic_values),
            attributes=session.attributes if session else self._attributes or {},
            faults=tuple(self.faults),
            calls=tuple(self._calls),
            payloads=tuple(each.payload for each in made),
            log="".join(answer.log for answer in answers),
            seconds=max((answer.seconds for answer in answers), default=0.0),
            gestures=user.offer.outcomes if user.offer else tuple(map(spelled, gestures)),
            # Most turns have one call, and share its set with the others that ran the same lines.
            ran=reduce(or_, (answer.ran for answer in answers)) if answers else frozenset(),
            drew_random=any(answer.drew_random for answer in answers),
            invented=tuple(dict.fromkeys(text for each in made for text in each.router.invented)),
            products=self.deployment.services.apis.on_sale(user, self._calls),
            overlooked=tuple(dict.fromkeys(self._overlooked)),
        )

    def _invoke(self, request: Json) -> Invocation:
        made = self.deployment.invoke(request, self.user, self.said)
        self.user = made.user
        self._invocations.append(made)
        self._calls += made.router.calls
        return made

    def _remember(self, response: Response, gap: str) -> None:
        session = self.user.session
        assert session is not None
        self._attributes = response.attributes
        dynamic_types = response.dynamic_types()
        for kind in dynamic_types or ():
            self._dynamic_values += (entity.value for entity in kind.values if entity.value)
        self.update_session(
            is_new=False,
            attributes=response.attributes,
            dynamic_types=session.dynamic_types if dynamic_types is None else dynamic_types,
            gap=gap or session.gap,
            refusal=session.refusal or self._untold,
            dialog=None,
        )

    def _fail(self, message: str, kind: RequestKind) -> None:
        # A process that was lost has nobody left to tell.
        if not any(fault.loses_process for fault in self.faults):
            self._tell_of_error(message, kind)
        if kind.has_session:
            self.close_session()

    def _tell_of_error(self, message: str, kind: RequestKind) -> None:
        """What the skill makes of being told adds nothing to the fault that it is told of."""
        error = {"type": "INVALID_RESPONSE", "message": message}
        self._untold = ""
        if kind.has_session:
            self._invoke({"type": "SessionEndedRequest", "reason": "ERROR", "error": error})
        elif kind.is_answered:
            cause = {"requestId": self._invocations[-1].payload.request["requestId"]}
            self._invoke({"type": "System.ExceptionEncountered", "error": error, "cause": cause})
