"""What the languages' own functions, and the best known packages, do with a reply.

`_.map(list, f)` and `sorted(list)` are taken as methods of their first argument.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies import formats, lists, parts
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Call,
    Closure,
    Foreign,
    Number,
    Piece,
    Resolver,
    Value,
    bodies,
    each,
    is_one,
    listed,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.model.reading import ITEM, Shape, Use

Effect = Callable[[Call], Value]

_FIELD = re.compile(r"\{(\w{0,40})(:[^{}]*)?[^{}]*\}")


def knows(name: str) -> bool:
    return name in _effects()


def result(call: Call, foreign: list[Foreign]) -> Value | None:
    """None if it is not known, or may be a request, as a client's `get` is."""
    if is_one("asked", call.name):
        return tuple(map(Asked, strings(union(*call.given, *call.named.fields.values())) or [""]))
    is_data = bool(each(Shape, call.owner))
    is_plain = any(is_one("inert", atom.names[0]) for atom in foreign)
    effect = _effects().get(call.name)
    if not effect or (not (is_data or is_plain) and _may_be_request(call, effect, foreign)):
        return None
    is_function = not call.owner or (foreign and not any(atom.reading for atom in foreign))
    is_parser = effect in (formats.parsed, formats.xml) and call.given and not is_data
    if is_parser or (is_function and (is_plain or call.name not in ("then", "catch", "get"))):
        call = replace(call, owner=call.argument(), given=call.given[1:])
    if effect is formats.parsed:  # `load` and `parse` are the names of every format
        package = " ".join(name for atom in foreign for name in atom.names)
        if re.search(r"(?i:xml)|\bET\b", package):
            effect = formats.xml
        elif call.name == "parse" and _is_of_a_date(call, package):
            effect = formats.date
        elif call.name == "load" and "json" not in package:
            effect = formats.html
    return effect(call)


def _is_of_a_date(call: Call, package: str) -> bool:
    is_field = any(shape.depth for shape in each(Shape, call.owner))
    return package.startswith("Date") or (call.is_python and is_field)


def _may_be_request(call: Call, effect: Effect, foreign: list[Foreign]) -> bool:
    given = union(*call.given)
    if effect is formats.parsed:  # a feed's parser is given its address
        return bool(call.given) and not bodies(given)
    if effect in (lists.some, lists.one):  # such as events.list() or request.set()
        return bool(call.owner and foreign) and not each(Closure, given)
    if not is_one("verbs", call.name) or each(Box, call.owner):
        return False
    is_address = each(Piece, call.argument()) or any("/" in s for s in strings(call.argument()))
    return bool(foreign or is_address or not call.is_python)


def call_back(call: Call, callback: Closure, response: Value) -> None:
    """As Node's packages do: with a response, or with an error, a response and its body."""
    names = [part.text.lower() for part in callback.term.parts[0].parts]
    has_error = len(names) > 1 or any(name.startswith("err") or name == "e" for name in names)
    call.apply((callback,), [(), response, tuple(bodies(response))] if has_error else [response])


@cache
def _effects() -> dict[str, Effect]:
    kinds = load.entry("surroundings/reading", "functions")
    return {name: _EFFECTS[kind] for kind, names in kinds.items() for name in names.split()}


def _marking(use: Use, *, gives: Value | None = None) -> Effect:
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
        call_back(call, callback, call.owner)
    return call.owner


def _said(call: Call) -> Value:
    if call.name == "format" and not call.is_python and formats.date_format(call.argument()):
        return _today(call)
    everything = union(call.owner, *call.given, *call.named.fields.values())
    spread = call.named.fields.get("", ())
    for template in strings(call.owner):
        for at, (key, form) in enumerate(_FIELD.findall(template)):
            given = call.argument(int(key or at)) if key.isdecimal() or not key else ()
            field = call.member(spread, key, is_key=True) if spread else ()  # format(**reply)
            value = union(given, call.named.fields.get(key or "?", ()), field)
            mark(value, Use.SAID | Use.NUMBER if form.endswith(tuple("df,%")) else Use.SAID)
    return parts.joined(everything, tuple(bodies(everything)))


def _today(call: Call) -> Value:
    """A date that the code spells is taken for today's, if a reply is searched for it."""
    return Piece(""), Asked(formats.date_format(call.argument() or call.owner) or "%Y-%m-%d")


def _settled(call: Call) -> Value:
    return listed((Box({"value": parts.items(call.owner)}),))


def _digits(call: Call) -> Value:
    mark(call.owner, Use.DIGITS)
    return (Number(max(numbers(call.owner), default=0)),)


def _is_a(call: Call) -> Value:
    kinds = " ".join(atom.names[0] for atom in each(Foreign, call.argument()))
    mark(call.owner, parts.use_of_type(kinds) if call.given else Use.LIST)
    return ()


_EFFECTS: dict[str, Effect] = {
    "same": _marking(Use.NONE),
    "text": _marking(Use.TEXT),
    "measured": _marking(Use.MEASURED),
    "number": _marking(Use.NUMBER, gives=(Piece(""),)),
    "said": _said,
    "spelt": _today,
    "calendar": lambda _: (Number(31),),
    "first": lambda call: parts.items(call.owner),
    "settled": _settled,
    "closest": lists.closest,
    "table": lists.table,
    "searched_text": lambda call: _marking(Use.TEXT)(replace(call, owner=union(*call.given[-1:]))),
    "merged": lambda call: union(call.owner, *call.given),
    "body": lambda call: union(tuple(bodies(call.owner)), tuple(each(Piece, call.owner))),
    "mapped": lambda call: listed(lists.visited(call)),
    "visited": lists.visited,
    "some": lists.some,
    "one": lists.one,
    "select": formats.select,
    "join": lists.join,
    "add": lists.add,
    "get": lists.get,
    "entries": lists.entries,
    "numbered": lists.numbered,
    "search": lists.search,
    "split": formats.split,
    "date": formats.date,
    "count": lists.count,
    "length": lists.length,
    "digits": _digits,
    "is_a": _is_a,
    "then": _then,
    "promise": _promise,
    "listen": _listen,
    "json": formats.parsed,
    "xml": formats.xml,
    "html": formats.html,
    "csv": formats.csv,
}
