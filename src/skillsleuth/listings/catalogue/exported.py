"""The recordings that `report --format jsonl` wrote."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from skillsleuth.files.text import TextFile
from skillsleuth.listings.catalogue.records import json_lines
from skillsleuth.model.catalogue import RECORDING_VERSION, BadRow, Entry
from skillsleuth.model.limits import MAX_IMPORTED_TURNS, MAX_RECORDING_CHARACTERS
from skillsleuth.model.recording import Recording

TOO_MANY_TURNS = f"more than {MAX_IMPORTED_TURNS:,} turns of one skill"
_OPENING = re.compile(r'^\s*\{\s*"(?:recording_version"\s*:|recording"\s*:\s*\{)', re.MULTILINE)


def is_export(source: TextFile) -> bool:
    with source.open() as file:
        return bool(_OPENING.search(file.read(1 << 16)))


def read_export(source: TextFile) -> Iterator[Entry | BadRow]:
    validator = SchemaValidator(_failing_fast(TypeAdapter(Recording).core_schema))
    for item in json_lines(source, MAX_RECORDING_CHARACTERS):
        yield item if isinstance(item, BadRow) else _entry(validator, *item)


def _failing_fast(schema: Any) -> Any:
    """The errors of a million bad items would not fit in memory, and only the first is told."""
    if isinstance(schema, list):
        return list(map(_failing_fast, schema))
    if not isinstance(schema, dict):
        return schema
    copy = {key: _failing_fast(value) for key, value in schema.items()}
    return copy | {"fail_fast": True} if schema.get("type") in ("tuple", "dict") else copy


def _entry(validator: SchemaValidator, where: str, line: object) -> Entry | BadRow:
    if not isinstance(line, dict) or "recording" not in line:
        return BadRow(where, "not a recording, as the other lines are")
    if line.get("recording_version", RECORDING_VERSION) != RECORDING_VERSION:
        return BadRow(where, "written by another version of SkillSleuth; upgrade to read it")
    try:
        recording = validator.validate_python(line["recording"])
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        return BadRow(where, f"recording.{field}: {first['msg'].lower()}")
    if len(recording.steps) > MAX_IMPORTED_TURNS:
        return BadRow(where, TOO_MANY_TURNS)
    for index, step in enumerate(recording.steps):
        if step.id != index or not (step.parent is None or 0 <= step.parent < index):
            return BadRow(where, f"recording.steps.{index}: out of order, or before its parent")
    return Entry(recording.skill, where, recording=recording)
