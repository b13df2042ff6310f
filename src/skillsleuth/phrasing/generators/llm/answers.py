"""Picking the paraphrases out of whatever a model wrote."""

import json
import re
from contextlib import suppress

from skillsleuth.language.text import sentences, tidy
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.marking import with_slots

_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"^\s*```.*$", re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.):])\s+")
_REMARK = re.compile(r"\s+\([^()]*\)$")
_CHATTER = re.compile(r"(?i)\bparaphrases?\b|^(?:sure|certainly|here (?:is|are)|i hope|note:)")
_UNSPOKEN = re.compile(r'[<>\[\]#*|\\`=()"]|: |:$')


def read_answer(content: str, seed: Seed, *, cut_short: bool) -> tuple[list[str], int]:
    """The usable lines, and how many were not. An answer that was cut short loses its last."""
    lines = [line for line in _lines(content) if line.strip()]
    whole = lines[:-1] if cut_short else lines
    usable = [text for line in whole if (text := _utterance(line, seed))]
    return usable, len(lines) - len(usable)


def _lines(content: str) -> list[str]:
    content = _FENCE.sub("", _THOUGHTS.sub("", content))
    with suppress(ValueError, RecursionError):
        data = json.loads(content)
        listed = next(iter(data.values()), None) if isinstance(data, dict) else data
        if isinstance(listed, list):
            return [item if isinstance(item, str) else "[]" for item in listed]
    return content.splitlines()


def _utterance(line: str, seed: Seed) -> str | None:
    text = _REMARK.sub("", _BULLET.sub("", tidy(line))).rstrip(",;").strip('*`" ')
    # What the seed itself has cannot be held against a paraphrase.
    is_odd = any(p.search(text) and not p.search(seed.text) for p in (_CHATTER, _UNSPOKEN))
    is_long = len(text.split()) > 2 * len(seed.text.split()) + 15
    if is_odd or is_long or len(sentences(text)) > len(sentences(seed.text)):
        return None
    return with_slots(text, seed)
