"""Whether a turn leaves its user with nothing to answer."""

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import named_in, own_speech
from skillsleuth.language.invitation import pattern
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import (
    COMMA,
    invites_reply,
    is_for_later,
    is_question,
    takes_leave,
)
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Source, Turn


def lacks_prompt(case: Case, step: Step) -> bool:
    turn, heard = step.turn, own_speech(case, step)
    if invites_reply(_meant_for_now(case, turn, heard), case.skill.language):
        return False
    if _offers_a_choice(case, heard):
        return False
    if any(part.unread and part.source is Source.AUDIO for part in turn.parts):
        case.not_checked("a prompt may be in audio that was not transcribed")
        return False
    return not heard or case.can_read(heard)


def _meant_for_now(case: Case, turn: Turn, heard: str) -> str:
    """Without a question that the skill answers itself, or what a farewell says of next time."""
    language, said = case.skill.language, sentences(heard)
    leaves = bool(said) and takes_leave(said[-1], language)

    def is_idle(place: int, sentence: str) -> bool:
        if is_question(sentence, language):
            return _is_a_set_up(case, turn, sentence, " ".join(said[place + 1 :]))
        return leaves and is_for_later(sentence, language)

    kept = [sentence for place, sentence in enumerate(said) if not is_idle(place, sentence)]
    return heard if len(kept) == len(said) else " ".join(kept)


def _is_a_set_up(case: Case, turn: Turn, question: str, after: str) -> bool:
    """Whether a punch line follows. A quiz goes on to its options, or has a slot for the answer."""
    language, model = case.skill.language, case.skill.model
    is_real = any(cue_in(name, question, language) for name in ("awaits_answer", "offers"))
    if is_real or not (after and model) or named_in(case, f"{question} {after}"):
        return False
    has_slots = any(intent.slots for intent in model.intents)
    if cue_in("rhetorical", question, language) and turn.reprompt in ("", turn.speech):
        return not (has_slots and cue_in("asks_openly", question, language))
    own = [intent for intent in model.intents if not intent.is_built_in]
    has_no_answer = not has_slots and (turn.drew_random or len(own) <= 1)
    return has_no_answer and bool(cue_in("asks_openly", question, language))


def _offers_a_choice(case: Case, heard: str) -> bool:
    """Whether it ends as a quiz may, with the answers first: "Oak or elm, it bears acorns"."""
    *items, _ = COMMA.split("".join(sentences(heard)[-1:]))
    pair = pattern("or", case.skill.locale, r"\b{}\b").split("".join(items[:1]))

    def is_sayable(item: str) -> bool:
        return f" {spoken_form(item)} " in named_in(case, item)

    if len(pair) == 2:  # the model may list only the right one
        return is_sayable(pair[0]) or (len(pair[0].split()) == 1 and is_sayable(pair[1]))
    return len(items) > 1 and all(map(is_sayable, items[:2]))
