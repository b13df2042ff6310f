"""The rule on whether the skill throws, dies or never answers."""

from collections.abc import Iterator

from skillsleuth.corpora.rules import advice, pattern, word_list
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import (
    has_unlisted_value,
    is_seldom_sent,
    is_unlisted_command,
    oddity_behind,
    only_at_opening,
    unusual_request,
)
from skillsleuth.detectors.faults import is_left_unhandled, own_faults, was_refused
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.wording import clip, trigger
from skillsleuth.language.prompts import admits_failure
from skillsleuth.model.action import CUT_OFF, spelled
from skillsleuth.model.finding import Confidence, Crash, Evidence, Severity
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import CAN_FULFILL, Fault, FaultKind, Source


@built_in("skill-error")
def skill_error(case: Case) -> Iterator[Hit]:
    for step, fault in own_faults(case, FaultKind.EXCEPTION, FaultKind.TIMEOUT, FaultKind.CRASH):
        error = fault.message if fault.code in fault.message else f"{fault.code}: {fault.message}"
        evidence = Evidence(Source.CODE, clip(error, 300), location=fault.location)
        message, fix, cause = _diagnose(case, step, fault)
        severity = Severity.WARNING if fault.excuse else None
        if fault.handled and _goes_unnoticed(case, step):
            severity = Severity.WARNING
            message += " The error handler's answer hides it."
        subject = f"{trigger(step, fault)} {fault.code}"
        crash = Crash(str(fault.location), evidence.text) if fault.location else None
        yield Hit(
            subject,
            message,
            evidence,
            step,
            _confidence(case, step, fault),
            severity,
            fix,
            cause=cause,
            crash=crash,
            request=fault.request,
        )


def _confidence(case: Case, step: Step, fault: Fault) -> Confidence:
    if step.turn.intent in word_list("device_intents") or is_left_unhandled(step, fault):
        return Confidence.LOW
    is_unheard = trigger(step, fault) == CAN_FULFILL or step.turn.said == spelled(CUT_OFF)
    return Confidence.MEDIUM if is_unheard or is_seldom_sent(case, step) else Confidence.HIGH


def _goes_unnoticed(case: Case, step: Step) -> bool:
    speech = step.turn.speech
    is_read = case.language_of(speech) in case.languages
    return bool(speech) and is_read and not admits_failure(speech)


def _diagnose(case: Case, step: Step, fault: Fault) -> tuple[str, str, str]:
    """A message, a fix if there is a better one than the rule's, and the cause."""
    asked, is_opening = trigger(step, fault), only_at_opening(case, step, fault)
    is_wordless = fault.request or step.purpose is Purpose.GESTURE
    cause = f"{fault.code} {fault.location or fault.message}"
    at = f" at {fault.location}" if fault.location else ""
    if fault.at_load:
        message = f"The code does not load, so every request fails: it throws {fault.code}{at}."
        return message, advice("at_load"), cause
    if fault.kind is FaultKind.TIMEOUT:
        return f"The skill does not answer {asked} in time.", advice("timeout"), cause
    if fault.kind is FaultKind.CRASH:
        return f"The skill's process dies on {asked}.", "", cause
    is_unhandled = pattern("no_handler").search(fault.message)
    if is_unlisted_command(case, step) and not fault.request:
        fails = (
            f"No handler accepts {asked}" if is_unhandled else f"{asked} throws {fault.code}{at}"
        )
        why = "While the skill's audio plays Alexa sends it, though the model does not list it."
        return f"{fails}. {why}", advice("player_intent"), "player" if is_unhandled else cause
    if is_unhandled and asked == CAN_FULFILL:
        return f"No handler accepts {asked}.", advice("can-fulfill-missing"), asked
    if is_unhandled:
        where = " at this point" if step.parent is not None and not is_wordless else ""
        where = " when it opens the session" if is_opening else where
        return f"No handler accepts {asked}{where}.", advice("no_handler"), "no handler"
    throws = f"{asked[0].upper()}{asked[1:]} throws {fault.code}{at}"
    if was_refused(step):
        return f"{throws}.", advice("refused"), cause
    odd = oddity_behind(case, step, fault)
    if not pattern("unset_value").search(cause + fault.message):
        return f"{throws}{odd.clause if odd else ''}.", advice(odd.advice) if odd else "", cause
    if is_wordless:
        return f"{throws}.", "", cause
    if odd:
        return f"{throws}{odd.clause}.", advice(odd.advice), cause
    message = f"{throws}{unusual_request(step, is_opening=is_opening)}."
    if step.parent is None and step.turn.intent and not has_unlisted_value(step):
        # The same thing is missing for every intent that skips the launch, on whichever line.
        return (
            message,
            advice("one_shot" if is_opening else "unset_value"),
            f"{fault.code} {fault.message}",
        )
    return message, "" if step.turn.is_chat else advice("unset_value"), cause
