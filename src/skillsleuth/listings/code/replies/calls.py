"""What a call gives: one of the skill's own functions, a package's, or the language's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from skillsleuth.listings.code.replies import formats, library, parts
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Call,
    Closure,
    Foreign,
    Resolver,
    Scope,
    Value,
    bodies,
    clues_in,
    each,
    is_one,
    mark,
    strings,
    union,
)
from skillsleuth.listings.code.replies.models import declare
from skillsleuth.listings.code.replies.modules import required
from skillsleuth.listings.code.replies.syntax import spread_places
from skillsleuth.listings.code.replies.walker import Walker
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.reading import ITEM, STORE, Reading, Shape, Use

_ADDRESSES = ("url", "uri", "path", "host", "hostname")
_STORES = ("TableName", "Key")
_THIS = "$(this)"  # the elements that cheerio last went through
_MOST_CLUES = 40
_MOST_NAMESAKES = 4


def call_value(walk: Walker, term: Term, scope: Scope) -> Value:
    callee = term.parts[0]
    values, spread = (walk.value(part, scope) for part in term.arguments), spread_places(term)
    given = [parts.items(value) if at in spread else value for at, value in enumerate(values)]
    pairs = (part for part in term.parts[1:] if part.kind is Kind.PAIR)
    named = Box({pair.text: walk.value(pair.parts[0], scope) for pair in pairs})
    is_method, name = callee.kind is Kind.MEMBER, callee.label
    if name == "require" and given:
        return union(*(required(walk, path) for path in strings(given[0])[:1]))
    owner = _owner(walk, callee, scope) if is_method else ()
    if passed := ((named,) if name == "cls" else _passed_on(walk, name, owner, given)):
        return passed
    called = _method(walk, owner, name) if is_method else walk.value(callee, scope)
    if not (is_method or library.knows(name)):  # it may have been imported under another
        name = next(
            (a.names[-1] for a in each(Foreign, called) if library.knows(a.names[-1])), name
        )
    if name == "each" and each(Shape, owner):
        walk.by_name[_THIS] = owner
    for box in each(Box, union(*given)) if is_one("saves", name) else ():
        for key, value in box.fields.items():
            walk.remember(key, value)
    is_own = bool(each(Closure, called) or each(Resolver, called))
    found = _apply(walk, called, given, named) if is_own else ()
    if is_own and (not is_method or each(Box, owner)):
        return found
    if is_one("validates", name):
        found = union(found, _apply(walk, owner, [], Box({"": union(*given)})))
    call = Call(name, owner, given, named, partial(_apply, walk), walk.member, walk.is_python)
    if not is_method and (pages := tuple(s for s in each(Shape, called) if s.has(Use.HTML))):
        is_this = any(argument.text == "this" for argument in term.arguments[:1])
        chosen = walk.by_name.get(_THIS, pages) if is_this else pages
        return formats.select(replace(call, name="find", owner=chosen))  # cheerio's $
    foreign = each(Foreign, owner if is_method else called)
    if (known := library.result(call, foreign)) is not None:
        return union(found, known)
    if not (foreign or owner or is_own) and is_one("verbs", name):
        foreign = [Foreign(("client",))]  # one that was handed in, maybe
    return union(found, *(_foreign(walk, term, atom, call) for atom in foreign[:_MOST_NAMESAKES]))


def _passed_on(walk: Walker, name: str, owner: Value, given: Sequence[Value]) -> Value:
    """What `f.call(this, x)` and `pool.submit(f, x)` give."""
    if name in ("bind", "call") and not walk.is_python and each(Closure, owner):
        return owner if name == "bind" else _apply(walk, owner, given[1:])
    for at, value in enumerate(given) if is_one("runs", name) else ():
        if each(Closure, value):
            return _apply(walk, value, given[at + 1 :])
    return ()


def _apply(walk: Walker, called: Value, given: Sequence[Value], named: Box | None = None) -> Value:
    for resolver in each(Resolver, called):
        resolver.box.add(ITEM, union(*given[:1]))
    found = []
    for closure in each(Closure, called)[:_MOST_NAMESAKES]:
        if closure.term.kind is Kind.FUNCTION:
            found.append(walk.run(closure, given, named))
            continue
        methods = (step for step in closure.term.parts[-1].parts if step.kind is Kind.FUNCTION)
        if maker := next((m for m in methods if m.text in ("constructor", "__init__")), None):
            walk.run(Closure(maker, closure.scope), given, named)
        elif named:  # a model, which is made of the reply or of its parts
            for shape in (whole := bodies(named.fields.get("", ()))):
                declare(shape, closure.term, walk.by_name)
            found.append(tuple(whole) or (named,))
    return union(*found)


def _owner(walk: Walker, callee: Term, scope: Scope) -> Value:
    """In client.chat.completions.create(), the members are not those of a reply."""
    owner = base = callee.parts[0]
    if library.knows(callee.text) and not is_one("verbs", callee.text):
        return walk.value(owner, scope)
    while base.kind is Kind.MEMBER and base.parts[0].label not in ("this", "self"):
        base = base.parts[0]
    if base is not owner and base.kind in (Kind.NAME, Kind.MEMBER) and not _is_body(owner):
        made = each(Foreign, walk.value(base, scope))
        if clients := tuple(atom for atom in made if atom.reading and not atom.reading.is_http):
            return clients
    return walk.value(owner, scope)


def _is_body(member: Term) -> bool:
    return any(is_one("body", word) for word in member.dotted.split(".")[1:])


def _method(walk: Walker, owner: Value, name: str) -> Value:
    """The skill's own of this name, unless the owner is known to be something else."""
    is_list = any(ITEM in box.fields for box in each(Box, owner))
    is_package = any(
        atom.reading or is_one("clients", atom.names[0]) or is_one("inert", atom.names[0])
        for atom in each(Foreign, owner)
    )
    is_data = bool(each(Shape, owner)) and library.knows(name)
    if is_list or is_package or is_data or each(Asked, owner):
        return ()
    return walk.member(tuple(atom for atom in owner if not isinstance(atom, Shape)), name)


def _foreign(walk: Walker, term: Term, callee: Foreign, call: Call) -> Value:
    """Any call to a package may be a request, and so has a reading."""
    names = tuple(dict.fromkeys((*callee.names[:6], call.name)))
    everything = union(*call.given, (call.named,))
    if is_one("inert", names[0]):
        call.apply(everything, [])
        return tuple(each(Shape, call.argument()))
    options = each(Box, everything)
    is_request = is_one("verbs", call.name) or is_one("clients", call.name)
    places = (box.fields.get(key, ()) for box in options for key in _ADDRESSES)
    address = union(call.argument() if is_request else (), *places)
    paths = (f"/{clue}" for clue in clues_in(address, depth=0))
    handed = (clue for atom in each(Foreign, everything) for clue in atom.clues)
    stores = [box.fields.get(key, ()) for box in options for key in _STORES]
    stores += call.given[:1] if call.name == "Table" else ()
    stored = (STORE + name for name in strings(union(*stores)))
    found = (*callee.clues, *stored, *paths, *clues_in(everything), *handed)
    clues = tuple(dict.fromkeys(clue for clue in found if clue and " " not in clue))[:_MOST_CLUES]
    is_http = any(is_one("clients", name) for name in names)
    mark(address, Use.ADDRESS if is_http and not clues_in(address, depth=0) else Use.NONE)
    reading = walk.found.calls.setdefault((term, clues), Reading(names, clues, is_http))
    response: Value = (Foreign(names, clues, reading),)
    call.apply(tuple(each(Resolver, everything)), [response])
    for callback in each(Closure, everything):
        library.call_back(call, callback, response)
    is_whole = call.name == "defaults" or any(
        "resolveWithFullResponse" in o.fields for o in options
    )
    return (reading.shape,) if is_one("gives_body", names[0]) and not is_whole else response
