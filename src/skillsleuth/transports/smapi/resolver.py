"""Alexa's own matching, by SMAPI's profile-NLU API."""

from dataclasses import dataclass
from typing import Any

from skillsleuth.corpora.builtins import slot_examples
from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import (
    FALLBACK_INTENT,
    SLOT_REFERENCE,
    DialogContext,
    Intent,
    IntentMatch,
    InteractionModel,
    SlotFill,
    SlotValue,
)
from skillsleuth.transports.smapi.api import Smapi


@dataclass(frozen=True, slots=True)
class SmapiResolver:
    """Amazon gives no scores: the intent that it chose has 1, and those that it considered 0."""

    smapi: Smapi
    model: InteractionModel

    @property
    def name(self) -> str:
        return f"smapi ({self.smapi.stage})"

    def resolve(self, utterance: str, context: DialogContext) -> list[IntentMatch]:
        if not utterance.strip():
            return []
        intent = self.model.intent(context.intent or "")
        token = self._dialog_asking_for(intent, context.slot) if intent and context.slot else ""
        profile = self._profile(utterance, token)
        chosen = _match(profile.get("selectedIntent"), 1.0)
        if chosen.intent in ("", FALLBACK_INTENT):
            return []
        others = (_match(other, 0.0) for other in as_list(profile.get("consideredIntents")))
        unwanted = ("", chosen.intent, FALLBACK_INTENT)
        return [chosen, *(other for other in others if other.intent not in unwanted)]

    def _profile(self, utterance: str, token: str) -> dict[str, Any]:
        request = {"utterance": utterance} | ({"multiTurnToken": token} if token else {})
        path = f"interactionModel/locales/{self.model.locale}/profileNlu"
        return self.smapi.call("POST", "v1", path, request)

    def _dialog_asking_for(self, intent: Intent, slot: str) -> str:
        """Amazon takes no context, only the token of a dialog, so one is held up to that point."""
        samples = (s for s in intent.samples if slot not in SLOT_REFERENCE.findall(s))
        sample = min(samples, key=lambda sample: sample.count("{"), default="")
        words, token = SLOT_REFERENCE.sub(lambda named: self._value(intent, named[1]), sample), ""
        for _ in range(2 * len(intent.slots) if words else 0):
            dialog = self._profile(words, token).get("multiTurn")
            token, target = as_text(dig(dialog, "token")), dig(dialog, "dialogAct.targetSlot")
            elicits = dig(dialog, "dialogAct.type") == "Dialog.ElicitSlot"
            if not token:
                break
            if elicits and target == slot:
                return token
            words = self._value(intent, as_text(target)) if elicits else "yes"
        raise InputError(f"--slot {slot}: the deployed dialog model of {intent.name} never asks it")

    def _value(self, intent: Intent, name: str) -> str:
        slot = intent.slot(name)
        if slot is None:
            return name
        custom = self.model.slot_type(slot.type)
        listed = [entry.value for entry in custom.values] if custom else []
        return next(iter(listed or slot_examples(slot.type, self.model.locale)), name)


def _match(intent: Any, score: float) -> IntentMatch:
    fills = []
    for name, slot in as_object(dig(intent, "slots")).items():
        if value := as_text(dig(slot, "value")):
            entities = (
                SlotValue(as_text(dig(entity, "name")), as_text(dig(entity, "id")) or None)
                for authority in as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
                for entity in as_list(dig(authority, "values"))
            )
            fills.append(SlotFill(name, value.lower(), value, tuple(entities)))
    return IntentMatch(as_text(dig(intent, "name")), score, tuple(fills))
