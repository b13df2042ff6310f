"""What statements do, and the operators that terms do not tell apart."""

from collections.abc import Sequence

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Closure,
    Number,
    Scope,
    Value,
    listed,
    numbers,
    union,
)
from skillsleuth.listings.code.replies.budget import spend
from skillsleuth.listings.code.replies.modules import aliased, imported
from skillsleuth.listings.code.replies.walker import Walker
from skillsleuth.listings.code.values.syntax import field_of, tag_of
from skillsleuth.listings.code.values.terms import Kind, Term

_ARITHMETIC = ("-", "*", "/", "%", "**", "-=", "*=", "/=", "++", "--")
_ORDER = ("<", "<=", ">", ">=")


def statement(walk: Walker, term: Term, scope: Scope) -> Value:
    match term.kind:
        case Kind.ASSIGN:
            value = walk.value(term.parts[1], scope)
            is_own = walk.is_python and not scope.is_shared
            declares = is_own or tag_of(term) == "variable_declarator"
            walk.bind(term.parts[0], value, scope, declares=declares)
            return value
        case Kind.IF:
            tests = parts.tests_in(walk.value(term.parts[0], scope))
            then, otherwise = map(_gives_up, term.parts[1:]) if tests else (False, False)
            if then != otherwise:
                parts.weigh(tests, is_welcome=otherwise)
            return _either(walk, term.parts[1:2], term.parts[2:], scope)
        case Kind.TRY:
            walk.value(term.parts[0], scope)
            return _either(walk, term.parts[1:], [], scope)
        case Kind.LOOP:
            through = walk.value(term.parts[1], scope)
            items = (Number(),) if tag_of(term) == "in" else parts.items(through)
            walk.bind(term.parts[0], items, scope, declares=True)
            if tag_of(term) == "DictComp" and term.parts[2].parts[1:]:  # it will be searched
                parts.compared(walk.value(term.parts[2].parts[-2], scope), ())
            return listed(_either(walk, term.parts[2:], [], scope))
        case Kind.FUNCTION | Kind.CLASS:
            return _defined(walk, Closure(term, scope))
        case Kind.RETURN if term.parts:
            value = walk.value(term.parts[0], scope)
            scope.returned = union(scope.returned, value)
            return ()
        case Kind.BLOCK:
            # A function may be called above its definition.
            functions = (step for step in term.parts if step.kind is Kind.FUNCTION and step.text)
            scope.names |= {step.text: (Closure(step, scope),) for step in functions}
            return [(), *(walk.value(step, scope) for step in term.parts)][-1]
    return _other(walk, term, scope)


def _either(walk: Walker, one: Sequence[Term], other: Sequence[Term], scope: Scope) -> Value:
    """Afterwards a variable holds what it does after one of the two."""
    spend(len(scope.names) // 16)
    before = dict(scope.names)
    values = [walk.value(step, scope) for step in one]
    after_one, scope.names = scope.names, before
    values += (walk.value(step, scope) for step in other)
    for name, value in after_one.items():
        if value is not scope.names.get(name):
            scope.names[name] = union(value, scope.names.get(name, ()))
    return union(*values)


def _defined(walk: Walker, closure: Closure) -> Value:
    term, scope = closure.term, closure.scope
    if term.kind is Kind.CLASS:
        scope.names[term.text], body = (closure,), Scope(scope)
        walk.value(term.parts[1], body)
        for name, value in body.names.items():
            walk.remember(name, value)
    else:
        walk.meet(closure)
        if term.parent and tag_of(term.parent) == "export_statement":
            scope.names[term.text] = (closure,)
    return (closure,)


def _other(walk: Walker, term: Term, scope: Scope) -> Value:
    tag = tag_of(term)
    if tag in ("switch_case", "switch_default", "catch_clause", "ExceptHandler"):
        _either(walk, term.parts, [], scope)
        return ()
    if tag in ("import_statement", "Import"):
        return aliased(term, scope) if walk.is_python else imported(walk, term, scope)
    if tag in ("lexical_declaration", "variable_declaration"):
        bare = (part.text for part in term.parts if part.kind is Kind.NAME)
        scope.names |= {name: scope.names.get(name, ()) for name in bare}
    scope.is_shared |= tag in ("Global", "Nonlocal")
    if not (values := [walk.value(part, scope) for part in term.parts]):
        return ()
    if tag == "withitem" and values[1:]:
        walk.bind(term.parts[-1], values[0], scope, declares=True)
    elif tag == "export_statement" and field_of(term, "value"):  # the default
        walk.export(values[-1])
    elif tag == "enum_assignment":
        walk.remember(term.parts[0].text, values[-1])
    elif tag in ("class_declaration", "class"):
        scope.names[field_of(term, "name")] = made = (Closure(term, scope),)
        return made
    elif tag in ("yield_expression", "sequence_expression"):  # compilers spell await as yield
        return values[-1]
    elif tag in ("Yield", "YieldFrom"):
        scope.returned = union(scope.returned, listed(values[0]) if tag == "Yield" else values[0])
    elif tag in ("switch_statement", "Match"):
        literals = union(*(walk.value(label, scope) for label in _labels(term)))
        walk.found.note_test(term.parts[0], values[0], literals)
        parts.compared(values[0], literals)
    return _operation(walk, term, values, scope)


def _labels(switch: Term) -> list[Term]:
    if tag_of(switch) == "Match":
        patterns = (term for case in switch.parts[1:] for term in case.parts[0].walk())
        return [term.parts[0] for term in patterns if tag_of(term) == "MatchValue"]
    cases = (case for case in switch.parts[-1].parts if tag_of(case) == "switch_case")
    return [label for case in cases for label in case.parts[:1]]


def _operation(walk: Walker, term: Term, values: list[Value], scope: Scope) -> Value:
    tag = tag_of(term)
    if tag == "property_signature":
        walk.found.types[field_of(term, "name")] = parts.use_of_type(field_of(term, "type"))
    elif tag in ("??=", "||="):
        walk.bind(term.parts[0], union(*values), scope, declares=False)
    elif tag == "+=":
        total = parts.added(union(*values), is_python=walk.is_python)
        walk.bind(term.parts[0], total, scope, declares=False)
    elif tag in _ORDER:
        if term.parts[0].kind is Kind.NAME and numbers(values[0]):  # a loop's counter
            walk.bind(term.parts[0], parts.reckoned(union(*values)), scope, declares=False)
        parts.ordered(values[0], values[-1])
    return parts.reckoned(union(*values)) if tag in _ARITHMETIC else ()


def _gives_up(branch: Term) -> bool:
    """Whether it throws or apologises, whatever else happens."""
    says_so, waiting = load.pattern("surroundings/reading", "gives_up").search, [branch]
    while waiting:
        term = waiting.pop()
        spend(1)
        is_text = term.kind is Kind.STRING or term.call
        if term.kind is Kind.THROW or (is_text and says_so(term.text)):
            return True
        if term.kind not in (Kind.IF, Kind.FUNCTION, Kind.TRY) and tag_of(term) != "try_statement":
            waiting += term.parts
    return False
