"""The small skills in tests/emulator/nlu/skills, one a language, and what people say to them.

A file has `slots` (a built-in type, or a list of values), each intent's `samples`, the paraphrases
`said` for each intent with their slots as [words:slot], and `unrelated` talk. Lists are split at
bars and line ends.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from skillsleuth.model.interaction import (
    FALLBACK_INTENT,
    SLOT_REFERENCE,
    Intent,
    InteractionModel,
    Slot,
    SlotType,
    SlotValue,
)

FOLDER = Path(__file__).parents[1] / "emulator/nlu/skills"
LOCALES = sorted(path.stem for path in FOLDER.glob("*.toml"))
_MARKED = re.compile(r"\[(.+?):(\w+)\]")


@dataclass(frozen=True)
class Row:
    text: str
    intent: str | None
    slots: dict[str, str]


def spoken_skill(locale: str) -> tuple[InteractionModel, list[Row]]:
    file = tomllib.loads((FOLDER / f"{locale}.toml").read_text(encoding="utf-8"))
    own = {name: text for name, text in file["slots"].items() if not text.startswith("AMAZON.")}
    types = tuple(SlotType(name, tuple(map(SlotValue, _split(own[name])))) for name in own)
    intents = [Intent(FALLBACK_INTENT)]
    for name, samples in file["samples"].items():
        used = dict.fromkeys(SLOT_REFERENCE.findall(samples.replace("|", "\n")))
        slots = tuple(Slot(slot, slot if slot in own else file["slots"][slot]) for slot in used)
        intents.append(Intent(name, _split(samples), slots))
    rows = [
        Row(_MARKED.sub(r"\1", text), name, {slot: said for said, slot in _MARKED.findall(text)})
        for name, texts in file["said"].items()
        for text in _split(texts)
    ]
    rows += [Row(text, None, {}) for text in _split(file["unrelated"])]
    return InteractionModel("paper lantern", tuple(intents), types, locale=locale), rows


def _split(text: str) -> tuple[str, ...]:
    return tuple(re.split(r" \| |\n", text))
