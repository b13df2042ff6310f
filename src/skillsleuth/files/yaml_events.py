"""Building values from PyYAML's events, as `yaml_values` describes."""

from collections.abc import Iterator
from typing import Any

import yaml

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, first_line

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")


def first_document(text: str, origin: object) -> Any:
    events = yaml.parse(text, _LOADER)
    try:
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        value = _Builder(events, origin).value(first, 0) if first else None
        # A mistake that ends the value early shows only in what follows it.
        next((event for event in events if isinstance(event, yaml.DocumentStartEvent)), None)
        return value
    except yaml.MarkedYAMLError as error:
        where = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{origin}: not valid YAML{where}: {error.problem}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"{origin}: not valid YAML: {first_line(error)}") from error


class _Builder:
    """PyYAML's own has no limit on nesting, nor on what aliases stand for."""

    def __init__(self, events: Iterator[yaml.Event], origin: object) -> None:
        self._events = events
        self._origin = origin
        self._anchors: dict[str | None, tuple[Any, int, int]] = {}  # a value, its size, its height
        self._count = self._deepest = 0

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InputError(f"{self._origin}: not valid YAML: *{event.anchor} is not defined")
            value, size, height = self._anchors[event.anchor]
            self._spend(size, depth + height)
            return value
        count, deepest, self._deepest = self._count, self._deepest, depth
        self._spend(1, depth)
        value = self._untagged(event, depth)
        if event.tag and event.tag.startswith("!") and event.tag != "!":
            value = {event.tag: value}
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - count, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _untagged(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            return None if not event.style and event.value in _NULLS else event.value
        items = []
        while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
            items.append(self.value(inner, depth + 1))
        return items if isinstance(event, yaml.SequenceStartEvent) else _mapping(items)

    def _spend(self, values: int, depth: int) -> None:
        self._count += values
        self._deepest = max(self._deepest, depth)
        if depth > limits.MAX_NESTING:
            problem = f"nested too deeply: the limit is {limits.MAX_NESTING}"
            raise InputError(f"{self._origin}: {problem}")
        if self._count > limits.MAX_JSON_VALUES:
            problem = f"too many YAML values: the limit is {limits.MAX_JSON_VALUES:,}"
            raise InputError(f"{self._origin}: {problem}")


def _mapping(items: list[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key == "<<":
            for merged in value if isinstance(value, list) else [value]:
                for name, inherited in merged.items() if isinstance(merged, dict) else ():
                    found.setdefault(name, inherited)
        elif isinstance(key, str):
            found[key] = value
    return found
