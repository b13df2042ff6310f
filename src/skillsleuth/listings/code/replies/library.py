"""What the languages' own functions, and the best known packages, do with a reply.

`_.map(list, f)` and `sorted(list)` are taken as methods of their first argument.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Closure,
    Constant,
    Foreign,
    Length,
    Number,
    Piece,
    Resolver,
    Value,
    bodies,
    each,
    inside,
    is_one,
    listed,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.model.reading import ELEMENT, INNER, ITEM, PIECE, Shape, Use

_SOME_ELEMENTS = 5

Apply = Callable[[Value, Sequence[Value]], Value]


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    owner: Value
    given: Sequence[Value]
    named: Box
    apply: Apply
    is_python: bool = False

    def argument(self, at: int = 0) -> Value:
        return self.given[at] if at < len(self.given) else ()


def knows(name: str) -> bool:
    return name in _effects()


def is_list(value: Value) -> bool:
    return any(ITEM in box.fields for box in each(Box, value))


def result(call: Call, foreign: list[Foreign]) -> Value | None:
    """None if it is not known, or may be a request, as a client's `get` is."""
    is_data = bool(each(Shape, call.owner))
    is_plain = any(is_one("inert", atom.names[0]) for atom in foreign)
    if is_one("asked", call.name):
        return tuple(map(Asked, strings(union(*call.given, *call.named.fields.values())) or [""]))
    if not (effect := _effects().get(call.name)):
        return None
    if is_one("verbs", call.name) and not (is_data or is_plain or each(Box, call.owner)):
        is_kept = (
            call.is_python and not foreign and not any("/" in s for s in strings(call.argument()))
        )
        if not is_kept or each(Piece, call.argument()):
            return None
    is_package = call.owner and foreign and not (is_data or is_plain)
    if is_package and effect in (_some, _one) and not each(Closure, union(*call.given)):
        return None  # such as events.list() or request.set()
    if effect is _parsed and call.given and not (is_plain or bodies(union(*call.given))):
        return None  # a feed's parser, which is given its address
    if not call.owner or (foreign and not any(atom.reading for atom in foreign)):
        if call.name not in ("then", "catch", "get") or is_plain:
            call = replace(call, owner=call.argument(), given=call.given[1:])
    elif effect in (_parsed, _xml, _html) and call.given and not is_data:
        call = replace(call, owner=call.argument(), given=call.given[1:])  # parser.parse(text)
        effect = (
            _xml
            if effect is _parsed and "xml" in repr([a.names for a in foreign]).lower()
            else effect
        )
    if call.name == "load" and not any("json" in atom.names for atom in foreign):
        effect = _html
    if call.name == "parse" and any(
        "xml" in name.lower() or name == "ET" for a in foreign for name in a.names
    ):
        effect = _xml
    return effect(call)


def call_back(apply: Apply, callback: Closure, response: Value, body: Value) -> None:
    """As Node's packages do: with a response, or with an error, a response and its body."""
    names = (
        [part.text.lower() for part in callback.term.parts[0].parts] if callback.term.parts else []
    )
    has_error = len(names) > 1 or any(name.startswith("err") or name == "e" for name in names)
    apply((callback,), [(), response, body] if has_error else [response])


@cache
def _effects() -> dict[str, Callable[[Call], Value]]:
    kinds = load.entry("surroundings/reading", "functions")
    return {name: _EFFECTS[kind] for kind, names in kinds.items() for name in names.split()}


def _marking(use: Use, *, gives: Value | None = None) -> Callable[[Call], Value]:
    def effect(call: Call) -> Value:
        mark(call.owner, use)
        return call.owner if gives is None else gives

    return effect


def _then(call: Call) -> Value:
    call.apply(call.argument(1), [])
    return call.apply(call.argument(), [call.owner])


def _promise(call: Call) -> Value:
    box = Box()
    call.apply(call.owner, [(Resolver(box),), ()])
    return box.fields.get(ITEM, ())


def _listen(call: Call) -> Value:
    if not {"error", "timeout"} & set(strings(call.argument())):
        call.apply(call.argument(1), [call.owner])
    for callback in each(Closure, call.argument()):  # superagent's end
        call_back(call.apply, callback, call.owner, tuple(bodies(call.owner)))
    return call.owner


def _parsed(call: Call) -> Value:
    found = [
        inside(s, INNER) if s.depth and not s.has(Use.JSON) else (s,) for s in bodies(call.owner)
    ]
    mark(union(*found), Use.JSON)
    return union(*found, tuple(each(Box, call.owner)))


def _xml(call: Call) -> Value:
    mark(found := tuple(bodies(call.owner)), Use.XML)
    call.apply(union(*call.given), [(), found])
    return found


def _html(call: Call) -> Value:
    is_xml = any("xml" in text and text != "lxml" for text in strings(call.argument()))
    mark(found := tuple(bodies(call.owner)), Use.XML if is_xml else Use.HTML)
    return found


def _csv(call: Call) -> Value:
    mark(found := tuple(bodies(call.owner)), Use.CSV)
    return found


def select(call: Call) -> Value:
    """An element of a document goes by its selector."""
    documents = [shape for shape in each(Shape, call.owner) if shape.has(Use.XML | Use.HTML)]
    if not documents:
        return _one(call)
    if not strings(call.argument()):
        return call.argument() or call.owner  # $(element)
    selector = strings(call.argument())[0]
    for box in (call.named, *each(Box, union(*call.given[1:], call.named.fields.get("attrs", ())))):
        for key, value in box.fields.items():
            selector += "".join(f"[{key.rstrip('_')}={text}]" for text in strings(value)[:1])
    found: Value = ()
    for document in documents:
        document.form = ELEMENT
        found += inside(document, selector)
        mark(found, document.uses & (Use.XML | Use.HTML))
    if not re.search("(?i)all$|^select$|^getElements", call.name):
        return found
    for shape in each(Shape, found):
        shape.least = _SOME_ELEMENTS
    return listed(found)


def _each(call: Call) -> Value:
    """What its function gives for an item."""
    if documents := tuple(s for s in each(Shape, call.owner) if s.depth and s.has(Use.HTML)):
        return call.apply(call.argument(), [(Number(),), documents])
    owner, function = call.owner, union(call.argument(), call.named.fields.get("key", ()))
    if each(Closure, owner):  # Python's map(function, list)
        owner, function = call.argument(), call.owner
    items = parts.items(_unwrapped(owner))
    if call.name.startswith("reduce"):
        return call.apply(function, [call.argument(1), items])
    second = items if call.name in ("sort", "toSorted") else (Number(),)
    for name in strings(function):  # lodash's short hand
        parts.member(items, name)
    return call.apply(function, [items, second])


def _some(call: Call) -> Value:
    parts.weigh(parts.tests_in(_each(call)), is_welcome=True) if call.name != "sort" else _each(
        call
    )
    return _unwrapped(call.argument() if each(Closure, call.owner) else call.owner)


def _one(call: Call) -> Value:
    if call.is_python and call.name == "pop" and strings(call.argument()):
        return _get(call)
    if call.is_python and call.name == "find":
        return _search(call)
    return parts.items(_some(call))


def _unwrapped(value: Value) -> Value:
    """A package may give the body itself."""
    whole = (a.reading.shape for a in each(Foreign, value) if a.reading)
    return union(tuple(a for a in value if not isinstance(a, Foreign)), tuple(whole))


def _join(call: Call) -> Value:
    is_glue = (
        call.is_python and call.given and not each(Box, call.owner) and not each(Shape, call.owner)
    )
    items = parts.items(call.argument() if is_glue else call.owner)
    mark(items, Use.TEXT if call.is_python else Use.NONE)
    return parts.joined(items, *call.given[is_glue:])


def _add(call: Call) -> Value:
    is_many = call.name in ("extend", "concat")
    for box in each(Box, call.owner):
        box.add(ITEM, parts.items(union(*call.given)) if is_many else union(*call.given))
    mark(call.owner, Use.MEASURED if call.name == "concat" else Use.LIST)
    if call.name == "concat" and not call.given:  # Buffer.concat(chunks)
        return parts.items(call.owner)
    return union(call.owner, *call.given)


def _get(call: Call) -> Value:
    found = call.owner
    if not strings(call.argument()):
        return parts.defaulted(parts.item(found, call.argument()), call.argument(1))
    path = strings(call.argument())[0]
    for key in [path] if call.is_python else re.findall(r"[^.\[\]]+", path):
        is_index = key.isdecimal() and len(key) < 3 and not call.is_python
        found = parts.item(found, (Constant(int(key) if is_index else key),))
    return parts.defaulted(found, call.argument(1))


def _entries(call: Call) -> Value:
    owner = _unwrapped(call.owner)
    mark(owner, Use.MAP)
    values, keys = parts.item(owner, ()), (Piece(""),)
    pair = (Box({"[0]": keys, "[1]": values}),)
    return listed({"keys": keys, "values": values}.get(call.name, pair))


def _numbered(call: Call) -> Value:
    lists = [call.owner, *call.given] if call.name == "zip" else [listed((Number(),)), call.owner]
    return listed((Box({f"[{at}]": parts.items(value) for at, value in enumerate(lists)}),))


def _search(call: Call) -> Value:
    mark(
        call.owner,
        Use.TEXT
        if "with" in call.name.lower()
        else Use.NONE
        if "Own" in call.name
        else Use.MEASURED,
    )
    if each(Shape, call.owner) or each(Shape, call.argument()):
        return parts.searched(call.owner, call.argument())
    return ()


def _split(call: Call) -> Value:
    found = []
    for shape in bodies(call.owner):
        shape.uses |= Use.TEXT
        shape.form = shape.form or next(
            iter(strings(call.argument())), "\n" if "lines" in call.name else " "
        )
        found.append(inside(shape, PIECE))
    mark(union(*found), Use.LIST)
    return union(*found)


def _date(call: Call) -> Value:
    mark(
        call.owner, Use.DATE | (Use.NUMBER if re.search("timestamp|unix", call.name) else Use.NONE)
    )
    for shape in each(Shape, call.owner):
        shape.form = (
            next(iter(strings(call.argument())), shape.form)
            if call.name == "strptime"
            else shape.form
        )
    return ()


def _count(call: Call) -> Value:
    everything = union(call.owner, *call.given)
    if call.name in ("min", "max", "sum") and call.is_python and not call.given:
        mark(found := _one(call), Use.NONE if call.named.fields else Use.NUMBER)
        return found
    return (
        listed(parts.reckoned(everything)) if call.name == "range" else parts.reckoned(everything)
    )


def _length(call: Call) -> Value:
    mark(owner := _unwrapped(call.owner), Use.MEASURED)
    return tuple(map(Length, each(Shape, owner))) or (Number(),)


def _digits(call: Call) -> Value:
    mark(call.owner, Use.DIGITS)
    return (Number(max(numbers(call.owner), default=0)),)


def _is_a(call: Call) -> Value:
    kinds = " ".join(atom.names[0] for atom in each(Foreign, call.argument()))
    mark(call.owner, parts.use_of_type(kinds) if call.given else Use.LIST)
    return ()


_EFFECTS: dict[str, Callable[[Call], Value]] = {
    "same": _marking(Use.NONE),
    "text": _marking(Use.TEXT),
    "measured": _marking(Use.MEASURED),
    "number": _marking(Use.NUMBER, gives=(Piece(""),)),
    "said": lambda call: parts.joined(call.owner, *call.given, *call.named.fields.values()),
    "merged": lambda call: union(call.owner, *call.given),
    "body": lambda call: union(tuple(bodies(call.owner)), tuple(each(Piece, call.owner))),
    "mapped": lambda call: listed(_each(call)),
    "visited": _each,
    "some": _some,
    "one": _one,
    "select": select,
    "join": _join,
    "add": _add,
    "get": _get,
    "entries": _entries,
    "numbered": _numbered,
    "search": _search,
    "split": _split,
    "date": _date,
    "count": _count,
    "length": _length,
    "digits": _digits,
    "is_a": _is_a,
    "then": _then,
    "promise": _promise,
    "listen": _listen,
    "json": _parsed,
    "xml": _xml,
    "html": _html,
    "csv": _csv,
}
