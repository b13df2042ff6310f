"""Sample utterances as text: comparing them, filling their slots, and Alexa's rules for them."""

import re
from dataclasses import replace
from functools import lru_cache

from skillsleuth.corpora import load
from skillsleuth.corpora.builtins import slot_examples, type_kind
from skillsleuth.corpora.packs import language_of
from skillsleuth.corpora.paraphrase_test import natural_values, word_list
from skillsleuth.language.sample_rules import sample_faults
from skillsleuth.language.text import spoken_form, tidy, words
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel, Slot, SlotValue

_TOUCHES_A_SLOT = re.compile(r"\S\{|\}\S")
_PAUSE = re.compile(r"[,;:!?\"]|(?<=\w\w)\.(?=\s|$)|(?<=\})\.")
_SPEAKABLE = re.compile(r"[\w' -]+")
_CODE = re.compile(r"_|[a-z]{3}[A-Z]")


@lru_cache(maxsize=65536)
def sample_key(sample: str) -> str:
    """Equal for two samples that sound the same and have the same slots."""
    pieces = SLOT_REFERENCE.split(sample)
    parts = (f"{{{p}}}" if n % 2 else spoken_form(p).replace("'", "") for n, p in enumerate(pieces))
    return " ".join(filter(None, parts))


def carrier_words(sample: str) -> list[str]:
    """The words around the slots."""
    return words(SLOT_REFERENCE.sub(" ", sample))


def slot_values(model: InteractionModel, intent: Intent, turn: int = 0) -> dict[str, str]:
    """Words for each slot that anything can fill, different ones for slots of one type."""
    values: dict[str, str] = {}
    for slot in intent.slots:
        if choices := _choices(model, slot):
            turned = choices[turn % len(choices) :] + choices
            values[slot.name] = next((c for c in turned if c not in values.values()), turned[0])
    return values


def _choices(model: InteractionModel, slot: Slot) -> list[str]:
    custom = model.slot_type(slot.type)
    entries = custom.values[:50] if custom else ()
    listed = [tidy(entry.value) for entry in entries]
    plain = list(filter(None, map(_as_said, entries)))
    natural = natural_values(type_kind(slot.type) or "", slot.name, language_of(model.locale))
    choices = plain or natural or slot_examples(slot.type, model.locale) or listed
    return [choice.lower() for choice in choices if words(choice)]


def _as_said(entry: SlotValue) -> str:
    """The value, or a synonym if the value is a name for code, such as ZONE_1 or northGate."""
    spellings = map(tidy, (entry.value, *entry.synonyms))
    return next((s for s in spellings if _SPEAKABLE.fullmatch(s) and not _CODE.search(s)), "")


def as_sample(template: str) -> str:
    """As a sample is written: in lower case, without the punctuation of a sentence."""
    pieces = SLOT_REFERENCE.split(_PAUSE.sub(" ", tidy(template)))
    text = "".join(f"{{{p}}}" if n % 2 else p.lower() for n, p in enumerate(pieces))
    return " ".join(text.split())


def invalidity(sample: str, intent: Intent, model: InteractionModel) -> str:
    """Why Alexa would refuse this new sample, or advise against it; empty if it is fine."""
    types = {slot.name: slot.type for slot in intent.slots}
    for rule, what in sample_faults(sample, types):
        cause: str = load.entry("package/model", "rules", rule, "cause")
        return cause.format(intent=intent.name, what=what)
    if _TOUCHES_A_SLOT.search(sample):
        return "a slot does not stand alone"
    if not types.keys() >= set(SLOT_REFERENCE.findall(sample)):
        return "it has a slot that the intent lacks"
    if not (carrier := carrier_words(sample)):
        return "it has no word outside its slots"
    if carrier[0] in word_list("wake_words"):
        return "it begins with a wake word"
    key = sample_key(sample)
    for other in model.intents:
        if any(sample_key(known) == key for known in other.samples):
            return f"{other.name} already has it"
    return ""


def with_samples(model: InteractionModel, name: str, samples: tuple[str, ...]) -> InteractionModel:
    """The model with other samples for one intent."""
    intents = (replace(i, samples=samples) if i.name == name else i for i in model.intents)
    return replace(model, intents=tuple(intents))
