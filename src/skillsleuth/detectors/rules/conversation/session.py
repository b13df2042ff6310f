"""Rules on prompts: a question needs an open session, and an open session needs a prompt."""

from collections.abc import Iterator

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import (
    awaited,
    ending,
    listens,
    only_shows,
    own_speech,
    speech_of,
)
from skillsleuth.detectors.dialogue.missing_prompt import lacks_prompt
from skillsleuth.detectors.dialogue.probes import ordinary, probes
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.detectors.wording import trigger
from skillsleuth.language.prompts import has_question_mark, invites_reply, is_question
from skillsleuth.language.text import sentences
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose
from skillsleuth.model.turn import Source


@built_in("open-session-without-prompt")
@unless_spoiled
def open_session_without_prompt(case: Case) -> Iterator[Hit]:
    for step in case.shared(ordinary):
        turn = step.turn
        if not (listens(turn) and lacks_prompt(case, step)):
            continue
        does, fix, cause = "asks nothing" if turn.heard else "says nothing", "", turn.heard
        if turn.heard and invites_reply(turn.reprompt, case.skill.language):
            does, cause = "prompts only in its reprompt", ""
            fix = "End the speech itself with the question: a reprompt is heard only after silence."
        sure = Confidence.MEDIUM if turn.heard else Confidence.HIGH
        if turn.heard and not own_speech(case, step):
            does, cause = "only passes on a service's text, which may ask nothing", ""
            fix = "Add a question of the skill's own after the service's text, or end the session."
            # A service that words the welcome or the reprompt too may well word the questions.
            reprompt = case.transcript.own_words(step, turn.reprompt)
            sure = Confidence.LOW if reprompt != turn.reprompt or not turn.intent else sure
        message = f"After {trigger(step)} the skill keeps listening, but {does}."
        yield Hit(trigger(step), message, ending(turn), step, sure, fix=fix, cause=does + cause)


@built_in("prompt-without-open-session")
@unless_spoiled
def prompt_without_open_session(case: Case) -> Iterator[Hit]:
    for step in case.shared(ordinary):
        turn, after = step.turn, trigger(step)
        if not (turn.heard and (turn.session_ended or only_shows(turn))):
            continue
        if prompt := awaited(case, step):
            but = "ends the session"
            if not turn.session_ended:
                but = "leaves shouldEndSession out, so the microphone stays shut"
            message = f"After {after} the skill asks for an answer, but {but}."
            yield Hit(after, message, ending(turn, prompt), step, cause=prompt)
        elif turn.session_ended and has_question_mark(turn.reprompt):
            message = f"After {after} the session ends, so its reprompt is never heard."
            fix = "Remove the reprompt, or ask its question and set shouldEndSession to false."
            evidence = Evidence(Source.REPROMPT, turn.reprompt)
            yield Hit(after, message, evidence, step, Confidence.LOW, fix=fix, cause="reprompt")
        elif has_question_mark(turn.heard):
            case.can_read(turn.heard)  # for its gap


@built_in("missing-reprompt")
@unless_spoiled
def missing_reprompt(case: Case) -> Iterator[Hit]:
    language = case.skill.language
    for step in case.shared(ordinary):
        turn = step.turn
        if not (listens(turn) and turn.payloads) or any(
            p.source is Source.AUDIO for p in turn.parts
        ):
            continue
        said = sentences(turn.speech)
        if not (has_question_mark(turn.speech) or any(is_question(s, language) for s in said)):
            continue
        question, reprompt = f"The question after {trigger(step)}", turn.reprompt
        if not reprompt:
            message = f"{question} has no reprompt for a silent user."
            yield Hit("reprompt", message, ending(turn), step)
        elif not invites_reply(reprompt, language) and case.can_read(reprompt):
            message = f"{question} has a reprompt that does not say what to answer."
            fix = "Make the reprompt a shorter form of the question."
            yield Hit("no-prompt", message, Evidence(Source.REPROMPT, reprompt), step, fix=fix)


@built_in("nonsense-unhandled")
@unless_spoiled
def nonsense_unhandled(case: Case) -> Iterator[Hit]:
    if case.skill.model and not case.skill.model.intent(FALLBACK_INTENT):
        raise NotApplicable  # Alexa answers instead
    for step in probes(case, Purpose.NONSENSE, FALLBACK_INTENT):
        turn = step.turn
        ends = turn.session_ended and turn.intent == FALLBACK_INTENT and not turn.directives
        if ends and not awaited(case, step):
            message = "Words that the skill does not understand end the session."
            yield Hit("fallback", message, speech_of(turn), step)
