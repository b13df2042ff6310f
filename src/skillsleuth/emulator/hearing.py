"""From a user's words to the intent that the skill is sent."""

from dataclasses import replace

from skillsleuth.corpora.regions import region_of
from skillsleuth.emulator import conversations
from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.nlu.times import mentions_now
from skillsleuth.emulator.slots import SlotWriter
from skillsleuth.emulator.state import Asking, Json
from skillsleuth.model.interaction import (
    UNLISTED_VALUE,
    DialogContext,
    Intent,
    IntentMatch,
    SlotFill,
)
from skillsleuth.model.twist import SlotAs

_CATALOGUED = "a slot value whose type is in a catalogue that Amazon keeps"


def hear(exchange: Exchange, utterance: str) -> IntentMatch | None:
    session, deployment = exchange.user.session, exchange.deployment
    asked = session.dialog if session else None
    context = DialogContext(
        intent=asked.intent["name"] if asked else None,
        slot=asked.slot if asked and asked.asking is Asking.SLOT else None,
        dynamic_types=session.dynamic_types if session else (),
        today=exchange.user.now.date(),
    )
    locale = deployment.envelopes.skill.locale
    if mentions_now(utterance, locale):  # otherwise no two contexts would be alike
        context = replace(context, now=region_of(locale).time_at(exchange.user.now))
    matches = deployment.resolver.resolve(utterance, context)
    if deployment.has_apis:
        return conversations.heard(exchange, matches)
    return next(iter(matches), None)


def intent_of(exchange: Exchange, match: IntentMatch) -> Json:
    """In the request format, for a session that has begun."""
    model, session = exchange.deployment.model, exchange.user.session
    assert session is not None
    intent, fills = model.intent(match.intent) or Intent(match.intent), list(match.slots)
    for twist in exchange.user.twists:
        if isinstance(twist, SlotAs):
            fills = [fill for fill in fills if fill.name != twist.slot]
            fills += [SlotFill(twist.slot, twist.value, twist.value)] if twist.value else []
    for fill in fills:
        listed = model.slot_type(slot.type) if (slot := intent.slot(fill.name)) else None
        if listed and listed.in_catalogue and fill.value != UNLISTED_VALUE:
            exchange.doubt(_CATALOGUED)  # its id is made up
    dynamic = [kind.name for kind in session.dynamic_types]
    writer = SlotWriter(model, exchange.deployment.envelopes.application_id, dynamic)
    return writer.intent(intent, fills)
