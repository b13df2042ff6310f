"""Whether a turn listens, and whether it asks for an answer. The rules on sessions share this."""

import re
from collections.abc import Iterator

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.transcript import STRUCK_OUT
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.prompts import (
    asks,
    gives_up,
    instructs,
    is_for_later,
    is_question,
)
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.finding import Evidence
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Source, Turn

_SCREENS = ("Alexa.Presentation.APL.RenderDocument", "Display.RenderTemplate")
_MOST_AFTER_A_QUESTION = 2  # sentences
_SHORTEST_EXPLANATION = 40  # bytes of UTF-8, which say about as much in any script
_MOST_PHRASES = 5000
_UNSPACED = re.compile(f"[{UNSPACED}]")


def listens(turn: Turn) -> bool:
    return turn.should_end_session is False and not turn.session_ended


def draws_a_screen(turn: Turn) -> bool:
    return any(name in _SCREENS for name in turn.directives)


def only_shows(turn: Turn) -> bool:
    """With a screen and no flag, the session goes on but the microphone stays shut."""
    return turn.should_end_session is None and not turn.session_ended and draws_a_screen(turn)


def hands_over(turn: Turn) -> bool:
    """Whether Alexa, a device or a recording has the last word."""
    alexa_speaks = any(part.source is Source.PLATFORM for part in turn.parts)
    return alexa_speaks or any(map(pattern("hands_over").match, turn.directives))


def own_speech(case: Case, step: Step) -> str:
    """Empty if all that was heard is invented text."""
    heard = case.transcript.own_words(step, step.turn.heard)
    return heard if heard == step.turn.heard or heard.strip(f"{STRUCK_OUT} .,:") else ""


def awaited(case: Case, step: Step) -> str:
    """The sentence that asks for an answer now, if there is one.

    Strict, because it accuses the skill of hanging up, and jokes end in questions too.
    """
    language, said = case.skill.language, sentences(own_speech(case, step))
    for place in range(len(said))[: -_MOST_AFTER_A_QUESTION - 2 : -1]:
        sentence, after = said[place], said[place + 1 :]
        if any(is_for_later(each, language) for each in after):
            break
        if asks(sentence, language):
            only_guides = all(_guides(case, each) for each in after)
            is_offer = cue_in("offers", sentence, language)
            if is_offer or (only_guides and _waits(case, step, said[: place + 1])):
                return sentence
    return said[-1] if said and _demands(case, step.turn, said[-1]) else ""


def _guides(case: Case, sentence: str) -> bool:
    """Whether it says how to answer, as a punch line does not."""
    language = case.skill.language
    is_order = cue_in("instructs", sentence, language) or cue_in("demands", sentence, language)
    return bool(is_order) or (len(named_in(case, sentence)) > 1 and not asks(sentence, language))


def _waits(case: Case, step: Step, said: tuple[str, ...]) -> bool:
    """Whether something shows that the last of these sentences, a question, is a real one."""
    turn, language, (*before, question) = step.turn, case.skill.language, said
    if turn.reprompt or cue_in("awaits_answer", question, language):
        return True
    if question in case.shared(_prompts) or (before and gives_up(before[0])):
        return True
    if len(named_in(case, question)) > 1 and instructs(question, language):
        return True  # it offers a choice of things that the model lists
    model = case.skill.model
    if model is None:
        return False
    if intent := model.intent(turn.intent or ""):
        return not before and bool(intent.slots) and not turn.slots and not turn.drew_random
    takes_answers = any(each.slots or each.name == "AMAZON.YesIntent" for each in model.intents)
    only_greets = before and all(cue_in("greeting", each, language) for each in before)
    return bool(takes_answers and only_greets and not turn.drew_random)


def _demands(case: Case, turn: Turn, sentence: str) -> bool:
    language = case.skill.language
    # A player takes "resume" and the like with no session.
    if is_for_later(sentence, language) or "AUDIO_PLAYER" in case.skill.interfaces:
        return False
    if (name := spoken_form(case.skill.invocation_name)) and name in spoken_form(sentence):
        return False
    if cue_in("demands", sentence, language):
        return True
    if not cue_in("instructs", sentence, language):
        return False
    return bool(turn.reprompt or sentence in case.shared(_prompts) or named_in(case, sentence))


def _prompts(case: Case) -> set[str]:
    """The sentences after which this skill listens."""
    turns = (step.turn for step in case.steps() if listens(step.turn))
    texts = {text for turn in turns for text in (turn.heard, turn.reprompt)}
    return {last for text in texts for last in sentences(text)[-1:]}


def named_in(case: Case, text: str) -> set[str]:
    """The things in it that a user could say to this skill."""
    spoken, phrases = f" {spoken_form(text)} ", case.shared(_phrases)
    found = {phrase for phrase in phrases if phrase in spoken}
    return {each for each in found if not any(each != other and each in other for other in found)}


def _phrases(case: Case) -> list[str]:
    """Each between spaces, in a language that has them."""
    forms = dict.fromkeys(spoken_form(text) for text in _sayable(case))
    kept = [form for form in forms if len(form) > 1][:_MOST_PHRASES]
    return [form if _UNSPACED.search(form) else f" {form} " for form in kept]


def _sayable(case: Case) -> Iterator[str]:
    model = case.skill.model
    for intent in model.intents if model else ():
        if intent.name in ("AMAZON.YesIntent", "AMAZON.HelpIntent"):
            yield from intent_wordings(intent.name, case.skill.locale)[:1]
        for sample in intent.samples:
            carrier = max(SLOT_REFERENCE.sub("|", sample).split("|"), key=len)
            if carrier == sample or len(carrier.split()) > 1:
                yield carrier
    for kind in model.types if model else ():
        yield from (value.value for value in kind.values)


def tells_what_to_say(case: Case, turn: Turn) -> bool:
    return any(instructs(each, case.skill.language) for each in _statements(case, turn))


def explains(case: Case, turn: Turn) -> bool:
    """Whether it could be help: it says what the skill is, or names something to ask it for."""
    told = _statements(case, turn)
    is_long = len(" ".join(told).encode(errors="replace")) >= _SHORTEST_EXPLANATION
    introduces = any(cue_in("introduces", each, case.skill.language) for each in told)
    return is_long or introduces or bool(named_in(case, turn.heard))


def _statements(case: Case, turn: Turn) -> list[str]:
    return [each for each in sentences(turn.heard) if not is_question(each, case.skill.language)]


def ending(turn: Turn, sentence: str = "") -> Evidence:
    """The speech, with this sentence marked, or else its last."""
    said = sentences(turn.heard)
    if not said:
        return Evidence(Source.RESPONSE, "(no speech)")
    text = " ".join(said)
    marked = sentence if sentence and sentence in text else said[-1]
    start = text.rindex(marked)
    return Evidence(
        Source.SPEECH if turn.speech else Source.AUDIO, text, (start, start + len(marked))
    )


def speech_of(turn: Turn) -> Evidence:
    return Evidence(Source.SPEECH, turn.heard) if turn.heard else ending(turn)
