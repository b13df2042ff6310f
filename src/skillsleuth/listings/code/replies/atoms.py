"""What an expression may hold, as far as can be told without running it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies.budget import spend
from skillsleuth.listings.code.values.terms import Term
from skillsleuth.model.reading import ITEM, Literal, Reading, Shape, Use

_MOST_ATOMS = 40
_DEEPEST = 12
_LONGEST_KEY = 300
_STEPS_A_SHAPE = 10
_T = TypeVar("_T")

# Any of these atoms, or a Shape for a part of a reply. It is empty where nothing is known.
Value = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Constant:
    value: Literal


@dataclass(frozen=True, slots=True)
class Piece:
    """Of a longer text."""

    text: str


@dataclass(frozen=True, slots=True)
class Number:
    most: float = 0


@dataclass(frozen=True, slots=True)
class Length:
    of: Shape


@dataclass(frozen=True, slots=True)
class Test:
    """It `holds` if the shape is this literal, or has it in it where it `is_search`."""

    shape: Shape
    literal: Literal
    holds: bool = True
    is_search: bool = False


@dataclass(frozen=True, slots=True)
class Asked:
    """A part of Alexa's request. `slot` is "slots" for all, or a format for today's date."""

    slot: str = ""


@dataclass(eq=False, slots=True)
class Box:
    """An object or a list that the code builds."""

    fields: dict[str, Value] = field(default_factory=dict)

    def add(self, key: str, value: Value) -> None:
        self.fields[key] = union(self.fields.get(key, ()), value)


@dataclass(eq=False, slots=True)
class Scope:
    outer: "Scope | None" = None
    names: dict[str, Value] = field(default_factory=dict)
    returned: Value = ()
    is_shared: bool = False  # what Python assigns to here is an outer scope's

    def holding(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope


@dataclass(frozen=True, slots=True)
class Closure:
    """A function or a class."""

    term: Term
    scope: Scope


@dataclass(frozen=True, slots=True)
class Resolver:
    """Of a promise, whose value is the item of the box."""

    box: Box


@dataclass(frozen=True, slots=True)
class Foreign:
    """Something of a package's. With a `reading` it is what a call gave: a response, maybe."""

    names: tuple[str, ...]
    clues: tuple[str, ...] = ()
    reading: Reading | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """Of a function that is not the skill's. `apply` calls a value, and `member` opens one."""

    name: str
    owner: Value
    given: Sequence[Value]
    named: Box
    apply: Callable[[Value, Sequence[Value]], Value]
    member: Callable[..., Value]
    is_python: bool

    def argument(self, at: int = 0) -> Value:
        return self.given[at] if at < len(self.given) else ()


def union(*values: Value) -> Value:
    if len(filled := [value for value in values if value]) < 2:
        return filled[0] if filled else ()
    spend(sum(map(len, filled)) // 4)
    atoms = list(dict.fromkeys(atom for value in filled for atom in value))
    if len(atoms) > _MOST_ATOMS:  # a table of texts must not crowd a reply out
        atoms.sort(key=lambda atom: isinstance(atom, Constant | Piece))
    return tuple(atoms[:_MOST_ATOMS])


def each(kind: type[_T], value: Iterable[object]) -> list[_T]:
    return [atom for atom in value if isinstance(atom, kind)]


def listed(items: Value) -> Value:
    return (Box({ITEM: items}),)


def inside(shape: Shape, key: str) -> Value:
    if shape.depth >= _DEEPEST or len(key) > _LONGEST_KEY:
        return ()
    spend(1 if key in shape.fields else _STEPS_A_SHAPE)
    return (shape.at(key),)


def mark(value: Value, use: Use) -> None:
    for shape in each(Shape, value):
        shape.uses |= use


def bodies(value: Value) -> list[Shape]:
    """The parts of replies in it, with each response taken for its body."""
    whole = [atom.reading.shape for atom in each(Foreign, value) if atom.reading]
    return [*each(Shape, value), *whole]


def strings(value: Value) -> list[str]:
    return [atom.value for atom in each(Constant, value) if isinstance(atom.value, str)]


def numbers(value: Value) -> list[float]:
    constants = (atom.value for atom in each(Constant, value))
    known = [number for number in constants if not isinstance(number, str | bool)]
    return known + [atom.most for atom in each(Number, value)]


def clues_in(value: Value, depth: int = 2) -> list[str]:
    """The texts that may end up in a request that is made of it."""
    found = [*strings(value), *(piece.text for piece in each(Piece, value))]
    for box in each(Box, value) if depth else ():
        spend(len(box.fields))
        found += (clue for inner in box.fields.values() for clue in clues_in(inner, depth - 1))
    return found


def is_one(kind: str, word: str) -> bool:
    return word in load.words("surroundings/reading", kind)
