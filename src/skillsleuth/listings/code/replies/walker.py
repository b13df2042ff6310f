"""What the parts of the walk ask of it, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from skillsleuth.listings.code.replies.atoms import (
    Box,
    Closure,
    Scope,
    Value,
    each,
    is_one,
    numbers,
)
from skillsleuth.listings.code.values.terms import Term
from skillsleuth.model.reading import Reading, Readings, Shape, Use

_MOST_LITERALS = 32


@dataclass
class Findings:
    """`types` are those of the fields that TypeScript declares."""

    calls: dict[object, Reading] = field(default_factory=dict)
    types: dict[str, Use] = field(default_factory=dict)
    statuses: set[int] = field(default_factory=set)

    def note_test(self, term: Term, value: Value, against: Value) -> None:
        if is_one("status", term.label) and not each(Shape, value):
            self.statuses |= {int(status) for status in numbers(against) if 400 <= status < 500}

    def readings(self, *, is_whole: bool) -> Readings:
        shapes = [reading.shape for reading in self.calls.values()]
        for shape in shapes:
            shape.literals = dict(islice(shape.literals.items(), _MOST_LITERALS))
            shape.sought = dict(islice(shape.sought.items(), _MOST_LITERALS))
            for key, inner in shape.fields.items():
                if not (inner.fields or inner.has(Use.TEXT | Use.NUMBER | Use.DATE)):
                    inner.uses |= self.types.get(key, Use.NONE)
                shapes.append(inner)
        return Readings(tuple(self.calls.values()), tuple(sorted(self.statuses)), is_whole)


class Walker(Protocol):
    is_python: bool
    by_name: dict[str, Value]
    found: Findings

    def value(self, term: Term, scope: Scope) -> Value: ...
    def named(self, name: str, scope: Scope) -> Value: ...
    def member(self, owner: Value, name: str, *, is_key: bool = False) -> Value: ...
    def remember(self, name: str, value: Value) -> None: ...
    def export(self, value: Value) -> None: ...
    def meet(self, function: Closure) -> None: ...
    def run(self, closure: Closure, given: Sequence[Value], named: Box | None = None) -> Value: ...
    def bind(self, target: Term, value: Value, scope: Scope, *, declares: bool) -> None: ...
