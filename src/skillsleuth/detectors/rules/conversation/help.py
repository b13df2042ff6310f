"""The rule on what a user hears on asking for help."""

from collections.abc import Iterator

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import (
    ending,
    explains,
    hands_over,
    only_shows,
    own_speech,
    speech_of,
    tells_what_to_say,
)
from skillsleuth.detectors.dialogue.missing_prompt import lacks_prompt
from skillsleuth.detectors.dialogue.misunderstanding import as_to_nonsense, names_its_intent
from skillsleuth.detectors.dialogue.probes import (
    HELP_INTENT,
    always_fails,
    features,
    probes,
    welcomes,
)
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.replies.lost_place import lost_places
from skillsleuth.detectors.rule import built_in, unless_spoiled
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import (
    gives_up,
    has_question_mark,
    sounds_puzzled,
)
from skillsleuth.language.text import sentences, spoken_length, words
from skillsleuth.model.finding import Confidence
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Source, Turn

_SHORTEST_HELP = 12  # characters


@built_in("help-broken")
@unless_spoiled
def help_broken(case: Case) -> Iterator[Hit]:
    for step in always_fails(case, Purpose.HELP, HELP_INTENT):
        turn = step.turn
        if turn.session_ended or not turn.speech or gives_up(turn.speech):
            message = "Help is never given: the skill fails every time it is asked."
            yield Hit("fails", message, speech_of(turn), step, Confidence.MEDIUM)
            return
    for step in probes(case, Purpose.HELP, HELP_INTENT):
        if hit := _fault(case, step):
            yield hit
    yield from (hit for detour, hit in case.shared(lost_places) if detour == HELP_INTENT)


def _fault(case: Case, step: Step) -> Hit | None:
    turn, said = step.turn, speech_of(step.turn)
    # Which intent hears the word is the local resolver's guess, unless it is the built-in.
    confidence = Confidence.HIGH if turn.intent == HELP_INTENT else Confidence.MEDIUM
    if turn.session_ended and (_hangs_up(turn) or not hands_over(turn)):
        return Hit("ends", "Asking for help ends the session.", said, step, confidence)
    if hands_over(turn) and not turn.speech:
        return None
    if not turn.parts:
        return Hit("silent", "Asking for help gets no answer.", said, step, confidence)
    if gives_up(turn.speech):
        message = "Asking for help gets an apology instead of help."
        return Hit("apology", message, said, step, Confidence.MEDIUM)
    if hands_over(turn) or (turn.eliciting and turn.intent == HELP_INTENT):
        return None
    if instead := _instead_of_help(case, step):
        fix = (
            "Give AMAZON.HelpIntent a handler of its own, ahead of any that takes every request. "
            "Let it say what the user can do, and end with a question."
        )
        # Amazon asks for more than the welcome, but that at least says where to begin.
        if turn.heard not in case.shared(welcomes):
            return Hit("unhandled", instead, said, step, Confidence.MEDIUM, fix=fix)
        if not lacks_prompt(case, step):
            message = "Asking for help gets only the welcome."
            return Hit("unhandled", message, said, step, Confidence.LOW, fix=fix)
    if only_shows(turn):
        message = "The help has a screen but no shouldEndSession, so the microphone stays shut."
        return Hit("ends", message, said, step, Confidence.MEDIUM)
    if _says_next_to_nothing(turn):
        return Hit("no-prompt", "The help says next to nothing.", said, step, Confidence.MEDIUM)
    if (own_speech(case, step) or not turn.heard) and lacks_prompt(case, step):
        message = "The help keeps listening, but does not end with a question or prompt."
        return Hit("no-prompt", message, ending(turn), step, Confidence.MEDIUM)
    return None


def _hangs_up(turn: Turn) -> bool:
    """No stream or screen makes up for that, but a purchase or a task comes back to the skill."""
    comes_back = any(name.startswith(("Connections.", "Dialog.")) for name in turn.directives)
    return turn.should_end_session is True and not comes_back


def _instead_of_help(case: Case, step: Step) -> str:
    """What it got from a handler for something else, if behaviour shows that."""
    turn, language = step.turn, case.skill.language
    if names_its_intent(turn):
        return "Help has no handler: the skill only says the intent's name."
    if not own_speech(case, step):
        return ""
    guides = tells_what_to_say(case, turn)
    if not guides and any(words(value) == words(turn.said) for value in turn.slots.values()):
        return f'"{turn.said}" is taken as a slot value of {turn.intent}, and gets no help.'
    is_marked = cue_in("marks_wrong", "".join(sentences(turn.heard)[:1]), language)
    if is_marked and turn.heard in case.shared(_verdicts):
        return "Asking for help is marked as a wrong answer."
    feature = None if guides else case.shared(features).get(turn.heard)
    if feature and turn.drew_random:
        return f"Asking for help gets the answer to {feature}."
    if not as_to_nonsense(case, step):
        return ""
    # Many skills rightly answer nonsense with their help.
    is_help = guides or (explains(case, turn) and not feature)
    if is_help and not (is_marked or sounds_puzzled(turn.heard, language)):
        return ""
    return "Asking for help gets the same answer as words that mean nothing."


def _verdicts(case: Case) -> set[str]:
    return {step.turn.heard for step in case.steps(Purpose.ANSWER) if step.turn.slots}


def _says_next_to_nothing(turn: Turn) -> bool:
    """In any language."""
    parts = [part for part in turn.parts if part.source is not Source.REPROMPT]
    said = " ".join(part.text for part in parts)
    is_short = 0 < spoken_length(said) < _SHORTEST_HELP and not any(part.url for part in parts)
    return is_short and not has_question_mark(said)
