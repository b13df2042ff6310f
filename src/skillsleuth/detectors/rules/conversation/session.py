"""Rules on when a session stays open, and on help, stop, cancel, silence and nonsense."""

from collections import Counter
from collections.abc import Iterator

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import has_unlisted_value
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.detectors.transcript import STRUCK_OUT
from skillsleuth.detectors.wording import trigger
from skillsleuth.language.prompts import awaits_answer, gives_up, has_question_mark, invites_reply
from skillsleuth.language.text import sentences, words
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Source, Turn

HELP_INTENT = "AMAZON.HelpIntent"
STOP_INTENT = "AMAZON.StopIntent"
CANCEL_INTENT = "AMAZON.CancelIntent"
_SHORTEST_HELP = 12  # characters
_FREE_FORM = ("AMAZON.SearchQuery", "AMAZON.LITERAL")
_OWN_RULE = (Purpose.HELP, Purpose.STOP, Purpose.CANCEL, Purpose.SILENCE)


def _sound(case: Case, steps: list[Step]) -> list[Step]:
    """Turns that did not fail: the others are reported already, or are not the skill's doing."""
    if steps and not any(s.turn.payloads or s.turn.should_end_session is not None for s in steps):
        case.not_checked("the recording does not show whether the skill kept its session open")
        return []
    return [step for step in steps if not step.turn.has_failed]


def _tries(case: Case, purpose: Purpose, intent: str) -> list[Step]:
    """The turns in which a probe was said inside a session, or reached its intent."""
    return [
        step
        for step in case.steps()
        if step.turn.intent == intent or (step.purpose is purpose and case.in_session(step))
    ]


def _always_fails(case: Case, purpose: Purpose, intent: str) -> list[Step]:
    """The tries of a probe, if the skill's own fault ends each of them while other turns work."""
    tried = _tries(case, purpose, intent)
    fails = all(step.turn.has_failed and not step.turn.is_spoiled for step in tried)
    return tried if fails and not all(step.turn.has_failed for step in case.steps()) else []


def _probes(case: Case, purpose: Purpose, intent: str) -> list[Step]:
    """The tries of a probe that got an answer."""
    steps, tried = case.steps(), _tries(case, purpose, intent)
    if steps and not tried:
        # Even a skill that never listens can be asked for help, in one shot.
        if purpose is not Purpose.HELP and all(step.turn.session_ended for step in steps):
            raise NotApplicable
        case.not_checked(f"{purpose} was never tried, or never reached the skill")
    elif steps and all(step.turn.has_failed for step in tried):
        case.not_checked(f"every try of {purpose} ended in a fault")
    return _sound(case, tried)


def _ordinary(case: Case) -> list[Step]:
    """Turns in which the skill alone decides, by its words and its flag, what happens next."""
    return [
        step
        for step in _sound(case, case.steps())
        if step.purpose not in _OWN_RULE
        and (step.purpose is not Purpose.GESTURE or step.turn.heard)
        and step.turn.intent not in (HELP_INTENT, STOP_INTENT, CANCEL_INTENT)
        and not (step.turn.eliciting or _hands_over(step.turn))
    ]


def _listens(turn: Turn) -> bool:
    return turn.should_end_session is False and not turn.session_ended


def _hands_over(turn: Turn) -> bool:
    alexa_speaks = any(part.source is Source.PLATFORM for part in turn.parts)
    return alexa_speaks or any(map(pattern("hands_over").match, turn.directives))


def _own_speech(case: Case, step: Step) -> str:
    """Empty if all that was heard is invented text."""
    heard = case.transcript.own_words(step, step.turn.heard)
    return heard if heard == step.turn.heard or heard.strip(f"{STRUCK_OUT} .,:") else ""


def _lacks_prompt(case: Case, step: Step) -> bool:
    turn, heard = step.turn, _own_speech(case, step)
    if has_question_mark(heard) or (invites_reply(heard) and case.reads_locale):
        return False
    if any(part.unread and part.source is Source.AUDIO for part in turn.parts):
        case.not_checked("a prompt may be in audio that was not transcribed")
        return False
    return not heard or case.can_read(heard)


def _ending(turn: Turn) -> Evidence:
    """The speech, with its last sentence marked."""
    spoken = sentences(turn.heard)
    if not spoken:
        return Evidence(Source.RESPONSE, "(no speech)")
    text = " ".join(spoken)
    source = Source.SPEECH if turn.speech else Source.AUDIO
    return Evidence(source, text, (len(text) - len(spoken[-1]), len(text)))


def _speech(turn: Turn) -> Evidence:
    return Evidence(Source.SPEECH, turn.heard) if turn.heard else _ending(turn)


@built_in("open-session-without-prompt")
@unless_spoiled
def open_session_without_prompt(case: Case) -> Iterator[Hit]:
    for step in case.shared(_ordinary):
        turn = step.turn
        if not (_listens(turn) and _lacks_prompt(case, step)):
            continue
        does, fix, cause = "asks nothing" if turn.heard else "says nothing", "", turn.heard
        if turn.heard and invites_reply(turn.reprompt):
            does, cause = "prompts only in its reprompt", ""
            fix = "End the speech itself with the question: a reprompt is heard only after silence."
        sure = Confidence.MEDIUM if turn.heard else Confidence.HIGH
        if turn.heard and not _own_speech(case, step):
            does, cause = "only passes on a service's text, which may ask nothing", ""
            fix = "Add a question of the skill's own after the service's text, or end the session."
            # A service that words the welcome or the reprompt too may well word the questions.
            reprompt = case.transcript.own_words(step, turn.reprompt)
            sure = Confidence.LOW if reprompt != turn.reprompt or not turn.intent else sure
        message = f"After {trigger(step)} the skill keeps listening, but {does}."
        yield Hit(trigger(step), message, _ending(turn), step, sure, fix=fix, cause=does + cause)


@built_in("prompt-without-open-session")
@unless_spoiled
def prompt_without_open_session(case: Case) -> Iterator[Hit]:
    for step in case.shared(_ordinary):
        turn = step.turn
        if not turn.session_ended or not turn.heard:
            continue
        if awaits_answer(turn.heard, bool(turn.reprompt)):
            message = f"After {trigger(step)} the skill asks for an answer, but ends the session."
            yield Hit(trigger(step), message, _ending(turn), step, cause=sentences(turn.heard)[-1])
        elif has_question_mark(turn.heard):
            case.can_read(turn.heard)


@built_in("help-broken")
@unless_spoiled
def help_broken(case: Case) -> Iterator[Hit]:
    for step in _always_fails(case, Purpose.HELP, HELP_INTENT):
        turn = step.turn
        if turn.session_ended or not turn.speech or gives_up(turn.speech):
            message = "Help is never given: the skill fails every time it is asked."
            yield Hit("fails", message, _speech(turn), step, Confidence.MEDIUM)
            return
    for step in _probes(case, Purpose.HELP, HELP_INTENT):
        turn = step.turn
        # Which intent hears the word is the local resolver's guess, unless it is the built-in.
        confidence = Confidence.HIGH if turn.intent == HELP_INTENT else Confidence.MEDIUM
        if _hands_over(turn) or (turn.eliciting and turn.intent == HELP_INTENT):
            continue
        if turn.session_ended:
            yield Hit("ends", "Asking for help ends the session.", _speech(turn), step, confidence)
        elif not turn.parts:
            yield Hit("silent", "Asking for help gets no answer.", _speech(turn), step, confidence)
        elif gives_up(turn.speech):
            message = "Asking for help gets an apology instead of help."
            yield Hit("apology", message, _speech(turn), step, Confidence.MEDIUM)
        elif _says_next_to_nothing(turn):
            message = "The help says next to nothing."
            yield Hit("no-prompt", message, _speech(turn), step, Confidence.MEDIUM)
        elif (_own_speech(case, step) or not turn.heard) and _lacks_prompt(case, step):
            message = "The help keeps listening, but does not end with a question or prompt."
            yield Hit("no-prompt", message, _ending(turn), step, Confidence.MEDIUM)


def _says_next_to_nothing(turn: Turn) -> bool:
    """In any language."""
    parts = [part for part in turn.parts if part.source is not Source.REPROMPT]
    said = " ".join(part.text for part in parts)
    is_short = 0 < len(said) < _SHORTEST_HELP and not any(part.url for part in parts)
    return is_short and not has_question_mark(said)


@built_in("stop-broken")
@unless_spoiled
def stop_broken(case: Case) -> Iterator[Hit]:
    for step in _always_fails(case, Purpose.STOP, STOP_INTENT):
        if not step.turn.session_ended:
            message = "Stop never exits: the skill fails, and its error handler goes on listening."
            yield Hit("fails", message, _speech(step.turn), step, Confidence.MEDIUM)
            return
    for purpose, intent in ((Purpose.STOP, STOP_INTENT), (Purpose.CANCEL, CANCEL_INTENT)):
        for step in _probes(case, purpose, intent):
            if not step.turn.session_ended:
                yield _swallowed(step) or _stays_open(case, step, purpose, intent)


def _swallowed(step: Step) -> Hit | None:
    turn = step.turn
    for slot, value in turn.slots.items():
        if words(value) == words(turn.said):
            return Hit(
                f"{turn.intent}.{slot}",
                f'"{turn.said}" is taken as a value of the slot {slot}, and the skill goes on.',
                _speech(turn),
                step,
                Confidence.MEDIUM,
                fix='Check the slot\'s value for "stop" and "cancel", and end the session on them.',
                cause="swallowed",
            )
    return None


def _stays_open(case: Case, step: Step, purpose: Purpose, intent: str) -> Hit:
    severity = Severity.ERROR
    if purpose is Purpose.CANCEL:
        parent = case.parent(step)
        mid_task = parent is not None and parent.purpose is not Purpose.LAUNCH
        severity = Severity.NOTE if mid_task else Severity.WARNING
    message = f'Saying "{step.turn.said}" does not end the session.'
    confidence = Confidence.HIGH if step.turn.intent == intent else Confidence.MEDIUM
    # One handler usually serves both words.
    return Hit(purpose, message, _speech(step.turn), step, confidence, severity, cause="open")


@built_in("bad-value-unhandled")
@unless_spoiled
def bad_value_unhandled(case: Case) -> Iterator[Hit]:
    model = case.skill.model
    if model and not any(intent.slots for intent in model.intents):
        raise NotApplicable
    if case.steps() and not case.steps(Purpose.BAD_VALUE):
        case.not_checked("no wrong or missing slot value was tried")
    for step in _sound(case, case.steps(Purpose.BAD_VALUE)):
        turn = step.turn
        if not turn.session_ended or turn.intent in (None, FALLBACK_INTENT) or turn.directives:
            continue
        if awaits_answer(turn.heard, bool(turn.reprompt)):
            continue  # prompt-without-open-session has it
        if _is_free_form(case, turn) or _answer(turn) in case.shared(_answers_to_valid_values):
            continue
        if not turn.parts or (case.can_read(turn.speech) and gives_up(turn.speech)):
            message = f"Given a wrong or missing value, {turn.intent} ends instead of asking again."
            yield Hit(trigger(step), message, _speech(turn), step, cause=turn.speech)


def _is_free_form(case: Case, turn: Turn) -> bool:
    """No words are wrong for such a slot."""
    intent = case.skill.model.intent(turn.intent or "") if case.skill.model else None
    slots = [slot for slot in intent.slots if slot.name in turn.slots] if intent else []
    return bool(slots) and all(slot.type in _FREE_FORM for slot in slots)


def _answers_to_valid_values(case: Case) -> set[tuple[str | None, str]]:
    """One of these is no answer to what was wrong with a value."""
    steps = [s for s in _sound(case, case.steps()) if s.turn.slots]
    most: Counter[str | None] = Counter()
    for turn in (step.turn for step in steps):
        most[turn.intent] = max(most[turn.intent], len(turn.slots))
    return {
        _answer(step.turn)
        for step in steps
        if step.purpose not in (Purpose.BAD_VALUE, Purpose.NONSENSE)
        and step.turn.session_ended
        and len(step.turn.slots) == most[step.turn.intent]
        and not has_unlisted_value(step)
    }


def _answer(turn: Turn) -> tuple[str | None, str]:
    speech = turn.speech.lower()
    for value in filter(None, turn.slots.values()):
        speech = speech.replace(value.lower(), "")
    return turn.intent, speech


@built_in("missing-reprompt")
@unless_spoiled
def missing_reprompt(case: Case) -> Iterator[Hit]:
    for step in case.shared(_ordinary):
        turn = step.turn
        has_reprompt = any(part.source in (Source.REPROMPT, Source.AUDIO) for part in turn.parts)
        if _listens(turn) and turn.payloads and not has_reprompt and has_question_mark(turn.speech):
            message = f"The question after {trigger(step)} has no reprompt for a silent user."
            yield Hit("reprompt", message, _ending(turn), step)


@built_in("nonsense-unhandled")
@unless_spoiled
def nonsense_unhandled(case: Case) -> Iterator[Hit]:
    if case.skill.model and not case.skill.model.intent(FALLBACK_INTENT):
        raise NotApplicable  # Alexa answers instead
    for step in _probes(case, Purpose.NONSENSE, FALLBACK_INTENT):
        turn = step.turn
        ends = turn.session_ended and turn.intent == FALLBACK_INTENT and not turn.directives
        if ends and not awaits_answer(turn.heard, bool(turn.reprompt)):
            message = "Words that the skill does not understand end the session."
            yield Hit("fallback", message, _speech(turn), step)
