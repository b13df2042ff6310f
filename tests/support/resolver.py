"""Small interaction models, and a short way to ask a resolver about them."""

from skillsleuth.model.interaction import (
    DialogContext,
    Intent,
    InteractionModel,
    Slot,
    SlotType,
    SlotValue,
)


def listing(name, *values):
    return SlotType(name, tuple(map(SlotValue, values)))


def model_of(*intents, types=(), **options):
    """A string stands for a built-in intent with no samples."""
    whole = (Intent(f"AMAZON.{i}Intent") if isinstance(i, str) else i for i in intents)
    return InteractionModel("corner cafe", tuple(whole), tuple(types), **options)


def understood(resolver, utterance, *context, **options):
    """The best intent and its slots' values, or None."""
    matches = resolver.resolve(utterance, DialogContext(*context, **options))
    if not matches:
        return None
    return matches[0].intent, {fill.name: fill.value for fill in matches[0].slots}


class NoEngines:
    """For the paths that must stay fast."""

    def embedder_for(self, language):
        raise AssertionError("the embedder was loaded")


ORDER = Intent(
    "OrderIntent",
    (
        "i want a {drink}",
        "order a {size} {drink}",
        "get me {count} cups of {drink}",
        "take my order",
    ),
    (
        Slot("drink", "Drink", samples=("a {size} {drink}", "pour me some {drink}")),
        Slot("size", "Size"),
        Slot("count", "AMAZON.NUMBER"),
    ),
)
HOURS = Intent(
    "OpeningHoursIntent",
    ("when are you open", "what are your hours", "what time do you close", "are you open {day}"),
    (Slot("day", "AMAZON.DATE"),),
)
NAME = Intent("NameIntent", ("put it under {name}",), (Slot("name", "AMAZON.US_FIRST_NAME"),))
DRINK = SlotType(
    "Drink",
    (
        SlotValue("Flat White", "FW"),
        SlotValue("coffee", "COF", ("joe", "brew")),
        SlotValue("tea", "TEA", ("brew",)),
        SlotValue("latte"),
        SlotValue("7 up"),
    ),
)
CAFE = model_of(
    ORDER,
    HOURS,
    NAME,
    "Yes",
    "No",
    "Repeat",
    "Fallback",
    types=(DRINK, listing("Size", "small", "large", "extra large")),
)
LOCALES = ["en-US", "de-DE", "es-MX", "fr-FR", "it-IT", "pt-BR", "ja-JP", "hi-IN", "nl-NL", "ar-SA"]
