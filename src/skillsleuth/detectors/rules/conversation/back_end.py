"""The rule on how a skill fares when its back end is made to misbehave."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skillsleuth.corpora.rules import advice, limit, pattern
from skillsleuth.corpora.surroundings import asks_a_model
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.folding import SAME_GOES_FOR
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.missing_values import missing_values
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Text
from skillsleuth.detectors.wording import clip, series, trigger
from skillsleuth.model.finding import Confidence, Crash, Evidence
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Fault, FaultCause, FaultKind, Source, Turn
from skillsleuth.model.twist import Mishap
from skillsleuth.model.variables import STAND_IN, by_variable

# What the service does, and the name of the advice for that.
_DEEDS = {
    Mishap.DOWN: ("is down", "service_fails"),
    Mishap.THROTTLED: ("answers 429", "service_fails"),
    Mishap.EXPIRED: ("answers 401", "token_expired"),
    Mishap.EMPTY: ("finds nothing", "service_empty"),
    Mishap.SLOW: ("takes 10 seconds", "service_slow"),
    Mishap.AMPERSAND: ('sends text with "&"', "service_ampersand"),
    Mishap.MARKDOWN: ("sends Markdown", "service_markdown"),
    Mishap.LONG: ("sends 9,000 characters", "service_long"),
}
_OF_PROSE = (Mishap.MARKDOWN, Mishap.LONG)
_OF_TEXT = (Mishap.AMPERSAND, *_OF_PROSE)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_SHORTEST_ERROR = 12  # characters of its message, below which they may be spoken by chance


class _Break(NamedTuple):
    cause: Step  # the turn under the mishap
    step: Step  # that, or the next
    mishap: Mishap
    outcome: str  # a clause, with {} for the name of the request
    evidence: Evidence


@built_in("back-end-failure-unhandled")
def back_end_failure_unhandled(case: Case) -> Iterator[Hit]:
    """At most two findings for a service: one for its failures, and one for its text."""
    transcript = case.transcript
    calling = [step for step in transcript.all_steps if step.turn.back_end_calls]
    if not calling:
        raise NotApplicable
    tried = [step for step in calling if step.turn.mishap]
    case.needs(tried, "the back end was never made to misbehave")
    usual: dict[str, list[Turn]] = defaultdict(list)
    for step in transcript.steps:
        if step.id not in transcript.after_other_reply and step.purpose is not Purpose.BAD_VALUE:
            usual[trigger(step)].append(step.turn)
    by_cause: dict[tuple[str, str], list[_Break]] = defaultdict(list)
    for cause, step in _turns_to_judge(case, tried):
        if found := _break_in(case, cause, step, usual[trigger(step)]):
            kind = "text" if found.mishap in _OF_TEXT else "failure"
            by_cause[_host(cause.turn), kind].append(found)
    for (host, kind), breaks in by_cause.items():
        yield from (_hit(f"{host} {kind}", host, found, breaks) for found in breaks)


def _turns_to_judge(case: Case, tried: list[Step]) -> Iterator[tuple[Step, Step]]:
    """Each mishap with its own turn, and with the next ones that only use what that one kept."""
    yield from ((step, step) for step in tried)
    still_open = {step.id: step for step in tried if not step.turn.session_ended}
    for step in case.transcript.all_steps:
        is_plain = not (step.turn.back_end_calls or step.turn.twists)
        if step.parent in still_open and is_plain and step.purpose is not Purpose.BAD_VALUE:
            yield still_open[step.parent], step


def _host(turn: Turn) -> str:
    """The first call uses up the time. Otherwise the skill got past all but the last."""
    calls = turn.back_end_calls
    if turn.mishap is Mishap.SLOW:
        return calls[0].host
    return ([call for call in calls if call.heeded] or calls)[-1].host


def _break_in(case: Case, cause: Step, step: Step, usual: list[Turn]) -> _Break | None:
    """`usual` are the turns of the same request with no mishap. What they show is not its doing."""
    turn, mishap = step.turn, cause.turn.mishap
    assert mishap is not None
    known = {(fault.code, fault.location) for each in usual for fault in each.faults}
    new = [fault for fault in turn.faults if (fault.code, fault.location) not in known]
    if any(map(_has_other_cause, new)) or (step is not cause and not usual):
        return None
    outcomes = _refusals(turn, new, mishap) if mishap in _OF_TEXT else _failures(turn, new, usual)
    found = next(outcomes, None) or next(_unfit_words(case, turn, usual, mishap), None)
    return _Break(cause, step, mishap, *found) if found else None


def _has_other_cause(fault: Fault) -> bool:
    """A gap, a slip that skill-error reports, or a file or package that is missing here."""
    is_lacking = bool(fault.excuse) and fault.cause is None
    return fault.is_gap or fault.cause is FaultCause.MISTAKE or is_lacking


def _is_late(turn: Turn) -> bool:
    timed_out = any(fault.kind is FaultKind.TIMEOUT for fault in turn.faults)
    return timed_out or turn.seconds > limit("answer_seconds")


def _failures(turn: Turn, faults: list[Fault], usual: list[Turn]) -> Iterator[tuple[str, Evidence]]:
    if _is_late(turn):
        for call in () if any(map(_is_late, usual)) else turn.back_end_calls:
            evidence = Evidence(Source.SERVICE_CALL, f"{call.method} {by_variable(call.target)}")
            yield f"{{}} gets no answer within Alexa's {limit('answer_seconds')} seconds", evidence
        return
    for fault in faults:
        error = clip(by_variable(fault.message), 300)
        evidence = Evidence(Source.CODE, error, location=fault.location)
        if fault.kind is FaultKind.CRASH:
            yield "{} kills the skill's process", evidence
        elif fault.is_failure and not (fault.handled and (turn.parts or turn.directives)):
            at = f" at {fault.location}" if fault.location else ""
            yield f"{{}} throws {fault.code}{at}", evidence
    yield from _refusals(turn, faults)


def _refusals(
    turn: Turn, faults: list[Fault], mishap: Mishap | None = None
) -> Iterator[tuple[str, Evidence]]:
    """Of odd text nothing else counts: it may have been put where the service has only codes."""
    for fault in faults:
        is_of_text = pattern("refusal_of_text").search(fault.code)
        if fault.kind is FaultKind.INVALID_RESPONSE and (is_of_text or mishap not in _OF_TEXT):
            why = clip(fault.message.partition(": invalid token")[0]).rstrip(".")
            yield f"Alexa refuses the answer to {{}}: {why}", _refused(turn, fault, mishap)


def _refused(turn: Turn, fault: Fault, mishap: Mishap | None) -> Evidence:
    """The longest text, since a progressive response may have come before it."""
    texts = sorted((part.markup or part.text for part in turn.parts), key=len, reverse=True)
    if mishap is Mishap.AMPERSAND:
        for match in filter(None, map(_BARE_AMPERSAND.search, texts)):
            return Text(Source.RESPONSE, match.string).excerpt(match)
    return Evidence(Source.RESPONSE, clip(next(filter(None, texts), fault.message)))


def _unfit_words(
    case: Case, turn: Turn, usual: list[Turn], mishap: Mishap
) -> Iterator[tuple[str, Evidence]]:
    speech = Text(Source.SPEECH, turn.speech)
    if mishap in _OF_TEXT:
        signs = {"markup": "SSML tags", "markdown": "Markdown signs"}
    else:
        signs = dict.fromkeys(("raw_error", "error_text"), "a raw error")
    for name, what in signs.items():
        find = pattern(name).search
        if (match := find(speech.text)) and not any(find(each.speech) for each in usual):
            yield f"the answer to {{}} speaks {what}", speech.excerpt(match)
    for match in () if mishap in _OF_TEXT else _blanks(case, turn):
        if all(match.re is not m.re for each in usual for m in _blanks(case, each)):
            what = f'"{match[0]}" where a value should be'
            yield f"the answer to {{}} speaks {what}", speech.excerpt(match)
    for fault in turn.faults:
        said = fault.message.partition(": ")[2]
        # An error of the skill's own making may have been worded for the user.
        is_raw = fault.code in ("TypeError", "KeyError", "IndexError", "SyntaxError")
        if is_raw and len(said) >= _SHORTEST_ERROR and said in speech.text:
            yield "the answer to {} speaks a raw error", speech.quote(clip(speech.text))


def _blanks(case: Case, turn: Turn) -> Iterator[re.Match[str]]:
    return missing_values(case, turn.speech, "no_value", "null")


def _confidence(found: _Break) -> Confidence:
    """An invented reply leaves it open what the real service can send."""
    calls = found.cause.turn.back_end_calls
    if found.mishap is Mishap.SLOW or not any(c.invented and c.status == 200 for c in calls):
        return Confidence.HIGH
    is_far_fetched = found.mishap in _OF_PROSE and not any(
        asks_a_model(c.target, c.sent) for c in calls
    )
    return Confidence.LOW if is_far_fetched else Confidence.MEDIUM


def _hit(subject: str, host: str, found: _Break, breaks: list[_Break]) -> Hit:
    step, asked, sure = found.step, trigger(found.step), _confidence(found)
    # A warning names nothing that would only be a note.
    is_note = sure is Confidence.LOW
    alike = [each for each in breaks if is_note or _confidence(each) is not Confidence.LOW]
    if STAND_IN in host:
        host = f"the service at {by_variable(host)}"
    outcome = found.outcome.replace("{}", asked if step is found.cause else f"a later {asked}", 1)
    message = f"When {host} {_DEEDS[found.mishap][0]}, {outcome}."
    others = [m for m in _DEEDS if m is not found.mishap and any(b.mishap is m for b in alike)]
    if others:
        *deeds, last = (_DEEDS[mishap][0] for mishap in others)
        listed = f"{', '.join(deeds)} or {last}" if deeds else last
        message += f" The skill also breaks when that service {listed}."
    if requests := sorted({trigger(each.step) for each in alike} - {asked}):
        message += f"{SAME_GOES_FOR}{series(requests)}."
    fix = " ".join(dict.fromkeys(advice(_DEEDS[m][1]) for m in (found.mishap, *others)))
    # By this a baseline tells a mishap that is newly unhandled from those that it knows.
    crash = Crash(found.mishap.name, found.mishap.name)
    return Hit(subject, message, found.evidence, step, sure, fix=fix, crash=crash)
