"""Turning a model's sentence back into a template with its seed's slots."""

import re
from collections import Counter

from skillsleuth.language.text import tidy, words
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.limits import MAX_COMMAND_CHARACTERS
from skillsleuth.model.phrasing import Seed

# Alexa's samples have no punctuation but apostrophes, hyphens and the stops of initials.
_PUNCTUATION = re.compile(r"[,;:!?](?!\d)|(?<!\b\w)\.(?!\d)")


def with_slots(text: str, seed: Seed) -> str | None:
    """Where a slot's words stand in its place, it is put back. None if that cannot be done."""
    wanted = Counter(SLOT_REFERENCE.findall(seed.text))
    text = tidy(text)
    absent = wanted - Counter(SLOT_REFERENCE.findall(text))
    # The longest first, so that "york" is not found inside "new york".
    for slot in sorted(absent, key=lambda slot: -len(seed.values.get(slot, slot))):
        value = re.escape(tidy(seed.values.get(slot, slot)))
        pieces = re.split(rf"(?<![\w{{]){value}(?![\w}}])", text, flags=re.IGNORECASE)
        if len(pieces) - 1 != absent[slot]:
            return None  # lost, or there is no telling which it is
        text = f"{{{slot}}}".join(pieces)
    bare = SLOT_REFERENCE.sub("", text)
    is_intact = Counter(SLOT_REFERENCE.findall(text)) == wanted and not {"{", "}"} & set(bare)
    is_speech = words(text) and text.isprintable() and len(text) <= MAX_COMMAND_CHARACTERS
    if not (is_intact and is_speech):
        return None
    return _as_sample(text) if seed.intent else text


def _as_sample(text: str) -> str:
    text = " ".join(_PUNCTUATION.sub(" ", text).split())
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]|A ", text) else text
