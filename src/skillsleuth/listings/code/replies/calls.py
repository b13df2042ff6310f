"""What a call gives: one of the skill's own functions, a package's, or the language's."""

from collections.abc import Sequence
from typing import Protocol

from skillsleuth.listings.code.replies import library
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Closure,
    Foreign,
    Resolver,
    Scope,
    Value,
    bodies,
    clues_in,
    each,
    is_one,
    strings,
    union,
)
from skillsleuth.listings.code.replies.models import declare
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.reading import ITEM, Reading, Shape, Use

_ADDRESSES = ("url", "uri", "path", "host", "hostname")
_MOST_CLUES = 40
_MOST_NAMESAKES = 4


class Walker(Protocol):
    is_python: bool
    by_name: dict[str, Value]

    def value(self, term: Term, scope: Scope) -> Value: ...
    def member(self, owner: Value, name: str) -> Value: ...
    def remember(self, name: str, value: Value) -> None: ...
    def run(self, closure: Closure, given: Sequence[Value], named: Box | None = None) -> Value: ...


class Calls:
    def __init__(self, walk: Walker) -> None:
        self._walk = walk
        self.readings: dict[object, Reading] = {}

    def value(self, term: Term, scope: Scope) -> Value:
        walk, callee = self._walk, term.parts[0]
        given = [walk.value(argument, scope) for argument in term.arguments]
        pairs = (part for part in term.parts[1:] if part.kind is Kind.PAIR)
        named = Box({pair.text: walk.value(pair.parts[0], scope) for pair in pairs})
        is_method, name = callee.kind is Kind.MEMBER, callee.label
        if name == "require" and given:
            return self._required(strings(given[0]))
        owner = self._owner(callee, scope) if is_method else ()
        is_data = bool(each(Shape, owner) or each(Asked, owner)) or library.is_list(owner)
        if not is_method:
            called = walk.value(callee, scope)
        elif is_data or any(map(_is_client, each(Foreign, owner))):
            called = ()
        else:
            called = walk.member(owner, name)
        if is_one("saves", name):
            for box in each(Box, union(*given)):
                for key, value in box.fields.items():
                    walk.remember(key, value)
        call = library.Call(name, owner, given, named, self.apply, walk.is_python)
        is_own = bool(each(Closure, called) or each(Resolver, called))
        found = self.apply(called, given, named) if is_own else ()
        if is_own and (not is_method or each(Box, owner)):
            return found
        if is_one("parses", name) or name in ("model_validate", "parse_obj", "from_dict"):
            found = union(
                found, self.apply(tuple(each(Closure, owner)), [], Box({"": union(*given)}))
            )
        foreign = each(Foreign, owner if is_method else called)
        if not is_method and (documents := [s for s in each(Shape, called) if s.has(Use.HTML)]):
            return library.select(library.Call("find", tuple(documents), given, named, self.apply))
        if (known := library.result(call, foreign)) is not None:
            return union(found, known)
        if not (foreign or owner or is_own) and is_one("verbs", name):
            foreign = [Foreign(("client",))]  # one that was handed in, maybe
        return union(
            found, *(self._foreign(term, atom, call) for atom in foreign[:_MOST_NAMESAKES])
        )

    def apply(self, called: Value, given: Sequence[Value], named: Box | None = None) -> Value:
        for resolver in each(Resolver, called):
            resolver.box.add(ITEM, union(*given[:1]))
        found = []
        for closure in each(Closure, called)[:_MOST_NAMESAKES]:
            if closure.term.kind is Kind.FUNCTION:
                found.append(self._walk.run(closure, given, named))
                continue
            body = closure.term.parts[-1].parts
            makers = [step for step in body if step.text in ("constructor", "__init__")]
            for maker in (step for step in makers if step.kind is Kind.FUNCTION):
                self._walk.run(Closure(maker, closure.scope), given, named)
            if named and not makers:  # a model, which is made of the reply or of its parts
                whole = named.fields.get("", ())
                for shape in bodies(whole):
                    declare(shape, closure.term, self._walk.by_name)
                found.append((*bodies(whole),) or (named,))
        return union(*found)

    def _owner(self, callee: Term, scope: Scope) -> Value:
        """In client.chat.completions.create(), the members are not those of a reply."""
        owner = base = callee.parts[0]
        if library.knows(callee.text) and not is_one("verbs", callee.text):
            return self._walk.value(owner, scope)
        while base.kind is Kind.MEMBER and base.parts[0].label not in ("this", "self"):
            base = base.parts[0]
        if base is not owner and base.kind in (Kind.NAME, Kind.MEMBER):
            made = [a for a in each(Foreign, self._walk.value(base, scope)) if a.reading]
            if clients := tuple(a for a in made if a.reading and not a.reading.is_http):
                return clients
        return self._walk.value(owner, scope)

    def _required(self, names: list[str]) -> Value:
        if not names or not names[0].startswith((".", "/")):
            return tuple(Foreign((name,)) for name in names[:1])
        path = names[0].removesuffix(".js").removesuffix("/index")
        return self._walk.by_name.get(f"./{path.rpartition('/')[2]}", ())

    def _foreign(self, term: Term, callee: Foreign, call: library.Call) -> Value:
        names = tuple(dict.fromkeys((*callee.names[:6], call.name)))
        if is_one("inert", names[0]):
            self.apply(union(*call.given), [])
            return tuple(each(Shape, union(*call.given[:1])))
        everything = union(*call.given, (call.named,))
        handed = (clue for atom in each(Foreign, everything) for clue in atom.clues)
        places = (box.fields.get(key, ()) for box in each(Box, everything) for key in _ADDRESSES)
        is_request = is_one("verbs", call.name) or is_one("clients", call.name)
        address = union(call.argument() if is_request else (), *places)
        paths = [f"/{clue}" for clue in clues_in(address, depth=0)]
        found = (*callee.clues, *paths, *clues_in(everything), *handed)
        clues = tuple(dict.fromkeys(c for c in found if c and " " not in c))[:_MOST_CLUES]
        is_http = any(is_one("clients", name) for name in names)
        key = (term, clues)
        if call.name == "request" and callee.reading:  # http.client, which answers a later call
            callee.reading.clues = clues
        reading = self.readings.setdefault(key, Reading(names, clues, is_http))
        is_body = any(is_one("gives_body", name) for name in names) and not any(
            "resolveWithFullResponse" in box.fields for box in each(Box, everything)
        )
        response = (Foreign(names, clues, reading),)
        for callback in each(Closure, everything):
            library.call_back(self.apply, callback, response, (reading.shape,))
        return (reading.shape,) if is_body and call.name != "defaults" else response


def _is_client(atom: Foreign) -> bool:
    return bool(atom.reading) or is_one("clients", atom.names[0]) or is_one("inert", atom.names[0])
