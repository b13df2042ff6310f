"""Rules on whether the skill answers at all, in time, and in a form that Alexa accepts."""

import json
from collections.abc import Iterator

from skillsleuth.corpora.rules import advice, limit, pattern, word_list
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import (
    has_unlisted_value,
    is_due_to_the_value,
    only_at_opening,
    unusual_request,
)
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import clip, series, trigger
from skillsleuth.language import ssml
from skillsleuth.language.prompts import admits_failure
from skillsleuth.language.text import first_few
from skillsleuth.model.finding import Confidence, Crash, Evidence, Severity
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import (
    INVENTED_REPLY,
    AudioEncoding,
    Fault,
    FaultCause,
    FaultKind,
    Source,
)
from skillsleuth.model.variables import by_variable

_WORDS_ALONE = "an imported log holds only the words that were said"
_FEW_CALLS = 3  # in one turn; with more, the skill may be polling or turning pages


def _own_faults(case: Case, *kinds: FaultKind) -> Iterator[tuple[Step, Fault]]:
    if case.transport.is_log:
        case.not_checked(_WORDS_ALONE)
    transcript, own, excused = case.transcript, set(), []
    for step in case.all_steps():
        for fault in (fault for fault in step.turn.faults if fault.kind in kinds):
            if step.id in transcript.after_mishap:
                # A slip in the code that a mishap led to is a fault like any.
                if fault.cause is FaultCause.MISTAKE and not fault.excuse:
                    yield step, fault
            elif not fault.excuse or _is_wrongly_excused(case, step, fault):
                own.add((fault.message, fault.location))
                yield step, fault
            elif not (fault.handled and _was_refused(step)):
                excused += [] if step.id in transcript.after_other_reply else [fault]
    if excused := [f for f in excused if (f.message, f.location) not in own]:
        case.not_checked(_why_excused(excused))


def _why_excused(faults: list[Fault]) -> str:
    """A real reply may well fail as ours did, so the developer is told where to look."""
    excuse = by_variable(min(fault.excuse for fault in faults))
    reason = f"some failures are not the skill's ({excuse})"
    doubtful = {
        f"{f.code} at {f.location}" for f in faults if f.location and INVENTED_REPLY in f.excuse
    }
    return (
        f"{reason}; check {first_few(sorted(doubtful))} with a real reply" if doubtful else reason
    )


def _is_wrongly_excused(case: Case, step: Step, fault: Fault) -> bool:
    return INVENTED_REPLY in fault.excuse and is_due_to_the_value(case, step)


def _was_refused(step: Step) -> bool:
    return any(call.status in (401, 403) for call in step.turn.calls)


@built_in("skill-error")
def skill_error(case: Case) -> Iterator[Hit]:
    for step, fault in _own_faults(case, FaultKind.EXCEPTION, FaultKind.TIMEOUT, FaultKind.CRASH):
        error = fault.message if fault.code in fault.message else f"{fault.code}: {fault.message}"
        evidence = Evidence(Source.CODE, clip(error, 300), location=fault.location)
        message, fix, cause = _diagnose(case, step, fault)
        is_for_device = step.turn.intent in word_list("device_intents")
        sure = (
            Confidence.LOW if is_for_device or _is_left_unhandled(step, fault) else Confidence.HIGH
        )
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
            sure,
            severity,
            fix,
            cause=cause,
            crash=crash,
            request=fault.request,
        )


def _is_left_unhandled(step: Step, fault: Fault) -> bool:
    """Whether the fault's request is one that needs no handler, and has none."""
    asked = trigger(step, fault)
    own = (each for each in step.turn.faults if each.request == fault.request)
    is_optional = asked in word_list("optional_requests")
    return is_optional and any(pattern("no_handler").search(each.message) for each in own)


def _goes_unnoticed(case: Case, step: Step) -> bool:
    speech = step.turn.speech
    return case.reads_locale and bool(speech) and not admits_failure(speech)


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
    if pattern("no_handler").search(fault.message):
        where = " at this point" if step.parent is not None and not is_wordless else ""
        where = " when it opens the session" if is_opening else where
        return f"No handler accepts {asked}{where}.", advice("no_handler"), "no handler"
    throws = f"{asked[0].upper()}{asked[1:]} throws {fault.code}{at}"
    if _was_refused(step):
        return f"{throws}.", advice("refused"), cause
    if not pattern("unset_value").search(cause + fault.message):
        return f"{throws}.", "", cause
    if is_wordless:
        return f"{throws}.", "", cause
    message = f"{throws}{unusual_request(step, is_opening=is_opening)}."
    if step.parent is None and step.turn.intent and not has_unlisted_value(step):
        # The same thing is missing for every intent that skips the launch, on whichever line.
        return (
            message,
            advice("one_shot" if is_opening else "unset_value"),
            f"{fault.code} {fault.message}",
        )
    return message, "" if step.turn.is_chat else advice("unset_value"), cause


@built_in("invalid-response")
def invalid_response(case: Case) -> Iterator[Hit]:
    for step, fault in _own_faults(case, FaultKind.INVALID_RESPONSE):
        if _is_left_unhandled(step, fault):
            continue  # the error handler's answer, and skill-error has it
        asked = trigger(step, fault)
        message = f"Alexa would refuse the answer to {asked}: {clip(fault.message).rstrip('.')}."
        markup = next((part.markup for part in step.turn.parts if part.markup), "")
        quote = clip(markup or step.turn.speech or fault.message, 400)
        evidence = Evidence(Source.RESPONSE, quote, location=fault.location)
        subject, fix = f"{asked} {fault.code}", advice(fault.code)
        yield Hit(
            subject, message, evidence, step, fix=fix, cause=fault.code, request=fault.request
        )


@built_in("invalid-audio-clip")
def invalid_audio_clip(case: Case) -> Iterator[Hit]:
    if case.transport.is_log:
        case.not_checked(_WORDS_ALONE)
    for step in case.steps():
        parts = step.turn.parts
        # Streams and APL audio may be in other formats.
        clips = {url for part in parts if part.markup for url in ssml.clips(part.markup)}
        for part in parts:
            if part.source is not Source.AUDIO or part.url not in clips:
                continue
            if part.encoding is None:
                if not part.url.startswith("soundbank://"):
                    case.not_checked("the encoding of some audio clips was not read")
            elif problems := series(list(_encoding_problems(part.encoding))):
                evidence = Evidence(Source.AUDIO, part.url, url=part.url)
                message = f"An audio clip {problems}."
                # A signed address changes its query from run to run.
                yield Hit(part.url.partition("?")[0], message, evidence, step, cause=problems)


def _encoding_problems(encoding: AudioEncoding) -> Iterator[str]:
    if encoding.codec != "mp3":
        yield f"is {encoding.codec} instead of MP3"
    elif encoding.kbps and encoding.kbps != limit("clip_kbps"):
        yield f"has {encoding.kbps} kbps instead of {limit('clip_kbps')}"
    if str(encoding.hertz) not in word_list("clip_hertz"):
        yield f"is sampled at {encoding.hertz:,} Hz"
    if encoding.seconds > limit("clip_seconds"):
        yield f"lasts over {limit('clip_seconds')} seconds"


@built_in("large-response")
def large_response(case: Case) -> Iterator[Hit]:
    steps = case.steps()
    if steps and not any(step.turn.payloads for step in steps):
        case.not_checked("the recording does not hold the skill's raw responses")
    for step in steps:
        is_ours = step.turn.faults or step.id in case.transcript.after_other_reply
        for payload in () if is_ours else step.turn.payloads:
            sent = json.dumps(payload.response, ensure_ascii=False, separators=(",", ":"))
            if (size := len(sent.encode(errors="replace"))) > limit("response_bytes"):
                asked = trigger(step)
                message = f"The answer to {asked} is {size:,} bytes, over the documented 24 KB."
                yield Hit("size", message, Evidence(Source.RESPONSE, clip(sent)), step)
                return


@built_in("slow-response")
def slow_response(case: Case) -> Iterator[Hit]:
    steps = case.steps()
    if steps and not case.transport.sees_timing:
        case.not_checked("the skill's own time cannot be told from the service's")
        return
    for step in steps:
        seconds = step.turn.seconds
        if seconds < limit("slow_seconds") or step.turn.faults:
            continue
        if sum(call.invented for call in step.turn.calls) > _FEW_CALLS:
            case.not_checked_at(step, "invented replies may have kept the skill asking for more")
        else:
            message = f"The skill takes {seconds:.1f} seconds to answer {trigger(step)}."
            evidence = Evidence(Source.SPEECH, step.turn.speech)
            severity = None if seconds > limit("answer_seconds") else Severity.NOTE
            yield Hit(trigger(step), message, evidence, step, severity=severity)


@built_in("code-in-response")
def code_in_response(case: Case) -> Iterator[Hit]:
    skill = case.skill
    teaches_code = pattern("about_code").search(f"{skill.name} {skill.summary} {skill.description}")
    for text in case.written():
        if text.step is None or text.step.turn.faults:
            continue
        if text.step.id in case.transcript.after_mishap:
            continue  # back-end-failure-unhandled has it
        shown = text.source in (Source.CARD, Source.SCREEN)
        is_spoken = text.source is Source.SPEECH and skill.platform is not Platform.CHAT
        if text.source is Source.CARD and (match := pattern("markup").search(text.text)):
            fix = "Give the card plain text of its own, not the string that is spoken."
            yield text.hit("markup", "shows SSML tags", text.excerpt(match), fix=fix)
        elif shown and (match := pattern("intent_name").search(text.text)):
            fix = "Give the card a title and text that are written for the user."
            does = "shows the name of an intent"
            yield text.hit("intent-name", does, text.excerpt(match), fix=fix)
        elif not teaches_code and (match := pattern("code").search(text.text)):
            if text.step.id in case.shared(_after_a_fault) or _may_be_ours(case, text.step):
                continue  # the value may be missing because of that
            fix = "Check that the value is set before it goes into the text, and ask for it if not."
            does = f'has "{match[0]}" where a value should be'
            yield text.hit(trigger(text.step), does, text.excerpt(match), fix=fix)
        elif not teaches_code and (match := pattern("raw_error").search(text.text)):
            if text.step.id in case.shared(_after_a_spoiled_turn) or _may_be_ours(case, text.step):
                continue
            fix = "Log what the service answered, and tell the user in plain words."
            yield text.hit("raw", "holds a service's raw answer", text.excerpt(match), fix=fix)
        elif is_spoken and not teaches_code and (match := pattern("markdown").search(text.text)):
            does = "has Markdown, which is read aloud"
            yield text.hit("markdown", does, text.excerpt(match), fix=advice("service_markdown"))


def _after_a_fault(case: Case) -> set[int]:
    return case.transcript.onwards_from(lambda turn: turn.faults)


def _after_a_spoiled_turn(case: Case) -> set[int]:
    return case.transcript.onwards_from(lambda turn: turn.is_spoiled)


def _may_be_ours(case: Case, step: Step) -> bool:
    if step.id not in case.transcript.after_invention or is_due_to_the_value(case, step):
        return False
    case.not_checked_at(step, "a value that was spoken oddly may be from an invented reply")
    return True


@built_in("unsigned-request-accepted")
def unsigned_request_accepted(case: Case) -> Iterator[Hit]:
    if not case.transport.unsigned:
        raise NotApplicable
    for step in case.steps():
        if not step.turn.faults:
            message = "The endpoint answered a request that Amazon did not sign."
            yield Hit("signature", message, Evidence(Source.SPEECH, step.turn.speech), step)
            return
