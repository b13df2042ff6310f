"""The rule on what the listing's example phrases get for an answer."""

from collections.abc import Iterator

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.misunderstanding import falls_through
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.phrases import (
    ExamplePhrase,
    match_sample,
)
from skillsleuth.detectors.rule import built_in, unless_spoiled
from skillsleuth.detectors.rules.listing.examples import listed_phrases
from skillsleuth.detectors.wording import clip
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import gives_up
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.skill import CONVERSATIONS
from skillsleuth.model.turn import Source


@built_in("example-phrase-broken")
@unless_spoiled
def example_phrase_broken(case: Case) -> Iterator[Hit]:
    phrases = {phrase.text: phrase for phrase in listed_phrases(case) if phrase.has_name}
    steps = case.steps(Purpose.EXAMPLE)
    tried = set(map(spoken_form, {step.turn.said for step in case.recording.steps}))
    untried = [p for p in phrases.values() if not p.launches and spoken_form(p.text) not in tried]
    if case.steps() and any("{" not in phrase.text for phrase in untried):
        case.not_checked("not every example phrase was tried")
    for step in steps:
        turn = step.turn
        phrase = phrases.get(turn.said)
        if phrase is None or "{" in phrase.text or case.in_session(step):
            continue
        if turn.has_failed:
            if any(fault.excuse for fault in turn.faults):
                case.not_checked("an example phrase failed for a reason that is not the skill's")
        elif problem := _irrelevance(case, step, phrase):
            message = f'The example phrase "{clip(phrase.text)}" {problem}.'
            evidence = Evidence(Source.SPEECH, turn.speech)
            yield Hit(spoken_form(phrase.text), message, evidence, step, Confidence.MEDIUM)


def _irrelevance(case: Case, step: Step, phrase: ExamplePhrase) -> str:
    turn, model = step.turn, case.skill.model
    if phrase.requests and model and match_sample(phrase.requests, model) is None:
        case.has_whole_model()  # for its gap
        return ""  # example-phrase-unmatched has it
    if CONVERSATIONS in case.skill.interfaces and phrase.requests:
        case.not_checked("Alexa Conversations may answer an example phrase in its own way")
        return ""
    if turn.intent == FALLBACK_INTENT:
        return ""  # local matching missed a sample, which is not the skill's fault
    if not (turn.heard or turn.directives or any(p.source is Source.AUDIO for p in turn.parts)):
        return "gets no answer" if phrase.requests else ""  # launch-broken has a silent launch
    if case.can_read(turn.speech) and gives_up(turn.speech):
        return "gets an apology instead of an answer"
    if phrase.requests and falls_through(case, step):
        return "gets the answer for a request that the skill does not understand"
    if phrase.requests and _is_welcome(case, step):
        to_begin = cue_in("asks_to_begin", " ".join(phrase.requests[0]), case.skill.language)
        return "" if to_begin else "gets the general welcome instead of an answer"
    return ""


def _is_welcome(case: Case, step: Step) -> bool:
    """A skill that does its job at once may rightly answer a launch and a request alike."""
    turn = step.turn
    launches = {launch.turn.speech for launch in case.steps(Purpose.LAUNCH)}
    if turn.session_ended or turn.eliciting or turn.speech not in launches:
        return False
    if turn.slots and not turn.drew_random:
        values = (value.lower() for value in turn.slots.values())
        if not any(value in turn.speech.lower() for value in values):
            return True  # what was asked for made no difference
    return any(cue_in("greeting", each, case.skill.language) for each in sentences(turn.speech)[:2])
