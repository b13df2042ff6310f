"""Reads a skill's files to learn what it expects of its back ends."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skillsleuth.files.text import text_if_readable
from skillsleuth.listings.code.replies.walk import Walk
from skillsleuth.listings.code.values.parsing import terms_of
from skillsleuth.listings.code.values.terms import Term
from skillsleuth.model import limits
from skillsleuth.model.reading import Readings


def read_calls(files: Sequence[Path]) -> Readings:
    """The entry comes first."""
    parsed: dict[str, Term] = {}
    room, is_whole = limits.MAX_SOURCE_BYTES, True
    for path in files:
        if len(text := text_if_readable(path)) > room:
            is_whole = False
            continue
        room -= len(text)
        name = path.parent.name if path.stem == "index" else path.stem
        if terms := terms_of(path, text):
            parsed[str(path) if name in parsed else name] = terms
    readings = Walk(parsed).readings()
    return replace(readings, is_whole=is_whole and readings.is_whole)
