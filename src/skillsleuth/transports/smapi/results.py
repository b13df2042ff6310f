"""Reading a finished simulation into a turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.validation import DIALOG_DIRECTIVES, refusal
from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.language.speakers import attribute_speech
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Fault, FaultKind, Part, Payload, Source, Speaker, Turn
from skillsleuth.transports.guard import HANDOVERS

_UNMATCHED = "did not resolve to any intent"
_TOKENS = ("apiAccessToken", "user.accessToken", "user.permissions.consentToken")


@dataclass(frozen=True, slots=True)
class _Call:
    """The envelope's `request` member, and the skill's answer."""

    request: dict[str, Any]
    response: Response
    seconds: float


def user_tokens(simulation: dict[str, Any]) -> Iterator[str]:
    """The real tokens that Alexa sent the skill, which it may echo."""
    for invocation in _invocations(simulation):
        system = dig(invocation, "invocationRequest.body.context.System")
        yield from (as_text(dig(system, path)) for path in _TOKENS)


def read_simulation(said: str, simulation: dict[str, Any], skill: Skill, was_open: bool) -> Turn:
    spoken = as_list(dig(simulation, "result.alexaExecutionInfo.alexaResponses"))
    caption = " ".join(as_text(dig(item, "content.caption")) for item in spoken).strip()
    error = as_text(dig(simulation, "result.error.message"))
    if simulation.get("status") == "FAILED":
        error = error or "the simulation failed"
    calls = [_call(item) for item in _invocations(simulation) if _is_own(item, skill)]
    if calls:
        return _skills_turn(said, calls, caption, error, skill)
    considered = as_list(dig(simulation, "result.alexaExecutionInfo.consideredIntents"))
    intent = as_text(dig(considered[0], "name")) if considered else ""
    is_anothers = bool(_invocations(simulation))
    if not (error or is_anothers) and _is_dialog_prompt(caption, intent, skill):
        speaker = Speaker.SKILL if skill.model else Speaker.UNKNOWN
        return Turn(said, (Part(Source.SPEECH, caption),), speaker, intent=intent, eliciting=intent)
    is_unmatched = _UNMATCHED in error
    return Turn(
        said,
        (Part(Source.PLATFORM, caption),) if caption else (),
        Speaker.PLATFORM,
        session_ended=not (was_open and is_unmatched),
        faults=(amazons_fault(error),) if error and not (is_unmatched and was_open) else (),
    )


def _invocations(simulation: dict[str, Any]) -> list[Any]:
    return as_list(dig(simulation, "result.skillExecutionInfo.invocations"))


def _is_own(invocation: Any, skill: Skill) -> bool:
    path = "invocationRequest.body.context.System.application.applicationId"
    return dig(invocation, path) in (None, skill.id)


def _call(invocation: Any) -> _Call:
    milliseconds = dig(invocation, "metrics.skillExecutionTimeInMilliseconds")
    request = as_object(dig(invocation, "invocationRequest.body.request"))
    return _Call(
        request | {"type": as_text(request.get("type"))},
        Response(dig(invocation, "invocationResponse.body") or None),
        milliseconds / 1000 if isinstance(milliseconds, int) else 0.0,
    )


def _is_dialog_prompt(caption: str, intent: str, skill: Skill) -> bool:
    """Alexa asks a dialog model's questions without calling the skill."""
    if (
        not (caption and intent)
        or attribute_speech(caption, skill.locale).speaker is Speaker.PLATFORM
    ):
        return False
    if skill.model is None:
        return intent.isidentifier()
    declared = skill.model.intent(intent)
    return declared is not None and declared.has_dialog


def _skills_turn(said: str, calls: list[_Call], caption: str, error: str, skill: Skill) -> Turn:
    endings = [call for call in calls if call.request["type"] == "SessionEndedRequest"]
    answered = [call for call in calls if call not in endings]
    first, last = (answered or calls)[0], (answered or calls)[-1]
    error = error or "".join(as_text(dig(call.request, "error.message")) for call in endings)
    parts = [part for call in answered for part in call.response.parts(screen=True)]
    handover, dialog = (last.response.directive(*names) for names in (HANDOVERS, DIALOG_DIRECTIVES))
    if caption and handover:
        skills_words = Turn(said, tuple(parts)).speech
        parts.append(Part(Source.PLATFORM, caption.removeprefix(skills_words).strip()))
    elif caption and dialog and not error and not any(p.source is Source.SPEECH for p in parts):
        parts.append(Part(Source.SPEECH, caption))
    intent = as_text(dig(first.request, "intent.name")) or None
    slots = as_object(dig(first.request, "intent.slots"))
    listens = bool(handover or dialog) or last.response.listens_after(intent)
    slot = as_text(dig(dialog, "slotToElicit") or dig(dialog, "slotToConfirm"))
    return Turn(
        said,
        tuple(parts),
        session_ended=bool(error or endings) or not (listens or last.response.keeps_screen),
        should_end_session=last.response.should_end_session,
        intent=intent,
        slots={name: v for name in slots if (v := as_text(dig(slots[name], "value")))},
        eliciting=f"{intent}.{slot}".rstrip(".") if dialog and intent else None,
        directives=tuple(as_text(d.get("type")) for c in answered for d in c.response.directives),
        attributes=last.response.attributes,
        faults=(_blame(last, error, skill),) if error else (),
        payloads=tuple(Payload(call.request, call.response.raw) for call in calls),
        seconds=max(call.seconds for call in calls),
    )


def _blame(call: _Call, error: str, skill: Skill) -> Fault:
    """A failure is the skill's only if its answer is missing or visibly wrong."""
    raw = as_object(call.response.raw)
    if "response" not in raw:
        thrown = as_text(raw.get("errorMessage"))
        code = as_text(raw.get("errorType")) or "an error"
        return Fault(FaultKind.EXCEPTION, code, thrown or error, may_pass=not thrown)
    if skill.model and (problem := refusal(call.response, call.request, skill.model)):
        return problem.fault()
    return amazons_fault(error)


def amazons_fault(error: str) -> Fault:
    excuse = "SMAPI failed, and shows no fault in an answer of the skill's"
    may_pass = _UNMATCHED not in error
    return Fault(FaultKind.EXCEPTION, "simulation-failed", error, excuse=excuse, may_pass=may_pass)
