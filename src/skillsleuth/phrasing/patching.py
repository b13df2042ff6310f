"""Adding samples to the text of an interaction model, and leaving every other character alone."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import unified_diff
from typing import Any, NamedTuple

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


class _Value(NamedTuple):
    content: Any
    start: int
    end: int


def with_added_samples(text: str, added: Mapping[str, Sequence[str]]) -> str:
    """Each intent's new samples follow its last one, and are laid out as that one is."""
    top = _members(text, _skip(text, 0))
    model = _members(text, top["interactionModel"].start) if "interactionModel" in top else top
    intents = _members(text, model["languageModel"].start)["intents"]
    waiting, insertions = dict(added), []
    for intent in _inside(text, intents.start):
        members = _members(text, intent.start)
        if new := waiting.pop(members["name"].content, ()):
            *earlier, last = _inside(text, members["samples"].start)
            before = text[: last.start]
            space = before[len(before.rstrip()) :]
            space = space if earlier or space else " "
            quoted = (json.dumps(sample, ensure_ascii=text.isascii()) for sample in new)
            insertions.append((last.end, "".join(f",{space}{sample}" for sample in quoted)))
    for place, insertion in reversed(insertions):
        text = text[:place] + insertion + text[place:]
    return text


def difference(old: str, new: str, old_name: str, new_name: str) -> str:
    """A unified diff, as `patch` takes it."""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    changes = unified_diff(before, after, old_name, new_name, n=2)
    ending = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + ending for line in changes)


def _members(text: str, start: int) -> dict[str, _Value]:
    parts = list(_inside(text, start))
    return {key.content: value for key, value in zip(parts[::2], parts[1::2], strict=True)}


def _inside(text: str, start: int) -> Iterator[_Value]:
    """The items of the array that opens at `start`, or an object's keys and values in turn."""
    place = _skip(text, start + 1)
    while text[place] not in "]}":
        content, end = _DECODER.raw_decode(text, place)
        yield _Value(content, place, end)
        place = _skip(text, end)
        if text[place] in ",:":
            place = _skip(text, place + 1)


def _skip(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place
