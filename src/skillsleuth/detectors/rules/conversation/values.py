"""The rule on what a wrong or missing slot value gets."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.crash_context import has_unlisted_value
from skillsleuth.detectors.dialogue.listening import awaited, speech_of
from skillsleuth.detectors.dialogue.misunderstanding import falls_through
from skillsleuth.detectors.dialogue.probes import farewells, is_taken_for_an_exit, sound
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in, unless_spoiled
from skillsleuth.detectors.wording import clip, trigger
from skillsleuth.language.prompts import gives_up, sounds_puzzled
from skillsleuth.model.finding import Confidence
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Turn

_FREE_FORM = ("AMAZON.SearchQuery", "AMAZON.LITERAL")


@built_in("bad-value-unhandled")
@unless_spoiled
def bad_value_unhandled(case: Case) -> Iterator[Hit]:
    model = case.skill.model
    if model and not any(intent.slots for intent in model.intents):
        raise NotApplicable
    tried = [step for step in case.steps(Purpose.BAD_VALUE) if not is_taken_for_an_exit(step)]
    if case.steps() and not tried:
        case.not_checked("no wrong or missing slot value was tried")
    for step in sound(case, tried):
        turn = step.turn
        if turn.intent in (None, FALLBACK_INTENT) or _is_free_form(case, turn):
            continue
        if other := _mistaken_for(case, step):
            given = clip(" ".join(turn.slots.values()), 40)
            message = (
                f'{turn.intent} answers "{given}", which it does not list, as if it were "{other}".'
            )
            subject = f"{trigger(step)} unrelated"
            yield Hit(subject, message, speech_of(turn), step, Confidence.MEDIUM)
        elif _only_leaves(case, step):
            message = f"Given a wrong or missing value, {turn.intent} ends instead of asking again."
            yield Hit(trigger(step), message, speech_of(turn), step, cause=turn.speech)


def _only_leaves(case: Case, step: Step) -> bool:
    turn = step.turn
    if not turn.session_ended or turn.directives:
        return False
    # prompt-without-open-session has one that asks.
    if awaited(case, step) or _answer(turn) in case.shared(_answers_to_valid_values):
        return False
    if not turn.parts or turn.heard in case.shared(farewells) or falls_through(case, step):
        return True
    return case.can_read(turn.speech) and gives_up(turn.speech)


def _mistaken_for(case: Case, step: Step) -> str:
    """The listed value whose own answer an unlisted one got."""
    turn, parent = step.turn, case.parent(step)
    if len(turn.slots) != 1 or turn.drew_random or not has_unlisted_value(step):
        return ""
    answers = case.shared(_values_by_answer)[turn.intent, parent and parent.turn.heard]
    values = answers.get(turn.heard, set())
    if len(values) != 1 or len(answers) < 2 or sounds_puzzled(turn.heard, case.skill.language):
        return ""
    (value,) = values
    # It must speak of that value alone. "Frog or newt?" asks again, and "It was frog" marks.
    spoken = {each for known in answers.values() for each in known if each in turn.heard.lower()}
    is_specific = all(any(v in heard.lower() for v in known) for heard, known in answers.items())
    is_near = any(value in given.lower() or given.lower() in value for given in turn.slots.values())
    is_common = all(value in heard.lower() for heard in answers)
    return value if spoken == values and is_specific and not (is_near or is_common) else ""


def _values_by_answer(case: Case) -> dict[object, dict[str, set[str]]]:
    """For each intent and the question before it."""
    found: dict[object, dict[str, set[str]]] = defaultdict(dict)
    for step in case.shared(_with_valid_values):
        turn, parent = step.turn, case.parent(step)
        if len(turn.slots) == 1:
            answers = found[turn.intent, parent and parent.turn.heard]
            answers.setdefault(turn.heard, set()).update(v.lower() for v in turn.slots.values())
    return found


def _is_free_form(case: Case, turn: Turn) -> bool:
    """No words are wrong for such a slot."""
    intent = case.skill.model.intent(turn.intent or "") if case.skill.model else None
    slots = [slot for slot in intent.slots if slot.name in turn.slots] if intent else []
    return bool(slots) and all(slot.type in _FREE_FORM for slot in slots)


def _with_valid_values(case: Case) -> list[Step]:
    steps = [s for s in sound(case, case.steps()) if s.turn.slots]
    most: Counter[str | None] = Counter()
    for turn in (step.turn for step in steps):
        most[turn.intent] = max(most[turn.intent], len(turn.slots))
    return [
        step
        for step in steps
        if not step.purpose.is_contrived
        and len(step.turn.slots) == most[step.turn.intent]
        and not has_unlisted_value(step)
    ]


def _answers_to_valid_values(case: Case) -> set[tuple[str | None, str]]:
    """One of these is no answer to what was wrong with a value."""
    turns = (step.turn for step in case.shared(_with_valid_values))
    return {_answer(turn) for turn in turns if turn.session_ended}


def _answer(turn: Turn) -> tuple[str | None, str]:
    speech = turn.speech.lower()
    for value in filter(None, turn.slots.values()):
        speech = speech.replace(value.lower(), "")
    return turn.intent, speech
