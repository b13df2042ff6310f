"""Flags that fill a record of options, so that no command lists or forwards them one by one.

A command declares `options: Annotated[AuditOptions, Flags(CONSOLE, NETWORK)]`, and `@with_flags`
puts those flags in its place. Each takes its default from the record's field.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, Field, dataclass, fields
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args

import typer

Command = Callable[..., None]


def option(panel: str | None, name: str, text: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel=panel, **more)


def panel_flags(panel: str | None) -> Callable[..., Any]:
    """Makes the annotations of that panel's flags, from a type and the arguments of `option`."""
    return lambda kind, *words, **more: Annotated[kind, option(panel, *words, **more)]


@dataclass(frozen=True, slots=True)
class Parsed:
    """In a flag's annotation: what turns the words typed into the field's value."""

    read: Callable[[Any], object]


class Flags:
    """A group maps a field's name to its flag's annotation."""

    def __init__(self, *groups: Mapping[str, Any], without: Collection[str] = ()) -> None:
        self._flags = {
            name: flag for group in groups for name, flag in group.items() if name not in without
        }

    def parameters(self, record: type) -> dict[str, Parameter]:
        defaults = {field.name: _default(field) for field in fields(record)}
        return {
            name: Parameter(name, Parameter.KEYWORD_ONLY, default=defaults[name], annotation=flag)
            for name, flag in self._flags.items()
        }

    def fill(self, record: type, given: Mapping[str, Any]) -> object:
        values = {}
        for name, flag in self._flags.items():
            if (value := given.get(name)) is not None:
                parsed = _marker(flag, Parsed)
                values[name] = parsed.read(value) if parsed else value
        return record(**values)


def with_flags(command: Command) -> Command:
    """The result takes keywords alone. A flag that two records share is given to both."""
    declared = signature(command).parameters
    spread: dict[str, Parameter] = {}
    records: dict[str, tuple[Flags, type]] = {}
    for name, parameter in declared.items():
        if flags := _marker(parameter.annotation, Flags):
            record = get_args(parameter.annotation)[0]
            records[name] = flags, record
            spread |= flags.parameters(record)
        else:
            spread[name] = parameter.replace(kind=Parameter.KEYWORD_ONLY)

    @wraps(command)
    def gathering(**given: Any) -> None:
        plain = {name: value for name, value in given.items() if name in declared}
        command(
            **plain, **{name: flags.fill(kind, given) for name, (flags, kind) in records.items()}
        )

    gathering.__signature__ = Signature(list(spread.values()))  # type: ignore[attr-defined]
    gathering.__annotations__ = {name: each.annotation for name, each in spread.items()}
    return gathering


def _default(field: Field[Any]) -> object:
    is_repeatable = isinstance(field.default, tuple) or field.default_factory is not MISSING
    if is_repeatable:
        return None
    return Parameter.empty if field.default is MISSING else field.default


def _marker(annotation: Any, kind: type) -> Any:
    return next((each for each in get_args(annotation) if isinstance(each, kind)), None)
