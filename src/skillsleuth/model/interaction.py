"""A skill's interaction model, and what a resolver makes of an utterance."""

import re
from dataclasses import dataclass
from datetime import date, time
from typing import Protocol

from skillsleuth.model.scenario import DEFAULT_CLOCK
from skillsleuth.model.stored import added_later

FALLBACK_INTENT = "AMAZON.FallbackIntent"
# While a skill's audio plays, these reach it without its name, whether or not its model has them.
PLAYER_INTENTS = tuple(
    f"AMAZON.{name}Intent"
    for name in (
        *("Pause", "Resume", "Next", "Previous", "StartOver", "Repeat"),
        *("LoopOn", "LoopOff", "ShuffleOn", "ShuffleOff", "Cancel"),
    )
)
CONJUNCTION_SLOT = "__Conjunction"  # Alexa adds it beside a slot that takes several values
UNLISTED_VALUE = "marzipan"  # what an audit says for a value that no type lists
NO_NUMBER = "?"  # a number slot's value, for words that are none
# Matches {slot} in a sample or prompt, and the legacy {example words|slot}.
SLOT_REFERENCE = re.compile(r"\{(?:[^{}|]*\|)?\s*([^{}|\s]+)\s*\}")


def is_custom(intent: str | None) -> bool:
    return bool(intent) and not str(intent).startswith("AMAZON.")


@dataclass(frozen=True, slots=True)
class SlotValue:
    value: str
    id: str | None = None
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SlotType:
    """A custom type, or the values that a skill adds to a built-in one."""

    name: str
    values: tuple[SlotValue, ...] = ()
    in_catalogue: bool = added_later(False)  # Amazon keeps its values, so they are unknown


@dataclass(frozen=True, slots=True)
class Validation:
    """A dialog-model check on a slot, such as isInSet. `operands` are its set or its bounds."""

    kind: str
    operands: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Slot:
    """Prompts are the variations of one dialog-model prompt, as plain text or as <speak> SSML."""

    name: str
    type: str
    samples: tuple[str, ...] = ()
    multiple: bool = False
    required: bool = False
    needs_confirmation: bool = False
    elicitation_prompts: tuple[str, ...] = ()
    confirmation_prompts: tuple[str, ...] = ()
    validations: tuple[Validation, ...] = ()


@dataclass(frozen=True, slots=True)
class Api:
    """An API of Alexa Conversations. Prompts are named as in `Skill.document`.

    `inputs` are the utterance sets that call it, and `questions` the prompt for each argument.
    `reply` is the prompt for its result, whose `payload` takes each name from a path in it.
    It `opens` a sample dialog, or else is called only after another.
    """

    inputs: tuple[str, ...] = ()
    questions: tuple[tuple[str, str], ...] = ()
    reply: str = ""
    payload: tuple[tuple[str, str], ...] = ()
    opens: bool = True


@dataclass(frozen=True, slots=True)
class Intent:
    name: str
    samples: tuple[str, ...] = ()
    slots: tuple[Slot, ...] = ()
    has_dialog: bool = False
    auto_delegate: bool = False
    needs_confirmation: bool = False
    confirmation_prompts: tuple[str, ...] = ()
    api: Api | None = added_later(None)  # set if it is no intent, but stands for this

    @property
    def is_built_in(self) -> bool:
        return self.name.startswith("AMAZON.")

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)


@dataclass(frozen=True, slots=True)
class InteractionModel:
    invocation_name: str
    intents: tuple[Intent, ...]
    types: tuple[SlotType, ...] = ()
    locale: str = "en-US"
    fallback_sensitivity: str = "LOW"

    def intent(self, name: str) -> Intent | None:
        return next((intent for intent in self.intents if intent.name == name), None)

    def slot_type(self, name: str) -> SlotType | None:
        return next((kind for kind in self.types if kind.name == name), None)


@dataclass(frozen=True, slots=True)
class DialogContext:
    """What Alexa knows as it listens: the dialog under way and the slot that was asked for."""

    intent: str | None = None
    slot: str | None = None
    dynamic_types: tuple[SlotType, ...] = ()
    today: date = DEFAULT_CLOCK.date()
    now: time = DEFAULT_CLOCK.time()  # on the device's clock


@dataclass(frozen=True, slots=True)
class SlotFill:
    """`value` is what Alexa sends for the words `heard`: "23" for "twenty three".

    The matches are the entity resolutions, from the model and from dynamic entities. A slot that
    takes several values has one fill for each.
    """

    name: str
    heard: str
    value: str
    matches: tuple[SlotValue, ...] = ()
    dynamic_matches: tuple[SlotValue, ...] = ()


@dataclass(frozen=True, slots=True)
class IntentMatch:
    intent: str
    score: float
    slots: tuple[SlotFill, ...] = ()


class Resolver(Protocol):
    @property
    def name(self) -> str:
        """Shown on every result, because local matching is not Alexa's."""

    def resolve(self, utterance: str, context: DialogContext) -> list[IntentMatch]:
        """The intents that the utterance may mean, best first; none if it is out of scope."""
