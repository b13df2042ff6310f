"""The rule on whether stop and cancel leave the skill, and silence its stream."""

from collections.abc import Iterator

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import awaited, draws_a_screen, speech_of
from skillsleuth.detectors.dialogue.misunderstanding import names_its_intent
from skillsleuth.detectors.dialogue.probes import (
    CANCEL_INTENT,
    STOP_INTENT,
    always_fails,
    features,
    is_turned_away,
    probes,
    welcomes,
)
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import built_in, unless_spoiled
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import gives_up, is_question
from skillsleuth.language.text import words
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.recording import Purpose, Step

_PAUSE_INTENT = "AMAZON.PauseIntent"
_SILENCES = ("AudioPlayer.Stop", "AudioPlayer.ClearQueue")
_PLAYS_AFTER = {
    "AudioPlayer.PlaybackStarted": True,
    "AudioPlayer.PlaybackStopped": False,
    "AudioPlayer.PlaybackFinished": False,
    "AudioPlayer.PlaybackFailed": False,
}


@built_in("stop-broken")
@unless_spoiled
def stop_broken(case: Case) -> Iterator[Hit]:
    yield from _plays_on(case)
    for step in always_fails(case, Purpose.STOP, STOP_INTENT):
        if not step.turn.session_ended:
            message = "Stop never exits: the skill fails, and its error handler goes on listening."
            yield Hit("fails", message, speech_of(step.turn), step, Confidence.MEDIUM)
            return
    for purpose, intent in ((Purpose.STOP, STOP_INTENT), (Purpose.CANCEL, CANCEL_INTENT)):
        for step in probes(case, purpose, intent):
            if not step.turn.session_ended:
                yield _swallowed(step) or _stays_open(case, step, purpose, intent)
            elif step.turn.intent == intent and (instead := _unfitting(case, step)):
                message = f'Saying "{step.turn.said}" ends the session, but gets {instead}.'
                fix = f"Give {intent} a handler that says goodbye, or nothing."
                said = speech_of(step.turn)
                sure = Confidence.LOW if said.text in case.shared(welcomes) else Confidence.MEDIUM
                yield Hit(f"{purpose} answer", message, said, step, sure, fix=fix, cause="answer")


def _swallowed(step: Step) -> Hit | None:
    turn = step.turn
    for slot, value in turn.slots.items():
        if words(value) == words(turn.said):
            return Hit(
                f"{turn.intent}.{slot}",
                f'"{turn.said}" is taken as a value of the slot {slot}, and the skill goes on.',
                speech_of(turn),
                step,
                Confidence.MEDIUM,
                fix='Check the slot\'s value for "stop" and "cancel", and end the session on them.',
                cause="swallowed",
            )
    return None


def _stays_open(case: Case, step: Step, purpose: Purpose, intent: str) -> Hit:
    turn, severity, fix = step.turn, Severity.ERROR, ""
    if purpose is Purpose.CANCEL:
        parent = case.parent(step)
        mid_task = parent is not None and parent.purpose is not Purpose.LAUNCH
        severity = Severity.NOTE if mid_task else Severity.WARNING
    message = f'Saying "{turn.said}" does not end the session.'
    if turn.should_end_session is None and draws_a_screen(turn):
        message += " The answer has a screen but no shouldEndSession, so the screen stays."
        fix = "Set shouldEndSession to true in the answer to stop and to cancel."
    confidence = Confidence.HIGH if turn.intent == intent else Confidence.MEDIUM
    # One handler usually serves both words.
    return Hit(purpose, message, speech_of(turn), step, confidence, severity, fix, cause="open")


def _unfitting(case: Case, step: Step) -> str:
    """What it got in place of a farewell."""
    turn = step.turn
    if cue_in("farewell", turn.heard, case.skill.language) or any(
        name in _SILENCES for name in turn.directives
    ):
        return ""
    if names_its_intent(turn) or gives_up(turn.speech):
        return "the answer to a request that the skill cannot handle"
    # On leaving, an instruction is meant for next time.
    if is_question(awaited(case, step), case.skill.language):
        return "a question that nobody can answer"
    feature = case.shared(features).get(turn.heard)
    return f"the answer to {feature}" if feature and not is_turned_away(turn) else ""


def _plays_on(case: Case) -> Iterator[Hit]:
    """A stream only pauses while the user speaks, and goes on unless the skill stops it."""
    if "AUDIO_PLAYER" not in case.skill.interfaces:
        return
    playing = _playing(case)
    for step in case.steps():
        turn = step.turn
        if turn.intent not in (_PAUSE_INTENT, STOP_INTENT, CANCEL_INTENT) or turn.has_failed:
            continue
        # One that stays open has the other finding.
        if step.id in playing and (turn.session_ended or turn.intent == _PAUSE_INTENT):
            message = f'After "{turn.said}" the skill\'s audio goes on playing.'
            fix = f"Send an AudioPlayer.Stop directive in the answer to {turn.intent}."
            # Inside a session, the user may only mean to leave it.
            is_meant = turn.intent == _PAUSE_INTENT or not (
                case.in_session(step) and step.parent in playing
            )
            sure = Confidence.MEDIUM if is_meant else Confidence.LOW
            subject = f"{turn.intent} audio"
            yield Hit(subject, message, speech_of(turn), step, sure, fix=fix, cause="audio")


def _playing(case: Case) -> set[int]:
    """The steps after which a stream plays."""
    playing: set[int] = set()
    for step in case.recording.steps:
        plays = step.parent in playing
        for payload in step.turn.payloads:
            plays = _PLAYS_AFTER.get(str(payload.request.get("type")), plays)
        if plays and "AudioPlayer.Stop" not in step.turn.directives:
            playing.add(step.id)
    return playing
