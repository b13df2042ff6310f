"""Reading an interaction model file."""

import re
from functools import cached_property
from pathlib import Path

from pydantic import AliasChoices, Field

from skillsleuth.files.structured import read_json
from skillsleuth.files.validation import AlexaJson, Items, parse
from skillsleuth.listings.early_models import is_early, modernised
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import (
    Intent,
    InteractionModel,
    Slot,
    SlotType,
    SlotValue,
    Validation,
)
from skillsleuth.model.skill import DEFAULT_LOCALE

_LOCALE = re.compile(r"([a-z]{2})[-_]([a-z]{2})", re.IGNORECASE)


class _Name(AlexaJson):
    value: str
    synonyms: Items[str] = ()


class _Value(AlexaJson):
    name: _Name
    id: str | None = None


class _Type(AlexaJson):
    name: str
    values: Items[_Value] = ()


class _Switch(AlexaJson):
    enabled: bool = False


class _Slot(AlexaJson):
    name: str
    type: str = ""
    samples: Items[str] = ()
    multiple_values: _Switch | None = None


class _Intent(AlexaJson):
    name: str
    samples: Items[str] = ()
    slots: Items[_Slot] = ()


class _Sensitivity(AlexaJson):
    level: str = "LOW"


class _Configuration(AlexaJson):
    fallback_intent_sensitivity: _Sensitivity | None = None


class _LanguageModel(AlexaJson):
    invocation_name: str = ""
    intents: Items[_Intent]
    types: Items[_Type] = ()
    model_configuration: _Configuration | None = None


class _Validation(AlexaJson):
    type: str
    prompt: str = ""
    values: Items[str] = ()
    value: str | None = None
    start: str = ""
    end: str = ""


class _PromptIds(AlexaJson):
    # The Skill Builder's beta used the short names.
    elicitation: str = Field(default="", validation_alias=AliasChoices("elicitation", "elicit"))
    confirmation: str = Field(default="", validation_alias=AliasChoices("confirmation", "confirm"))


class _DialogSlot(AlexaJson):
    name: str
    elicitation_required: bool = False
    confirmation_required: bool = False
    prompts: _PromptIds = _PromptIds()
    validations: Items[_Validation] = ()


class _DialogIntent(AlexaJson):
    name: str
    delegation_strategy: str = ""
    confirmation_required: bool = False
    prompts: _PromptIds = _PromptIds()
    slots: Items[_DialogSlot] = ()


class _Dialog(AlexaJson):
    delegation_strategy: str = "SKILL_RESPONSE"
    intents: Items[_DialogIntent] = ()


class _Variation(AlexaJson):
    value: str


class _Prompt(AlexaJson):
    id: str
    variations: Items[_Variation] = ()


class _Model(AlexaJson):
    language_model: _LanguageModel
    dialog: _Dialog = _Dialog()
    prompts: Items[_Prompt] = ()

    @cached_property
    def dialogs(self) -> dict[str, _DialogIntent]:
        return {intent.name: intent for intent in reversed(self.dialog.intents)}

    @cached_property
    def variations(self) -> dict[str, tuple[str, ...]]:
        """By their prompt's id."""
        return {p.id: tuple(v.value for v in p.variations) for p in self.prompts}


def locale_of(name: str) -> str | None:
    """The locale that a name spells, in its usual form: en-US for en_us."""
    match = _LOCALE.fullmatch(name)
    return f"{match[1].lower()}-{match[2].upper()}" if match else None


def checked_locale(wanted: str) -> str:
    """What --locale was given, in its usual form."""
    if locale := locale_of(wanted):
        return locale
    raise InputError(f"--locale {wanted}: expected a language and a region, such as en-GB")


def read_interaction_model(path: Path, locale: str | None = None) -> InteractionModel:
    """The locale defaults to the one in the file's name, then to DEFAULT_LOCALE."""
    data = read_json(path)
    if isinstance(data, dict):
        data = data.get("interactionModel", data)
    if isinstance(data, dict) and is_early(data):
        data = modernised(data, path)
    if not isinstance(data, dict) or "languageModel" not in data:
        raise InputError(f"{path}: not an interaction model: it has no languageModel")
    model = parse(_Model, data, path)
    language = model.language_model
    configuration = language.model_configuration or _Configuration()
    return InteractionModel(
        invocation_name=language.invocation_name,
        intents=tuple(_intent(intent, model) for intent in language.intents),
        types=tuple(_slot_type(kind) for kind in language.types),
        locale=locale or locale_of(path.stem) or DEFAULT_LOCALE,
        fallback_sensitivity=(configuration.fallback_intent_sensitivity or _Sensitivity()).level,
    )


def _slot_type(kind: _Type) -> SlotType:
    values = (SlotValue(v.name.value, v.id or None, v.name.synonyms) for v in kind.values)
    return SlotType(kind.name, tuple(values))


def _intent(intent: _Intent, model: _Model) -> Intent:
    declared = model.dialogs.get(intent.name)
    dialog = declared or _DialogIntent(name=intent.name)
    # Alexa asks for slots in the dialog model's order, not the language model's.
    order = {slot.name: index for index, slot in enumerate(dialog.slots)}
    slots = sorted(intent.slots, key=lambda slot: order.get(slot.name, len(order)))
    rules = {slot.name: slot for slot in reversed(dialog.slots)}
    strategy = dialog.delegation_strategy or model.dialog.delegation_strategy
    return Intent(
        name=intent.name,
        samples=intent.samples,
        slots=tuple(_slot(slot, rules.get(slot.name), model) for slot in slots),
        has_dialog=declared is not None,
        auto_delegate=declared is not None and strategy == "ALWAYS",
        needs_confirmation=dialog.confirmation_required,
        confirmation_prompts=model.variations.get(dialog.prompts.confirmation, ()),
    )


def _slot(slot: _Slot, declared: _DialogSlot | None, model: _Model) -> Slot:
    rules = declared or _DialogSlot(name=slot.name)
    return Slot(
        name=slot.name,
        type=slot.type,
        samples=slot.samples,
        multiple=bool(slot.multiple_values and slot.multiple_values.enabled),
        required=rules.elicitation_required,
        needs_confirmation=rules.confirmation_required,
        elicitation_prompts=model.variations.get(rules.prompts.elicitation, ()),
        confirmation_prompts=model.variations.get(rules.prompts.confirmation, ()),
        validations=tuple(
            Validation(check.type, _operands(check), model.variations.get(check.prompt, ()))
            for check in rules.validations
        ),
    )


def _operands(check: _Validation) -> tuple[str, ...]:
    if check.start or check.end:
        return check.start, check.end
    return check.values if check.value is None else (check.value,)
