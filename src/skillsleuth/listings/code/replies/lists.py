"""What functions do with lists and tables."""

import re

from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Box,
    Call,
    Closure,
    Constant,
    Foreign,
    Length,
    Number,
    Piece,
    Value,
    each,
    is_one,
    listed,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.model.reading import ANY, ITEM, Shape, Use

SOME_ELEMENTS = 5


def visited(call: Call) -> Value:
    """What its function gives for an item."""
    if documents := tuple(s for s in each(Shape, call.owner) if s.depth and s.has(Use.HTML)):
        for shape in documents:
            shape.least = max(shape.least, SOME_ELEMENTS)
        return call.apply(call.argument(), [(Number(),), documents])
    owner, function = call.owner, union(call.argument(), call.named.fields.get("key", ()))
    if each(Closure, owner) or (
        call.is_python and call.name == "map"
    ):  # Python's map(function, list)
        owner, function = call.argument(), call.owner
    items = parts.items(_unwrapped(owner))
    if call.name.startswith("reduce"):
        return call.apply(function, [call.argument(1), items])
    second = items if call.name in ("sort", "toSorted") else (Number(),)
    # In place of a function, lodash takes a field's name, or the fields that an item must have.
    named = (parts.member(items, name) for name in strings(function))
    wanted = (field for box in each(Box, function) for field in box.fields.items())
    tests = (parts.compared(parts.member(items, name), value) for name, value in wanted)
    return union(call.apply(function, [items, second]), *named, *tests)


def some(call: Call) -> Value:
    """What a filter tests for is what the code hopes to find."""
    for box in each(Box, call.owner) if call.name == "set" else ():  # of a Map
        parts.compared(call.argument(), ())
        box.add(ANY, call.argument(1))
    verdict = visited(call)
    if "sort" not in call.name.lower():
        parts.weigh(parts.tests_in(verdict), is_welcome=True)
    return _unwrapped(call.argument() if each(Closure, call.owner) else call.owner)


def one(call: Call) -> Value:
    if call.is_python and call.name == "pop" and strings(call.argument()):
        return get(call)
    if call.is_python and call.name == "find":
        return search(call)
    if call.name == "sample" and call.given:
        parts.item(call.owner, (Number(max(numbers(call.argument()), default=0)),))
        return call.owner
    return parts.items(some(call))


def closest(call: Call) -> Value:
    """A fuzzy search for the owner among the items of the argument."""
    parts.compared(parts.items(call.argument()), call.owner)
    return ()


def table(call: Call) -> Value:
    """One that is made of pairs, and will be searched."""
    keys, values = (parts.item(parts.items(call.owner), (Constant(at),)) for at in (0, 1))
    parts.compared(keys, ())
    return (Box({ANY: listed(()) if call.name == "defaultdict" else values}),)


def join(call: Call) -> Value:
    is_glue = call.is_python and not any(isinstance(atom, Box | Shape) for atom in call.owner)
    items = parts.items(call.argument() if is_glue and call.given else call.owner)
    mark(items, Use.TEXT if call.is_python else Use.NONE)
    return parts.joined(items)


def add(call: Call) -> Value:
    is_many = call.name in ("extend", "concat")
    for box in each(Box, call.owner):
        box.add(ITEM, parts.items(union(*call.given)) if is_many else union(*call.given))
    mark(call.owner, Use.MEASURED if call.name == "concat" else Use.LIST)
    if call.name == "concat" and not call.given:  # Buffer.concat(chunks)
        return parts.items(call.owner)
    return union(call.owner, *call.given)


def get(call: Call) -> Value:
    found, keys = call.owner, strings(call.argument())
    if len(keys) != 1:
        return parts.defaulted(parts.item(found, call.argument()), call.argument(1))
    if any(shape.depth and shape.has(Use.XML) for shape in each(Shape, found)):
        return call.member(found, f"@{keys[0]}", is_key=True)  # an element's attribute
    for key in (
        keys if call.is_python or "/" in keys[0] else re.findall(r"[^.\[\]]+", keys[0])
    ):  # lodash's path
        is_index = key.isdecimal() and len(key) < 3 and not call.is_python
        found = (
            parts.item(found, (Constant(int(key)),))
            if is_index
            else call.member(found, key, is_key=True)
        )
    return parts.defaulted(found, call.argument(1))


def entries(call: Call) -> Value:
    owner = _unwrapped(call.owner)
    mark(owner, Use.MAP)
    values, keys = parts.item(owner, ()), (Piece(""),)
    pair = (Box({"[0]": keys, "[1]": values}),)
    return listed({"keys": keys, "values": values}.get(call.name, pair))


def numbered(call: Call) -> Value:
    lists = [call.owner, *call.given] if call.name == "zip" else [listed((Number(),)), call.owner]
    return listed((Box({f"[{at}]": parts.items(value) for at, value in enumerate(lists)}),))


def search(call: Call) -> Value:
    if "Own" not in call.name:
        mark(call.owner, Use.TEXT if "with" in call.name.lower() else Use.MEASURED)
    return union(parts.searched(call.owner, call.argument()), (Number(),) * ("Of" in call.name))


def length(call: Call) -> Value:
    mark(owner := _unwrapped(call.owner), Use.MEASURED)
    return tuple(map(Length, each(Shape, owner))) or (Number(),)


def count(call: Call) -> Value:
    everything = union(call.owner, *call.given, *call.named.fields.values())
    if is_one("totals", call.name) and call.is_python and not call.given:
        mark(found := one(call), Use.NONE if call.named.fields else Use.NUMBER)
        return found
    return (
        listed(parts.reckoned(everything)) if call.name == "range" else parts.reckoned(everything)
    )


def _unwrapped(value: Value) -> Value:
    """A package may give the body itself."""
    whole = (a.reading.shape for a in each(Foreign, value) if a.reading)
    return union(tuple(a for a in value if not isinstance(a, Foreign)), tuple(whole))
