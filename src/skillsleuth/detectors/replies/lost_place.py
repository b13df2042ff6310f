"""Help, nonsense or "repeat" that puts the question again, but forgets that it was asked."""

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import speech_of
from skillsleuth.detectors.dialogue.misunderstanding import not_understood
from skillsleuth.detectors.dialogue.probes import HELP_INTENT
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.wording import clip, series
from skillsleuth.language.prompts import puts_again
from skillsleuth.language.text import sentences
from skillsleuth.model.finding import Confidence
from skillsleuth.model.interaction import FALLBACK_INTENT
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Turn

_DETOURS = {HELP_INTENT: "help", FALLBACK_INTENT: "nonsense", "AMAZON.RepeatIntent": '"repeat"'}


def lost_places(case: Case) -> list[tuple[str, Hit]]:
    """Each with the intent of its detour. The control is the same answer without the detour."""
    steps = [step for step in case.steps() if not (step.turn.has_failed or step.turn.is_spoiled)]
    answers = {(s.parent, s.turn.said): s for s in steps if s.purpose is Purpose.ANSWER}
    launches = {step.id: step.turn for step in steps if step.purpose is Purpose.LAUNCH}
    # What a user gets who has not begun.
    unbegun = {(s.turn.intent, s.turn.heard) for s in steps if s.parent in (None, *launches)}
    found = []
    for step in steps:
        detour = case.parent(step)
        if not (detour and detour.turn.intent in _DETOURS and case.in_session(step)):
            continue
        asker, control = case.parent(detour), answers.get((detour.parent, step.turn.said))
        if not (asker and control and case.in_session(detour)) or step.turn.intent in _DETOURS:
            continue
        turn, usual = step.turn, control.turn
        if turn.intent != usual.intent or turn.heard == usual.heard or detour.turn.has_failed:
            continue
        # To end as the welcome does may be to go back to the menu.
        is_menu = any(puts_again(each.heard, detour.turn.heard) for each in launches.values())
        if not puts_again(asker.turn.heard, detour.turn.heard) or not_understood(case, control):
            continue
        if is_menu and not puts_again(asker.turn.heard, detour.turn.heard, count=2):
            continue
        dropped = sorted((_kept(asker.turn) & _kept(usual)) - _kept(detour.turn))
        is_astray = dropped and sentences(turn.heard)[-1:] != sentences(usual.heard)[-1:]
        is_reset = asker.id not in launches and (turn.intent, turn.heard) in unbegun
        is_moved = asker.turn.attributes != detour.turn.attributes and (is_astray or is_reset)
        may_vary = turn.drew_random or turn.back_end_calls
        if (is_moved and not may_vary) or not_understood(case, step):
            found.append((detour.turn.intent, _hit(detour.turn.intent, step, usual, dropped)))
    return found


def _kept(turn: Turn) -> set[str]:
    return {name for name, value in turn.attributes.items() if value is not None}


def _hit(intent: str, step: Step, usual: Turn, dropped: list[str]) -> Hit:
    turn, detour = step.turn, _DETOURS[intent]
    message = (
        f'After {detour} the skill asks its question again, but has lost its place: "{turn.said}" '
        f'now gets "{clip(turn.heard, 60)}" instead of "{clip(usual.heard, 60)}".'
    )
    fix = f"Keep the state of the dialogue in the {intent} handler."
    if dropped:
        fix += f" It drops {series(dropped)} from the session attributes."
    return Hit(f"place:{intent}", message, speech_of(turn), step, Confidence.MEDIUM, fix=fix)
