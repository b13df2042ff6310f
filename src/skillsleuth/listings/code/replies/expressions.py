"""The values of expressions."""

import re
from contextlib import suppress

from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Box,
    Constant,
    Number,
    Scope,
    Test,
    Value,
    each,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.listings.code.replies.calls import call_value
from skillsleuth.listings.code.replies.syntax import formatted_numbers, spread_places
from skillsleuth.listings.code.replies.walker import Walker
from skillsleuth.listings.code.values.syntax import tag_of
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.reading import ITEM, Shape, Use

_LONGEST_TEXT = 300
_ESCAPE = re.compile(r"\\([^ux])")
_COUNTER = re.compile(r"^_?[ijkn]$|(?i:index|idx|count|num|pos|rand)")


def expression(walk: Walker, term: Term, scope: Scope) -> Value | None:
    """None if it is of another kind."""
    match term.kind:
        case Kind.NAME:
            return walk.named(term.text, scope)
        case Kind.STRING:
            text = term.text[:_LONGEST_TEXT]
            return (Constant(text if walk.is_python else _ESCAPE.sub(_unescaped, text)),)
        case Kind.LITERAL:
            return _literal(term.text)
        case Kind.MEMBER:
            return walk.member(walk.value(term.parts[0], scope), term.text)
        case Kind.ITEM:
            return _item(walk, term, scope)
        case Kind.CALL:
            return call_value(walk, term, scope)
        case Kind.OBJECT | Kind.LIST:
            return _built(walk, term, scope)
        case Kind.JOIN:
            return _text(walk, term, scope)
        case Kind.OR | Kind.AND | Kind.EQUALS | Kind.IN:
            return _logic(walk, term, *(walk.value(part, scope) for part in term.parts))
        case Kind.NOT:
            return parts.negated(walk.value(term.parts[0], scope))
    return None


def _item(walk: Walker, term: Term, scope: Scope) -> Value:
    owner, key = (walk.value(part, scope) for part in term.parts)
    if tag_of(term.parts[1]) == "Slice":
        mark(owner, Use.MEASURED)
        return owner
    if numbers(key) and term.parts[1].kind is not Kind.LITERAL:  # it may be counted up elsewhere
        key = union(key, (Number(),))
    if len(key) == 1 and strings(key):
        found = walk.member(owner, strings(key)[0], is_key=True)
    else:
        found = parts.item(owner, key, is_counter=bool(_COUNTER.search(term.parts[1].label)))
    mark(found, Use.REQUIRED if walk.is_python else Use.NONE)
    return found


def _built(walk: Walker, term: Term, scope: Scope) -> Value:
    values = [walk.value(p.parts[0] if p.kind is Kind.PAIR else p, scope) for p in term.parts]
    if term.kind is Kind.LIST:
        box, places = Box({ITEM: ()}), spread_places(term)
        if len(values) == 1 and places and each(Shape, values[0]):  # a copy
            mark(values[0], Use.LIST)
            return values[0]
        for at, value in enumerate(values):
            box.add(*((ITEM, parts.items(value)) if at in places else (f"[{at}]", value)))
        return (box,)
    box, spread = Box(), []
    for part, value in zip(term.parts, values, strict=True):
        if part.kind in (Kind.PAIR, Kind.FUNCTION):
            box.add(part.text, value)
        else:
            spread.append(value)
    return union((box,), *spread)


def _text(walk: Walker, term: Term, scope: Scope) -> Value:
    pieces = {part: walk.value(part, scope) for part in term.parts}
    for template in (part.text for part in term.parts if walk.is_python):
        for key in re.findall(r"%\((\w+)\)", template):  # "%(name)s" % reply
            parts.joined(walk.member(pieces[term.parts[-1]], key, is_key=True))
    for part in formatted_numbers(term):
        mark(pieces[part], Use.NUMBER)
    if tag_of(term) == "+":
        return parts.added(union(*pieces.values()), is_python=walk.is_python)
    return parts.joined(*pieces.values())


def _logic(walk: Walker, term: Term, left: Value, right: Value) -> Value:
    if term.kind is Kind.OR:
        return union(parts.defaulted(left, right), tuple(each(Test, right)))
    if term.kind is Kind.AND:
        return union(tuple(parts.tests_in(left)), right)
    if term.kind is Kind.IN:
        walk.found.note_test(term.parts[0], left, parts.items(tuple(each(Box, right))))
        return parts.searched(right, left)
    if any(part.kind is Kind.NOTHING for part in term.parts):
        return parts.negated(union(left, right))
    walk.found.note_test(term.parts[0], left, right)
    return parts.compared(left, right)


def _unescaped(escape: re.Match[str]) -> str:
    return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[1], escape[1])


def _literal(text: str) -> Value:
    if text in ("true", "false"):
        return (Constant(text == "true"),)
    with suppress(ValueError):
        if abs(number := float(text)) < 1e15:
            return (Constant(int(number) if number.is_integer() else number),)
    return ()
