"""Words that reach a skill outside a session, without its name."""

from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.hearing import hear, intent_of
from skillsleuth.emulator.nlu.phrases import keys_of
from skillsleuth.emulator.nlu.wordings import STOP_INTENT, wordings_of
from skillsleuth.emulator.routing import route_intent
from skillsleuth.files.json_shapes import dig
from skillsleuth.model.interaction import PLAYER_INTENTS, IntentMatch
from skillsleuth.model.turn import CAN_FULFILL, CAN_FULFILL_INTERFACE, Problem

# Amazon's "Implement CanFulfillIntentRequest" asks for one. What Alexa does without is unknown.
_NO_VERDICT = Problem(
    "can-fulfill-missing",
    f"the answer to {CAN_FULFILL} has no canFulfillIntent.canFulfill of YES, NO or MAYBE",
    certain=False,
)


def hear_without_name(exchange: Exchange, words: str) -> bool:
    """Whether the skill was sent anything."""
    if exchange.user.player and (command := _player_command(exchange, words)):
        exchange.begin_session()
        route_intent(exchange, intent_of(exchange, command))
        return True
    is_candidate = CAN_FULFILL_INTERFACE in exchange.deployment.envelopes.skill.interfaces
    match = hear(exchange, words) if is_candidate else None
    if match is None or match.intent.startswith("AMAZON."):
        return False
    _ask_whether_it_can(exchange, match)
    return True


def _player_command(exchange: Exchange, words: str) -> IntentMatch | None:
    """Alexa's own wordings come before the skill's samples. To a player, stop means pause."""
    wordings = wordings_of(exchange.deployment.model.locale)
    name = wordings.intent_of(keys_of(words, wordings.locale))
    if name not in PLAYER_INTENTS and (match := hear(exchange, words)):
        name = match.intent
    name = "AMAZON.PauseIntent" if name == STOP_INTENT else name
    return IntentMatch(name, 1) if name and name in PLAYER_INTENTS else None


def _ask_whether_it_can(exchange: Exchange, match: IntentMatch) -> None:
    """The user hears nothing of it. Which skill then gets the request is Amazon's secret."""
    exchange.begin_session()
    response = exchange.call({"type": CAN_FULFILL, "intent": intent_of(exchange, match)})
    verdict = dig(response.body, "canFulfillIntent.canFulfill") if response else None
    if verdict not in ("YES", "NO", "MAYBE") and not exchange.faults:
        exchange.overlook(_NO_VERDICT)
    exchange.parts.clear()
    exchange.should_end_session = None
    exchange.close_session()
