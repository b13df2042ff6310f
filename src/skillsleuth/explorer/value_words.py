"""The words that give a slot a value which the skill's code names."""

import re

from skillsleuth.corpora.builtins import type_kind
from skillsleuth.corpora.slots import phrase
from skillsleuth.language.scripts import MARKS
from skillsleuth.language.text import spoken_form
from skillsleuth.model.interaction import Slot, SlotType
from skillsleuth.model.scenario import DEFAULT_CLOCK
from skillsleuth.net.secret_values import is_key_like

# How to say a value from the code, for the types that take only their own kind. A name in
# front is one of the pack's phrases, which the rest is put into.
_WHOLE = {r"\d{1,12}": [r"\g<0>"], r"-(\d{1,12})": [r"minus|\1"]}
_UNITS = {"M": "minutes", "S": "seconds", "H": "hours"}
FORMS = {
    **dict.fromkeys(("number", "four_digit_number", "ordinal", "phonenumber"), _WHOLE),
    "date": {r"\d{4}-\d\d-\d\d": [r"\g<0>"], r"-?(\d\d-\d\d)": [rf"{DEFAULT_CLOCK.year}-\1"]},
    "time": {r"\d\d?:\d\d": [r"\g<0>"], r"1?\d|2[0-3]": [r"\g<0>:00"]}
    | {"MO|AF|EV|NI": [r"\g<0>|"]},
    "duration": {r"\d{1,6}": [rf"{unit}|\g<0>" for unit in _UNITS.values()]}
    | {rf"PT(\d+){letter}": [rf"{unit}|\1"] for letter, unit in _UNITS.items()}
    | {r"P(?!T\d+[HMS]$)[\dYMWDTHS]+": [r"\g<0>"]},
}
# What code compares a slot with, though nobody says it.
_NO_VALUE = re.compile(r"undefined|string|object|number|[A-Z]+_[A-Z_]+|(CONFIRMED|DENIED|NONE)")


def ways_to_say(value: str, slot: Slot, listed: SlotType | None, locale: str) -> list[str]:
    kind, plain = type_kind(slot.type) or "", spoken_form(value.replace("_", " "))
    for entry in listed.values if listed else ():
        spellings = {spoken_form(each): each for each in (*entry.synonyms, entry.value)}
        if plain in spellings or value == entry.id:
            return [spellings.get(plain, entry.value)]
    if kind in FORMS:
        forms = ((re.fullmatch(form, value), saids) for form, saids in FORMS[kind].items())
        ways = (found.expand(s).rpartition("|") for found, saids in forms if found for s in saids)
        worded = (phrase(name, locale).format(rest) if name else rest for name, _, rest in ways)
        return list(filter(None, worded))
    is_sayable = re.fullmatch(rf"[\w{MARKS}' .-]{{1,40}}", value) and not _NO_VALUE.fullmatch(value)
    return [plain] if is_sayable and plain and not is_key_like(value) else []
