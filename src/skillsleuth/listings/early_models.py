"""Interaction models as they were written before 2018, brought into today's shape.

The first console took an intent schema, a text file of sample utterances, and a list of values for
each slot type. The beta of the Skill Builder had one file, with `intents` at the top.
"""

import os
import re
from pathlib import Path
from typing import Any

from skillsleuth.files.text import read_text
from skillsleuth.files.validation import AlexaJson, Items, parse
from skillsleuth.model.errors import InputError

_LITERAL = re.compile(r"\{([^{}|]*)\|\s*([^{}|\s]*)\s*\}")  # {words|Slot}
_LITERAL_TYPES = ("AMAZON.LITERAL", "LITERAL")
_LIST_SUFFIXES = ("", ".txt", ".csv", ".baf")


class _Slot(AlexaJson):
    name: str
    type: str = ""


class _Intent(AlexaJson):
    intent: str
    slots: Items[_Slot] = ()


class _Schema(AlexaJson):
    intents: Items[_Intent]


def is_early(data: dict[str, Any]) -> bool:
    intents = data.get("intents")
    return "languageModel" not in data and isinstance(intents, list) and bool(intents)


def modernised(data: dict[str, Any], path: Path) -> dict[str, Any]:
    """Neither form holds the invocation name."""
    if any(isinstance(intent, dict) and "intent" in intent for intent in data["intents"]):
        return {"languageModel": _from_schema(parse(_Schema, data, path), path)}
    return data | {"languageModel": data}


def _from_schema(schema: _Schema, path: Path) -> dict[str, Any]:
    files = {_plain(file.stem): file for file in text_files(path.parent)}
    samples = _samples(schema, files, path)
    values: dict[str, list[str]] = {}
    intents = []
    for intent in schema.intents:
        lines = samples[intent.intent]
        spoken: dict[str, list[str]] = {}
        for words, name in _LITERAL.findall("\n".join(lines)):
            spoken.setdefault(name, []).append(words.strip())
        slots = []
        for slot in intent.slots:
            kind = slot.type
            if kind in _LITERAL_TYPES:  # its values are written into the samples
                kind = f"{intent.intent}_{slot.name}"
                values[kind] = spoken.get(slot.name, [])
            elif kind not in values:
                values[kind] = _listed_values(files.get(_plain(kind)))
            slots.append({"name": slot.name, "type": kind})
        plain = list(dict.fromkeys(_LITERAL.sub(r"{\2}", line) for line in lines))
        intents.append({"name": intent.intent, "samples": plain, "slots": slots})
    types = [
        {"name": kind, "values": [{"name": {"value": value}} for value in dict.fromkeys(listed)]}
        for kind, listed in values.items()
        if listed
    ]
    return {"intents": intents, "types": types}


def text_files(folder: Path) -> list[Path]:
    """Those that may hold a schema's samples and values: beside it, or one folder down."""
    paths = (*sorted(folder.glob("*/*")), *sorted(folder.glob("*")))
    return [p for p in paths if p.suffix.lower() in _LIST_SUFFIXES and os.path.isfile(p)]  # noqa: PTH113


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _samples(schema: _Schema, files: dict[str, Path], path: Path) -> dict[str, list[str]]:
    found = [name for name in files if "utterance" in name]
    if not found:
        raise InputError(f"{path}: an intent schema needs SampleUtterances.txt beside it")
    # Of several languages' files, the one without a suffix, else an English one.
    file = files[min(found, key=lambda name: (not re.search("(utterances?|enus)$", name), name))]
    samples: dict[str, list[str]] = {intent.intent: [] for intent in schema.intents}
    for number, line in enumerate(read_text(file).split("\n"), start=1):
        name, *words = line.split() or ["#"]
        if name.startswith(("#", "//")):
            continue
        if name not in samples:
            raise InputError(
                f"{file}, line {number}: expected an intent of {path.name}, found {name[:40]}"
            )
        if words:
            samples[name].append(" ".join(words))
    return samples


def _listed_values(file: Path | None) -> list[str]:
    lines = read_text(file).split("\n") if file else []
    return [value for line in lines if (value := line.strip())]
