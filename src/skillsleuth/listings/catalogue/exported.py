"""The recordings that `report --format jsonl` wrote."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from skillsleuth.listings.catalogue.records import json_lines
from skillsleuth.listings.encodings import open_text
from skillsleuth.model.catalogue import RECORDING_VERSION, BadRow, Entry
from skillsleuth.model.limits import MAX_RECORDING_CHARACTERS
from skillsleuth.model.recording import Recording

_OPENING = re.compile(r'^\s*\{\s*"(?:recording_version"\s*:|recording"\s*:\s*\{)', re.MULTILINE)


def is_export(path: Path) -> bool:
    with open_text(path) as file:
        return bool(_OPENING.search(file.read(1 << 16)))


def read_export(path: Path) -> Iterator[Entry | BadRow]:
    adapter = TypeAdapter(Recording)
    for item in json_lines(path, MAX_RECORDING_CHARACTERS):
        yield item if isinstance(item, BadRow) else _entry(adapter, *item)


def _entry(adapter: TypeAdapter[Recording], where: str, line: object) -> Entry | BadRow:
    if not isinstance(line, dict) or "recording" not in line:
        return BadRow(where, "not a recording, as the other lines are")
    if line.get("recording_version", RECORDING_VERSION) != RECORDING_VERSION:
        return BadRow(where, "written by another version of SkillSleuth; upgrade to read it")
    try:
        recording = adapter.validate_python(line["recording"])
    except ValidationError as error:
        first = error.errors()[0]
        return BadRow(
            where, f"recording.{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
        )
    for index, step in enumerate(recording.steps):
        if step.id != index or not (step.parent is None or 0 <= step.parent < index):
            return BadRow(where, f"recording.steps.{index}: out of order, or before its parent")
    return Entry(recording.skill, where, recording=recording)
