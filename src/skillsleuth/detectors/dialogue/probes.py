"""The turns in which help, stop, cancel or nonsense was said, and the ordinary ones."""

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.listening import hands_over, listens
from skillsleuth.detectors.rule import NotApplicable
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.payloads import CONSENT_CARD, LINK_CARD, has_card
from skillsleuth.language.prompts import admits_failure
from skillsleuth.model.interaction import is_custom
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Turn

HELP_INTENT = "AMAZON.HelpIntent"
STOP_INTENT = "AMAZON.StopIntent"
CANCEL_INTENT = "AMAZON.CancelIntent"
_OWN_RULE = (Purpose.HELP, Purpose.STOP, Purpose.CANCEL, Purpose.SILENCE)


def sound(case: Case, steps: list[Step]) -> list[Step]:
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
        if step.turn.intent == intent
        or (step.purpose is purpose and case.in_session(step) and not is_taken_for_an_exit(step))
    ]


def is_taken_for_an_exit(step: Step) -> bool:
    """Whether words that were meant to be wrong got to stop or cancel, and so tested nothing."""
    return step.purpose.is_contrived and step.turn.intent in (STOP_INTENT, CANCEL_INTENT)


def always_fails(case: Case, purpose: Purpose, intent: str) -> list[Step]:
    """The tries of a probe, if the skill's own fault ends each of them while other turns work."""
    tried = _tries(case, purpose, intent)
    fails = all(step.turn.has_failed and not step.turn.is_spoiled for step in tried)
    return tried if fails and not all(step.turn.has_failed for step in case.steps()) else []


def probes(case: Case, purpose: Purpose, intent: str) -> list[Step]:
    """The tries of a probe that got an answer."""
    steps, tried = case.steps(), _tries(case, purpose, intent)
    if steps and not tried:
        # Even a skill that never listens can be asked for help, in one shot.
        if purpose is not Purpose.HELP and all(step.turn.session_ended for step in steps):
            raise NotApplicable
        case.not_checked(f"{purpose} was never tried, or never reached the skill")
    elif steps and all(step.turn.has_failed for step in tried):
        case.not_checked(f"every try of {purpose} ended in a fault")
    return sound(case, tried)


def ordinary(case: Case) -> list[Step]:
    """Turns in which the skill alone decides, by its words and its flag, what happens next."""
    return [
        step
        for step in sound(case, case.steps())
        if step.purpose not in _OWN_RULE
        and (step.purpose is not Purpose.GESTURE or step.turn.heard)
        and step.turn.intent not in (HELP_INTENT, STOP_INTENT, CANCEL_INTENT)
        and not (step.turn.eliciting or hands_over(step.turn))
    ]


def features(case: Case) -> dict[str, str]:
    """The answers that the example phrases got from custom intents, each with its intent."""
    turns = (step.turn for step in case.steps(Purpose.EXAMPLE) if not step.turn.has_failed)
    return {t.heard: str(t.intent) for t in turns if t.heard and is_custom(t.intent)}


def is_turned_away(turn: Turn) -> bool:
    """A skill that lacks an account, a permission or its service may say so to everything."""
    return admits_failure(turn.speech) or asks_for_access(turn)


def asks_for_access(turn: Turn) -> bool:
    asks = wording_in("asks_to_link", turn.speech)
    return bool(asks) or has_card(turn, LINK_CARD, CONSENT_CARD)


def welcomes(case: Case) -> set[str]:
    """The answers to a launch after which the skill listens."""
    return {step.turn.heard for step in case.steps(Purpose.LAUNCH) if listens(step.turn)}


def farewells(case: Case) -> set[str]:
    """The answers to stop."""
    return {step.turn.heard for step in case.steps(Purpose.STOP)} - {""}
