"""Taking values apart, and comparing them."""

import math
from itertools import islice

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Constant,
    Foreign,
    Length,
    Number,
    Piece,
    Test,
    Value,
    bodies,
    each,
    inside,
    is_one,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.listings.code.replies.budget import spend
from skillsleuth.model.reading import ANY, ITEM, Shape, Use

_TYPES = {"string": Use.TEXT, "number": Use.NUMBER, "boolean": Use.FLAG}
_SOME_ITEMS = 5  # since a loop or a draw may count on several
_MOST_ITEMS = 100
_MOST_BOUNDS = 12


def member(owner: Value, name: str, *, is_key: bool = False) -> Value:
    """A name that `is_key` stood in brackets, and so is none of a library's."""
    return union(*(_member(atom, name, is_key) for atom in owner))


def _member(atom: object, name: str, is_key: bool) -> Value:
    match atom:
        case Shape() if name == "length" and not is_key:
            atom.uses |= Use.MEASURED
            return (Length(atom),)
        case Shape():
            if not is_key and is_one("content", name) and atom.has(Use.XML | Use.HTML):
                return (atom,)
            mark(found := inside(atom, name), atom.uses & Use.HTML)
            return found
        case Foreign(reading=None):
            return (Foreign((*atom.names[:5], name), atom.clues),)
        case Foreign(reading=reading) if reading:
            if is_one("body", name):
                return (reading.shape,)
            if reading.is_http and is_one("status", name) and not is_key:
                return (reading.status,)
            is_of_response = reading.is_http and is_one("response", name) and not is_key
            return () if is_of_response else _member(reading.shape, name, is_key)
        case Box(fields):
            return (
                (Number(),)
                if name == "length"
                else union(fields.get(name, ()), fields.get(ANY, ()))
            )
        case Asked(slot) if not is_one("kept", name):
            return (Asked(name) if "slots" in (slot, name) else atom,)
    return ()


def item(owner: Value, key: Value, *, is_counter: bool = False) -> Value:
    """`owner[key]`. A key that `is_counter` is named like an index."""
    found = [member(owner, name, is_key=True) for name in strings(key)[:12]]
    places = [int(at) for at in numbers(tuple(each(Constant, key))) if math.isfinite(at)]
    is_fixed = bool(places) and len(key) == 1 and 0 <= places[0] < _MOST_ITEMS
    is_index = any((numbers(key), each(Length, key))) or (is_counter and not key)
    is_open = len(strings(key)) < len(key) or not key
    for shape in bodies(owner) if is_open else ():
        if is_index:
            most = places[0] + 1 if is_fixed else max([_SOME_ITEMS - 1, *numbers(key)]) + 1
            shape.least = max(shape.least, int(min(most, _MOST_ITEMS)))
        elif any(place in key for place in (shape.fields.get(ITEM), *shape.places)):  # its own key
            shape.uses |= Use.MAP
        else:
            days = (asked.slot for asked in each(Asked, key) if "%" in asked.slot)
            shape.slots += (day for day in days if day not in shape.slots)
        found.append(inside(shape, f"[{places[0]}]" if is_fixed else ITEM if is_index else ANY))
    for box in each(Box, owner) if is_open else ():
        at = box.fields.get(f"[{places[0]}]") if is_fixed else None
        found += box.fields.values() if at is None else [at]
        for shape in each(Shape, key):  # a table that is looked up by a part of the reply
            if ANY in box.fields:  # it was filled from a reply too, which gets the same words
                _match(shape, ())
            for name in islice(box.fields, _MOST_ITEMS):
                if (place := name.strip("[]")).isdecimal() and len(place) < 10:
                    shape.literals.setdefault(int(place), 0)
                elif name[:1] != "[":
                    shape.literals.setdefault(name, 0)
    return union(*found, tuple(each(Asked, owner)))


def items(owner: Value, use: Use = Use.LIST) -> Value:
    """What a loop over it gets. That is chunks, of a response."""
    found = [value for box in each(Box, owner) for value in box.fields.values()]
    chunks = tuple(each(Foreign, owner))
    for shape in each(Shape, owner):
        shape.uses |= use
        found.append(inside(shape, ITEM))
    return union(*found, chunks)


def joined(*pieces: Value) -> Value:
    """A text that is made of these. A body may be gathered so, chunk by chunk."""
    atoms = union(*pieces)
    mark(atoms, Use.SAID)
    kept = (
        a for a in atoms if isinstance(a, Piece | Foreign) or (isinstance(a, Shape) and not a.depth)
    )
    return union(tuple(kept), tuple(map(Piece, strings(atoms)))) or (Piece(""),)


def added(both: Value, *, is_python: bool) -> Value:
    is_text = bool(strings(both) or each(Piece, both))
    if not is_text and any((numbers(both), each(Length, both))):
        return reckoned(both)
    if not is_text and (each(Box, both) or not each(Foreign, both)):
        return both  # two lists, or there is no telling
    mark(both, Use.TEXT if is_python else Use.NONE)
    return joined(both)


def reckoned(operands: Value) -> Value:
    mark(operands, Use.NUMBER)
    return (Number(max(numbers(operands), default=0)),)


def ordered(left: Value, right: Value) -> None:
    """One is less than the other."""
    for ours, theirs in ((left, right), (right, left)):
        bounds = numbers(tuple(each(Constant, theirs)))
        mark(ours, Use.NUMBER if numbers(theirs) else Use.NONE)
        for shape in (*each(Shape, ours), *(length.of for length in each(Length, ours))):
            shape.bounds = list(dict.fromkeys([*shape.bounds, *bounds]))[:_MOST_BOUNDS]


def compared(left: Value, right: Value) -> Value:
    tests: list[Test] = []
    spend(len(left) * len(right) // 4)
    for ours, theirs in ((left, right), (right, left)):
        literals = [constant.value for constant in each(Constant, theirs)]
        for length in each(Length, ours):
            length.of.literals |= dict.fromkeys(numbers(theirs), 0)
        for shape in each(Shape, ours):
            for literal in literals:
                if literal in (*_TYPES, "undefined", "object"):  # typeof leaves no trace
                    shape.uses |= _TYPES.get(str(literal), Use.NONE)
                else:
                    shape.literals.setdefault(literal, 0)
                    tests.append(Test(shape, literal))
            _match(shape, theirs)
    return tuple(tests)


def searched(whole: Value, part: Value) -> Value:
    """Whether `part` is in `whole`."""
    tests = list(compared(items(tuple(each(Box, whole))), part)) if each(Box, whole) else []
    for box in each(Box, whole):
        if keys := tuple(Constant(key) for key in box.fields if key[:1] != "["):
            tests += compared(keys, part)
    for shape in () if each(Box, whole) else each(Shape, part):
        _match(shape, whole)
    for shape in each(Shape, whole):
        _match(shape, part)
        for text in strings(part):
            shape.sought.setdefault(text, 0)
            tests.append(Test(shape, text, is_search=True))
    return tuple(tests)


def _match(shape: Shape, other: Value) -> None:
    slots = ["" if asked.slot == "slots" else asked.slot for asked in each(Asked, other)]
    if slots or not any((each(Constant, other), each(Shape, other), numbers(other))):
        shape.slots += (slot for slot in slots or [""] if slot not in shape.slots)
    elif each(Shape, other):
        shape.uses |= Use.LINKED


def tests_in(value: Value) -> list[Test]:
    mark(value, Use.TESTED)
    return [*each(Test, value), *(Test(shape, True) for shape in each(Shape, value))]


def negated(value: Value) -> Value:
    return tuple(Test(t.shape, t.literal, not t.holds, t.is_search) for t in tests_in(value))


def weigh(tests: list[Test], *, is_welcome: bool) -> None:
    """Notes whether the code goes on if they hold."""
    for test in tests:
        weights: dict = test.shape.sought if test.is_search else test.shape.literals  # type: ignore[type-arg]
        if test.holds == is_welcome or not weights.get(test.literal):
            weights[test.literal] = 1 if test.holds == is_welcome else -1


def defaulted(value: Value, default: Value) -> Value:
    """A default shows what kind of thing was expected."""
    if any(ITEM in box.fields for box in each(Box, default)):
        mark(value, Use.LIST)
    elif numbers(tuple(each(Constant, default))):
        mark(value, Use.NUMBER)
    # Left in, it would be taken for something that the reply is compared with.
    return (
        union(value, tuple(each(Shape, default))) if each(Shape, value) else union(value, default)
    )


def use_of_type(annotation: str) -> Use:
    kinds = load.entry("surroundings/reading", "types")
    found = (
        k
        for k in kinds
        if load.pattern("surroundings/reading", "types", k, flags=0).search(annotation)
    )
    return Use[next(found, "NONE")]
