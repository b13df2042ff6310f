"""The rule on how a skill fares when its back end is made to misbehave."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skillsleuth.corpora.rules import advice, limit, pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Text
from skillsleuth.detectors.wording import clip, series, trigger
from skillsleuth.model.action import twisted
from skillsleuth.model.finding import Confidence, Crash, Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import FaultCause, FaultKind, Source, Turn
from skillsleuth.model.twist import Mishap
from skillsleuth.model.variables import STAND_IN

# What the service does, and the name of the advice for that.
_DEEDS = {
    Mishap.DOWN: ("is down", "service_fails"),
    Mishap.THROTTLED: ("answers 429", "service_fails"),
    Mishap.EMPTY: ("finds nothing", "service_empty"),
    Mishap.SLOW: ("takes 10 seconds", "service_slow"),
    Mishap.AMPERSAND: ('sends text with "&"', "service_ampersand"),
    Mishap.MARKDOWN: ("sends Markdown", "service_markdown"),
    Mishap.LONG: ("sends 9,000 characters", "service_long"),
}
_OF_TEXT = (Mishap.AMPERSAND, Mishap.MARKDOWN, Mishap.LONG)
_SHORTEST_ERROR = 12  # characters of its message, below which they may be spoken by chance


class _Break(NamedTuple):
    step: Step
    mishap: Mishap
    outcome: str  # it follows the name of the request
    evidence: Evidence


@built_in("back-end-failure-unhandled")
def back_end_failure_unhandled(case: Case) -> Iterator[Hit]:
    """At most two findings for a service: one for its failures, and one for its text."""
    calling = [step for step in case.transcript.all_steps if step.turn.back_end_calls]
    if not calling:
        raise NotApplicable
    tried = [step for step in calling if step.turn.mishap]
    case.needs(tried, "the back end was never made to misbehave")
    plain = {
        (step.parent, step.scenario, twisted(step.turn.said, mishap)): step.turn
        for step in calling
        if not step.turn.mishap
        for mishap in Mishap
    }
    by_cause: dict[tuple[str, str], list[_Break]] = defaultdict(list)
    for step in tried:
        usual = plain.get((step.parent, step.scenario, step.turn.said), Turn(""))
        if found := _break_in(case, step, usual):
            kind = "text" if found.mishap in _OF_TEXT else "failure"
            by_cause[_host(step.turn), kind].append(found)
    for (host, kind), breaks in by_cause.items():
        yield from (_hit(f"{host} {kind}", host, found, breaks) for found in breaks)


def _host(turn: Turn) -> str:
    """The first call uses up the time. Otherwise the skill got past all but the last."""
    calls = turn.back_end_calls
    if turn.mishap is Mishap.SLOW:
        return calls[0].host
    return ([call for call in calls if call.heeded] or calls)[-1].host


def _break_in(case: Case, step: Step, usual: Turn) -> _Break | None:
    """`usual` is what the same words got without the mishap, if that is known."""
    turn, mishap = step.turn, step.turn.mishap
    assert mishap is not None
    gaps, usual_gaps = ({f.code for f in each.faults if f.is_gap} for each in (turn, usual))
    is_mistake = any(fault.cause is FaultCause.MISTAKE for fault in turn.faults)
    if usual.has_failed or is_mistake or gaps - usual_gaps:
        return None
    outcomes = _refusals(turn) if mishap in _OF_TEXT else _failures(turn)
    found = next(outcomes, None) or next(_unfit_words(case, turn, usual), None)
    return _Break(step, mishap, *found) if found else None


def _failures(turn: Turn) -> Iterator[tuple[str, Evidence]]:
    faults, seconds = turn.faults, limit("answer_seconds")
    if turn.seconds > seconds or any(fault.kind is FaultKind.TIMEOUT for fault in faults):
        late = f"gets no answer within Alexa's {seconds} seconds"
        yield late, Evidence(Source.SERVICE_CALL, turn.back_end_calls[0].target)
    for fault in faults:
        evidence = Evidence(Source.CODE, clip(fault.message, 300), location=fault.location)
        if fault.kind is FaultKind.CRASH:
            yield "kills the skill's process", evidence
        elif fault.is_failure and not (fault.handled and (turn.parts or turn.directives)):
            yield (
                f"throws {fault.code}{f' at {fault.location}' if fault.location else ''}",
                evidence,
            )
    yield from _refusals(turn)


def _refusals(turn: Turn) -> Iterator[tuple[str, Evidence]]:
    """Of odd text nothing else counts: it may have been put where the service has only codes."""
    for fault in turn.faults:
        is_of_text = pattern("refusal_of_text").search(fault.code)
        if fault.kind is FaultKind.INVALID_RESPONSE and (is_of_text or turn.mishap not in _OF_TEXT):
            # A progressive response may have come before it.
            markup = max((part.markup for part in turn.parts), key=len, default="")
            evidence = Evidence(Source.RESPONSE, clip(markup or turn.speech or fault.message))
            yield f"gets an answer that Alexa refuses ({clip(fault.message).rstrip('.')})", evidence


def _unfit_words(case: Case, turn: Turn, usual: Turn) -> Iterator[tuple[str, Evidence]]:
    speech = Text(Source.SPEECH, turn.speech)
    signs = {"markup": "SSML tags read aloud", "markdown": "Markdown read aloud"}
    if turn.mishap not in _OF_TEXT:
        signs = {
            "raw_error": "a raw error",
            "error_text": "a raw error",
            "code": "",
            "no_value": "",
        }
        # In German it is the word for zero.
        signs |= {} if case.skill.language == "de" else {"null": ""}
    for name, what in signs.items():
        if (match := pattern(name).search(speech.text)) and not pattern(name).search(usual.speech):
            what = what or f'"{match[0]}" where a value should be'
            yield f"is answered with {what}", speech.excerpt(match)
    for fault in turn.faults:
        said = fault.message.partition(": ")[2]
        # An error of the skill's own making may have been worded for the user.
        is_raw = fault.code in ("TypeError", "KeyError", "IndexError", "SyntaxError")
        if is_raw and len(said) >= _SHORTEST_ERROR and said in speech.text:
            yield "is answered with a raw error", speech.quote(clip(speech.text))


def _hit(subject: str, host: str, found: _Break, alike: list[_Break]) -> Hit:
    step, asked = found.step, trigger(found.step)
    if STAND_IN in host:  # its first label is made from the name of the variable
        host = f"the service at {host.partition('.')[0].upper().replace('-', '_')}"
    message = f"When {host} {_DEEDS[found.mishap][0]}, {asked} {found.outcome}."
    others = [m for m in _DEEDS if m is not found.mishap and any(b.mishap is m for b in alike)]
    if others:
        *deeds, last = (_DEEDS[mishap][0] for mishap in others)
        listed = f"{', '.join(deeds)} or {last}" if deeds else last
        message += f" The skill also breaks when that service {listed}."
    if requests := sorted({trigger(each.step) for each in alike} - {asked}):
        message += f" The same goes for {series(requests)}."
    fix = " ".join(dict.fromkeys(advice(_DEEDS[m][1]) for m in (found.mishap, *others)))
    is_guess = any(call.invented and call.status == 200 for call in step.turn.calls)
    sure = Confidence.MEDIUM if is_guess and found.mishap is not Mishap.SLOW else Confidence.HIGH
    # By this a baseline tells a mishap that is newly unhandled from those that it knows.
    crash = Crash(found.mishap.name, found.mishap.name)
    return Hit(subject, message, found.evidence, step, sure, fix=fix, crash=crash)
