"""What one condition compares, and which requests it lets through."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile

from skillsleuth.corpora.conditions import means
from skillsleuth.listings.code.conditions.names import Names, Value
from skillsleuth.listings.code.conditions.syntax import operands, quote_of, written
from skillsleuth.listings.code.values.syntax import operator_of
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.conditions import Clue, Comparison

Needs = tuple[frozenset[str], ...]

_ORDERS = ("<", ">", "<=", ">=", "%")
_MOST_COMPARISONS = 24
_MOST_NEEDS = 16
_DEEPEST = 3
_LONGEST_VALUE = 30  # in terms


def clue_in(names: Names, test: Term, cases: Sequence[Term] = ()) -> Clue:
    """Its comparisons are also those of the variables and the functions that it uses."""
    trail, about = names.trail(test), names.words(test)
    found = (each for term in trail for each in comparisons_at(names, term))
    own = (compared(names, test, case) for case in cases)
    return Clue(
        quote_of(" == ".join(map(written, [test, *cases[:1]])), about),
        tuple(islice(own if cases else found, _MOST_COMPARISONS)),
        about,
        names.words(test, near=True),
        next((term.text for term in trail if _is_momentary(names.set_at_load(term))), ""),
    )


def _is_momentary(value: Term | None) -> bool:
    """Whether it calls for the time or for a random number, and is no function that would."""
    terms = list(islice(value.walk(), _LONGEST_VALUE)) if value else []
    calls = (term for term in terms if term.kind is Kind.CALL)
    called = [call.parts[0].label + "()" * (not call.arguments) for call in calls]
    is_function = any(term.kind is Kind.FUNCTION for term in terms)
    return not is_function and (means("clock", *called) or means("random", *called))


def comparisons_at(names: Names, term: Term) -> Iterator[Comparison]:
    if term.kind in (Kind.EQUALS, Kind.IN):
        yield compared(names, *term.parts)
    elif term.kind is Kind.OTHER and operator_of(term) in _ORDERS:
        yield from (compared(names, *pair, is_order=True) for pair in pairwise(operands(term)))
    elif keys := _keys_at(names, term):
        key = term.parts[1] if term.kind is Kind.ITEM else term.arguments[0]
        yield Comparison(keys, names.words(key))
    elif term.kind is Kind.CALL and means("compares", term.parts[0].label):
        sides = [*term.parts[0].parts[:1], *term.arguments]
        values = tuple(value for side in sides for value in names.constants(side))
        varying = (side for side in sides if not names.constants(side))
        yield Comparison(values, frozenset().union(*map(names.words, varying)))


def compared(names: Names, left: Term, right: Term, *, is_order: bool = False) -> Comparison:
    if left.kind in (Kind.STRING, Kind.LITERAL) or not names.constants(right):
        left, right = right, left
    if right.kind is Kind.CALL and right.parts[0].label == "range":
        bounds = (value for each in right.arguments for value in names.constants(each))
        return Comparison(tuple(bounds), names.words(left), is_order=True)
    if values := names.constants(right):
        return Comparison(tuple(dict.fromkeys(values)), names.words(left), is_order)
    return Comparison((), names.words(left) | names.words(right), is_order)


def is_lookup(names: Names, term: Term) -> bool:
    """Whether it seeks something that varies among several known values, in a table or a list."""
    if term.kind is Kind.IN:
        held = term.parts[1:]
    else:
        is_search = term.kind is Kind.CALL and term.parts[0].label in ("includes", "indexOf", "has")
        held = term.parts[0].parts[:1] if is_search else []
    return len(names.constants(held[0]) if held else _keys_at(names, term)) > 1


def lookup_clue(names: Names, lookup: Term) -> Clue:
    comparison = next(comparisons_at(names, lookup))
    return Clue(comparisons=(comparison,), about=comparison.about)


def _keys_at(names: Names, term: Term) -> tuple[Value, ...]:
    """Those among which `table[key]` or `table.get(key)` picks."""
    is_get = term.kind is Kind.CALL and term.parts[0].kind is Kind.MEMBER
    if term.kind is Kind.ITEM:
        table, key = term.parts
    elif is_get and term.parts[0].text == "get" and term.arguments:
        table, key = term.parts[0].parts[0], term.arguments[0]
    else:
        return ()
    if key.kind in (Kind.STRING, Kind.LITERAL):
        return ()
    held = [table] if table.kind in (Kind.OBJECT, Kind.LIST) else names.meanings(table)[:4]
    keys = [key for each in held if each.kind is Kind.OBJECT for key in names.constants(each)]
    return tuple(keys) if len(keys) > 1 else ()


def needs_of(names: Names, test: Term, holds: bool = True, depth: int = 0) -> Needs:
    """What the request must be for the test to come out so: see `Region.needs`."""
    if test.kind is Kind.NOT:
        return needs_of(names, test.parts[0], not holds, depth)
    if test.kind in (Kind.AND, Kind.OR):
        left, right = (needs_of(names, part, holds, depth) for part in test.parts)
        return left + right if (test.kind is Kind.AND) == holds else either(left, right)
    if asked := _asked_for(names, test):
        return (asked,) * holds
    is_followed = test.kind in (Kind.NAME, Kind.CALL) and depth < _DEEPEST
    meanings = names.meanings(test) if is_followed else []
    return needs_of(names, meanings[0], holds, depth + 1) if len(meanings) == 1 else ()


def needs_to_return(names: Names, value: Term) -> Needs:
    """For a function to come to this `return`, and for its value to be true."""
    needs, inner = needs_of(names, value), value
    for outer in takewhile(lambda term: term.kind is not Kind.FUNCTION, value.around()):
        if outer.kind is Kind.IF and inner is not outer.parts[0]:
            needs += needs_of(names, outer.parts[0], inner is outer.parts[1])
        inner = outer
    return needs


def either(left: Needs, right: Needs) -> Needs:
    return tuple(dict.fromkeys(one | other for one in left for other in right))[-_MOST_NEEDS:]


def names_in(names: Names, subject: Term, values: Term) -> frozenset[str]:
    """The values, if the subject is the request's type or its intent's name."""
    texts = frozenset(value for value in names.constants(values) if isinstance(value, str))
    words = names.words(subject, near=True) if texts else frozenset()
    is_type = {"request", "type"} <= words and means("request_type", *texts)
    is_name = is_type or {"intent", "name"} <= words or means("request_name", *words)
    return texts if is_name and not means("not_request_name", *words) else frozenset()


def _asked_for(names: Names, test: Term) -> frozenset[str]:
    if test.kind is Kind.EQUALS:
        return names_in(names, *test.parts) or names_in(names, *reversed(test.parts))
    if test.kind is Kind.IN:
        return names_in(names, *test.parts)
    if test.kind is not Kind.CALL:
        return frozenset()
    call = test.parts[0] if test.parts[0].kind is Kind.CALL else test  # is_intent_name("A")(input)
    called = call.parts[0]
    if means("asks_for_name", called.label):
        given = (value for each in call.arguments for value in names.constants(each))
        return frozenset(value for value in given if isinstance(value, str))
    if called.label == "includes" and called.parts and call.arguments:
        return names_in(names, call.arguments[0], called.parts[0])
    return frozenset()
