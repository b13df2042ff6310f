"""Amazon's NLU annotation sets, in their JSON and CSV forms, as probes and back."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from skillsleuth.language.text import tidy
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import FALLBACK_INTENT, InteractionModel
from skillsleuth.model.limits import MAX_ANNOTATION_CHARACTERS, MAX_ANNOTATIONS
from skillsleuth.model.paraphrase_test import Meaning, Probe

ANNOTATION = "annotation"
_SLOT_COLUMN = re.compile(r"slot\s*\[\s*(.+?)\s*\]", re.IGNORECASE)
_COLUMNS = ("utterance", "referencetimestamp", "intent")
_ALWAYS_THERE = (FALLBACK_INTENT, "AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.HelpIntent")


def from_json(document: Any, model: InteractionModel) -> list[Probe]:
    """Errors name the annotation, and leave it to the caller to name the file."""
    entries = document.get("data") if isinstance(document, dict) else None
    if not isinstance(entries, list):
        raise InputError('not an annotation set: expected {"data": [...]}')
    probes = []
    for number, entry in enumerate(_bounded(entries), start=1):
        try:
            inputs, expected = entry["inputs"], entry["expected"]
            meanings = [_json_meaning(some["intent"]) for some in expected]
            said, moment = _text(inputs["utterance"]), _text(inputs.get("referenceTimestamp") or "")
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"annotation {number}: expected inputs.utterance, and expected[].intent with a "
                "name and, for each slot, a value"
            ) from error
        probes.append(_probe(f"annotation {number}", said, moment, meanings, model))
    return probes


def is_column(name: str) -> bool:
    return _plain(name) in _COLUMNS or bool(_SLOT_COLUMN.fullmatch(name))


def from_rows(
    header: Sequence[str], body: Sequence[tuple[int, Sequence[str]]], model: InteractionModel
) -> list[Probe]:
    """Each row comes with its line number."""
    names = list(map(_plain, header))
    if missing := [name for name in ("utterance", "intent") if name not in names]:
        raise InputError(f"not an annotation set: it has no column named {' or '.join(missing)}")
    slots = {n: m[1] for n, name in enumerate(header) if (m := _SLOT_COLUMN.fullmatch(name))}
    probes = []
    for line, given in _bounded(body):
        cells = [_unquoted(cell) for cell in given] + [""] * len(header)
        row = dict(zip(names, cells, strict=False))
        values = {name: cells[n] for n, name in slots.items() if cells[n]}
        meaning = _as_spelt(Meaning(row["intent"], values), model)
        moment = row.get("referencetimestamp", "")
        probes.append(_probe(f"line {line}", row["utterance"], moment, [meaning], model))
    return probes


def as_json(probes: Sequence[Probe]) -> str:
    def entry(probe: Probe) -> dict[str, Any]:
        inputs = {"utterance": probe.said, "referenceTimestamp": _timestamp(probe)}
        expected = [
            {"intent": {"name": m.intent, "slots": {n: {"value": v} for n, v in m.slots.items()}}}
            for m in probe.meanings
        ]
        return {"inputs": {k: v for k, v in inputs.items() if v}, "expected": expected}

    return json.dumps({"data": list(map(entry, probes))}, indent=2, ensure_ascii=False) + "\n"


def as_rows(probes: Sequence[Probe]) -> Iterator[list[str]]:
    """A row has room for one meaning, so it gets the first."""
    names = list(dict.fromkeys(name for probe in probes for name in probe.slots))
    yield ["utterance", "referenceTimestamp", "intent", *(f"slot[{name}]" for name in names)]
    for probe in probes:
        values = (probe.slots.get(name, "") for name in names)
        yield [probe.said, _timestamp(probe), probe.intent, *values]


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _as_spelt(meaning: Meaning, model: InteractionModel) -> Meaning:
    """A spreadsheet's header may have been put in capitals."""
    intent = model.intent(meaning.intent)
    names = {slot.name.lower(): slot.name for slot in intent.slots} if intent else {}
    return Meaning(meaning.intent, {names.get(n.lower(), n): v for n, v in meaning.slots.items()})


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _timestamp(probe: Probe) -> str:
    return probe.today and f"{probe.today}T12:00:00.000Z"


def _bounded(entries: Sequence[Any]) -> Sequence[Any]:
    if not entries:
        raise InputError("the annotation set is empty")
    if len(entries) > MAX_ANNOTATIONS:
        raise InputError(f"more than the limit of {MAX_ANNOTATIONS:,} annotations")
    return entries


def _json_meaning(intent: Any) -> Meaning:
    def value(slot: Any) -> str:
        slot = slot.get("slotValue") or slot
        return ", ".join(_text(one["value"]) for one in slot.get("values") or [slot])

    values = {name: value(slot) for name, slot in (intent.get("slots") or {}).items()}
    return Meaning(_text(intent["name"]), {name: text for name, text in values.items() if text})


def _text(value: Any) -> str:
    if not isinstance(value, str | int):
        raise TypeError
    return str(value).strip()


def _unquoted(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the cell."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _probe(
    where: str, said: str, moment: str, meanings: list[Meaning], model: InteractionModel
) -> Probe:
    if not (said := tidy(said)):
        raise InputError(f"{where}: the utterance is empty")
    if len(said) > MAX_ANNOTATION_CHARACTERS:
        raise InputError(f"{where}: longer than {MAX_ANNOTATION_CHARACTERS:,} characters")
    if not meanings or not all(meaning.intent for meaning in meanings):
        raise InputError(f"{where}: no intent is expected; for none, give {FALLBACK_INTENT}")
    for meaning in meanings:
        intent = model.intent(meaning.intent)
        if intent is None and meaning.intent not in _ALWAYS_THERE:
            raise InputError(f"{where}: the model has no intent {meaning.intent}")
        if unknown := [name for name in meaning.slots if not (intent and intent.slot(name))]:
            raise InputError(f"{where}: {meaning.intent} has no slot {unknown[0]}")
    try:
        today = moment and datetime.fromisoformat(moment).date().isoformat()
    except ValueError as error:
        raise InputError(f"{where}: {moment} is not a time like 2026-03-18T12:00:00Z") from error
    first, *others = meanings
    return Probe(
        said,
        first.intent,
        first.slots,
        _template(said, first.slots),
        generator=ANNOTATION,
        today=today,
        other_meanings=tuple(others),
    )


def _template(said: str, slots: Mapping[str, str]) -> str:
    """Empty unless each value stands in the words exactly once."""
    template = "" if "{" in said else said
    for name, value in sorted(slots.items(), key=lambda slot: -len(slot[1])):
        pieces = re.split(rf"(?<![\w{{]){re.escape(value)}(?![\w}}])", template, flags=re.I)
        template = f"{{{name}}}".join(pieces) if len(pieces) == 2 else ""
    return template
