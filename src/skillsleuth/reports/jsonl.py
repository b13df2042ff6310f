"""JSON Lines: one skill's whole recording a line, which `crawl` can import and judge."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any, BinaryIO

from skillsleuth.model.catalogue import RECORDING_VERSION
from skillsleuth.reports.export import Export
from skillsleuth.reports.streaming import write_lines


def write_jsonl(export: Export, out: BinaryIO) -> None:
    shortfall = export.citation.unseen_shortfall
    lines = (
        {"recording_version": RECORDING_VERSION, "recording": report.recording}
        | ({"incomplete": shortfall} if shortfall else {})
        for report in export.reports
    )
    write_lines((json.dumps(line, default=_as_json, separators=(",", ":")) for line in lines), out)


def _as_json(value: Any) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(value) if isinstance(value, Mapping) else sorted(value)
