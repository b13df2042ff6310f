"""Changed copies of frozen records, for the code that makes several in every turn."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any


def _replace(record: Any, /, **changes: Any) -> Any:
    """As in dataclasses, in half the time. It takes a record of two or more positional fields."""
    kind: Any = type(record)
    read, places = _layout(kind)
    values = list(read(record))
    for name, value in changes.items():
        values[places[name]] = value
    return kind(*values)


@cache
def _layout(kind: type) -> tuple[Callable[[Any], Any], dict[str, int]]:
    names = [field.name for field in fields(kind)]
    return attrgetter(*names), {name: place for place, name in enumerate(names)}


if TYPE_CHECKING:  # mypy checks the names and types that are given to this one
    from dataclasses import replace as replace
else:
    replace = _replace
