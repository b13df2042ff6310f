"""Runs a skill's code on stand-ins for values, both ways at every branch and once through a loop.

A call to one of its own functions is followed with the arguments that it is given, so that each
caller of a wrapper has a reply of its own. What cannot be followed, such as a field of `this` or of
the session's attributes, is matched by its name alone.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from skillsleuth.corpora import load
from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Closure,
    Constant,
    Foreign,
    Number,
    Scope,
    Value,
    each,
    is_one,
    listed,
    mark,
    numbers,
    strings,
    union,
)
from skillsleuth.listings.code.replies.calls import Calls
from skillsleuth.listings.code.replies.syntax import (
    field_of,
    formatted_numbers,
    spread_places,
    tag_of,
)
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model import limits
from skillsleuth.model.reading import ANY, ITEM, Readings, Shape, Use

_FILE = "surroundings/reading"
_PASSES = 3  # each carries a value through one more store that is matched by name
_DEEPEST_CALL = 12
_MOST_RUNS = 60  # of one function in a pass
_ARITHMETIC = {"-", "*", "/", "%", "**", "-=", "*=", "/=", "++", "--"}
_ORDER = {"<", "<=", ">", ">="}
_ESCAPE = re.compile(r"\\([^ux])")
_COUNTER = re.compile(r"^_?[ijkn]$|(?i:index|idx|count|num|pos|rand)")


class Walk:
    def __init__(self, files: dict[str, Term]) -> None:
        """Each file goes by the name that it is imported by."""
        self.is_python = any(file.text == "python" for file in files.values())
        self.by_name: dict[str, Value] = {}
        self._files = files
        self._calls = Calls(self)
        self._scopes = {name: Scope() for name in files}
        self._file = ""
        self._types: dict[str, Use] = {}  # of the fields that TypeScript declares
        self._steps = limits.MAX_READING_STEPS
        self._statuses: set[int] = set()
        self._results: dict[object, Value] = {}
        self._runs: Counter[Term] = Counter()
        self._met: dict[Term, Closure] = {}
        self._running: list[Term] = []

    def readings(self) -> Readings:
        for _ in range(_PASSES):
            self._results, self._runs, self._met = {}, Counter(), {}
            for self._file, file in reversed(self._files.items()):  # the entry imports the rest
                with suppress(RecursionError):
                    self.value(file, self._scopes[self._file])
                for name, value in self._scopes[self._file].names.items():
                    self.remember(name, value)
            while waiting := [c for term, c in self._met.items() if not self._runs[term]]:
                for closure in waiting:
                    with suppress(RecursionError):
                        self.run(closure, []) if not self._runs[closure.term] else None
        waiting_shapes = [reading.shape for reading in self._calls.readings.values()]
        for shape in waiting_shapes:
            for key, field in shape.fields.items():
                is_plain = not (field.fields or field.has(Use.TEXT | Use.NUMBER | Use.DATE))
                field.uses |= self._types.get(key, Use.NONE) if is_plain else Use.NONE
                waiting_shapes.append(field)
        return Readings(tuple(self._calls.readings.values()), tuple(sorted(self._statuses)))

    def remember(self, name: str, value: Value) -> None:
        self.by_name[name] = union(value, self.by_name.get(name, ()))

    def run(self, closure: Closure, given: Sequence[Value], named: Box | None = None) -> Value:
        function, keywords = closure.term, named.fields if named else {}
        key = (closure, *given, *keywords.items())
        is_plain = not any(each(Shape, value) or each(Closure, value) for value in given)
        is_spent = self._runs[function] >= _MOST_RUNS * (1 if is_plain else 4)
        is_too_deep = len(self._running) > _DEEPEST_CALL or self._running.count(function) > 1
        if key in self._results or is_spent or is_too_deep:
            return self._results.get(key, ())
        self._runs[function] += 1
        scope = Scope(closure.scope)
        self._running.append(function)
        try:
            for at, parameter in enumerate(function.parts[0].parts):
                name = (parameter.parts[0] if parameter.kind is Kind.ASSIGN else parameter).text
                value = given[at] if at < len(given) else keywords.get(name, ())
                self.bind(parameter, value, scope, declares=True)
            self.value(function.parts[1], scope)
        finally:
            self._running.pop()
        self._results[key] = scope.returned
        return scope.returned

    def bind(self, target: Term, value: Value, scope: Scope, *, declares: bool) -> None:
        match target.kind:
            case Kind.NAME:
                holder = scope if declares else scope.holding(target.text) or scope
                # A plain step of a function's body replaces what was there, as in x = parse(x).
                is_sure = holder is scope and ((declares and not self.is_python) or _is_sure(target))
                old = () if is_sure and scope.outer else holder.names.get(target.text, ())
                holder.names[target.text] = union(value, old)
            case Kind.ASSIGN:
                value = parts.defaulted(value, self.value(target.parts[1], scope))
                self.bind(target.parts[0], value, scope, declares=declares)
            case Kind.OBJECT:
                for pair in target.parts:
                    inner = self.member(value, pair.text) if pair.kind is Kind.PAIR else value
                    self.bind(
                        pair.parts[0] if pair.parts else pair, inner, scope, declares=declares
                    )
            case Kind.LIST | Kind.OTHER:
                for at, part in enumerate(target.parts):
                    self.bind(part, parts.item(value, (Constant(at),)), scope, declares=declares)
            case Kind.MEMBER | Kind.ITEM:
                keys = (
                    [target.label] if target.label else strings(self.value(target.parts[1], scope))
                )
                for box in each(Box, self.value(target.parts[0], scope)):
                    box.add(keys[0] if keys else ANY, value)
                for key in keys:
                    self.remember(f"./{self._file}" if key == "exports" else key, value)

    def member(self, owner: Value, name: str, *, is_key: bool = False) -> Value:
        found = parts.member(owner, name, is_key=is_key)
        if not found and is_one("asked", name) and not each(Box, owner):
            return (Asked("slots" * (name == "slots")),)
        is_bare = [atom for atom in each(Foreign, owner) if not atom.reading]  # a module, maybe
        is_lost = not (found or each(Foreign, owner)) and name != "length"
        return union(self.by_name.get(name, ()), found) if is_lost or is_bare else found

    def value(self, term: Term, scope: Scope) -> Value:
        self._steps -= 1
        if self._steps < 0:
            return ()
        found = self._expression(term, scope)
        if found is None:
            found = self._statement(term, scope)
        return found

    def _expression(self, term: Term, scope: Scope) -> Value | None:
        match term.kind:
            case Kind.NAME:
                if holder := scope.holding(term.text):
                    return holder.names[term.text]
                if term.text in ("this", "self", "cls"):
                    return ()
                outside = (s.names.get(term.text, ()) for s in self._scopes.values())
                return union(*outside) or (Foreign((term.text,)),)
            case Kind.STRING:
                text = term.text[:300]
                return (Constant(text if self.is_python else _ESCAPE.sub(_unescaped, text)),)
            case Kind.LITERAL:
                return _literal(term.text)
            case Kind.MEMBER:
                return self.member(self.value(term.parts[0], scope), term.text)
            case Kind.ITEM:
                return self._item(term, scope)
            case Kind.CALL:
                return self._calls.value(term, scope)
            case Kind.OBJECT | Kind.LIST:
                return self._built(term, scope)
            case Kind.JOIN:
                pieces = [self.value(part, scope) for part in term.parts]
                for part in formatted_numbers(term):
                    mark(pieces[term.parts.index(part)], Use.NUMBER)
                is_sum = tag_of(term) == "+"
                return (
                    parts.added(*pieces, is_python=self.is_python)
                    if is_sum
                    else parts.joined(*pieces)
                )
            case Kind.OR | Kind.AND | Kind.EQUALS | Kind.IN:
                return self._logic(term, *(self.value(part, scope) for part in term.parts))
            case Kind.NOT:
                return parts.negated(self.value(term.parts[0], scope))
        return None

    def _item(self, term: Term, scope: Scope) -> Value:
        owner, key = (self.value(part, scope) for part in term.parts)
        if tag_of(term.parts[1]) == "Slice":
            mark(owner, Use.MEASURED)
            return owner
        if term.label:
            found = self.member(owner, term.label, is_key=True)
        else:
            found = parts.item(owner, key, is_counter=bool(_COUNTER.search(term.parts[1].label)))
        mark(found, Use.REQUIRED if self.is_python else Use.NONE)
        return found

    def _built(self, term: Term, scope: Scope) -> Value:
        box, spread = Box({ITEM: ()} if term.kind is Kind.LIST else {}), []
        places = spread_places(term) if term.kind is Kind.LIST else ()
        for at, part in enumerate(term.parts):
            value = self.value(part.parts[0] if part.kind is Kind.PAIR else part, scope)
            if term.kind is Kind.LIST:
                is_spread = at in places
                box.add(
                    ITEM if is_spread else f"[{at}]", parts.items(value) if is_spread else value
                )
            elif part.kind in (Kind.PAIR, Kind.FUNCTION):
                box.add(part.text, value)
            else:
                spread.append(value)
        return union((box,), *spread)

    def _logic(self, term: Term, left: Value, right: Value) -> Value:
        if term.kind is Kind.OR:
            return union(parts.defaulted(left, right), tuple(each(parts.Test, right)))
        if term.kind is Kind.AND:
            return union(tuple(parts.tests_in(left)), right)
        if term.kind is Kind.IN:
            if is_one("status", term.parts[0].label) and not each(Shape, left):
                self._note_statuses(parts.items(right))
            return parts.searched(right, left)
        if any(part.kind is Kind.NOTHING for part in term.parts):
            return parts.negated(union(left, right))
        if any(is_one("status", part.label) for part in term.parts) and not each(Shape, left):
            self._note_statuses(union(left, right))
        return parts.compared(left, right)

    def _note_statuses(self, value: Value) -> None:
        self._statuses |= {int(status) for status in numbers(value) if 400 <= status < 500}

    def _statement(self, term: Term, scope: Scope) -> Value:
        match term.kind:
            case Kind.ASSIGN:
                value = self.value(term.parts[1], scope)
                declares = (
                    not scope.is_shared if self.is_python else tag_of(term) == "variable_declarator"
                )
                self.bind(term.parts[0], value, scope, declares=declares)
                return value
            case Kind.IF:
                tests = parts.tests_in(self.value(term.parts[0], scope))
                then, otherwise = map(_gives_up, term.parts[1:]) if tests else (False, False)
                if then != otherwise:
                    parts.weigh(tests, is_welcome=otherwise)
                return union(*(self.value(part, scope) for part in term.parts[1:]))
            case Kind.LOOP:
                through = self.value(term.parts[1], scope)
                items = (Number(),) if tag_of(term) == "in" else parts.items(through)
                self.bind(term.parts[0], items, scope, declares=True)
                return listed(self.value(term.parts[2], scope))
            case Kind.FUNCTION | Kind.CLASS:
                return self._defined(term, scope)
            case Kind.RETURN if term.parts:
                scope.returned = union(scope.returned, self.value(term.parts[0], scope))
                return ()
            case Kind.BLOCK:
                for step in term.parts:  # a function may be called above its definition
                    if step.kind is Kind.FUNCTION and step.text:
                        scope.names[step.text] = (Closure(step, scope),)
                return [(), *(self.value(step, scope) for step in term.parts)][-1]
        return self._other(term, scope)

    def _defined(self, term: Term, scope: Scope) -> Value:
        closure = Closure(term, scope)
        if term.kind is Kind.CLASS:
            scope.names[term.text], body = (closure,), Scope(scope)
            self.value(term.parts[1], body)
            for name, value in body.names.items():
                self.remember(name, value)
            self.remember(term.text, (closure,))
        elif term not in self._met:
            self._met[term] = closure
            if term.text and not (scope.outer and self._running):
                self.remember(term.text, (closure,))
            if term.parent and tag_of(term.parent) == "export_statement":
                scope.names[term.text] = (closure,)
        return (closure,)

    def _other(self, term: Term, scope: Scope) -> Value:
        tag = tag_of(term)
        if tag in ("lexical_declaration", "variable_declaration"):
            scope.names |= {
                p.text: () for p in term.parts if p.kind is Kind.NAME and p.text not in scope.names
            }
        values = [self.value(part, scope) for part in term.parts]
        scope.is_shared |= tag in ("Global", "Nonlocal")
        if tag == "+=":
            total = parts.added(values[0], values[-1], is_python=self.is_python)
            self.bind(term.parts[0], total, scope, declares=False)
        elif tag in _ARITHMETIC:
            return parts.reckoned(union(*values))
        elif tag in _ORDER:
            if term.parts[0].kind is Kind.NAME and numbers(values[0]):  # a loop's counter
                self.bind(term.parts[0], parts.reckoned(union(*values)), scope, declares=False)
            return parts.ordered(values[0], values[-1])
        elif tag == "withitem" and len(values) > 1:
            self.bind(term.parts[1], values[0], scope, declares=True)
        elif tag == "enum_assignment":
            self.remember(term.parts[0].text, values[-1])
        elif tag in ("class_declaration", "class") and term.parts:
            scope.names[field_of(term, "name")] = made = (Closure(term, scope),)
            return made
        elif tag == "switch_statement":
            cases = (
                case.parts[0] for case in term.parts[-1].parts if tag_of(case) == "switch_case"
            )
            self._logic_of_switch(term, values[0], union(*(self.value(c, scope) for c in cases)))
        elif tag == "property_signature":
            self._types[field_of(term, "name")] = parts.use_of_type(field_of(term, "type"))
        return ()

    def _logic_of_switch(self, switch: Term, value: Value, cases: Value) -> None:
        if is_one("status", switch.parts[0].label) and not each(Shape, value):
            self._note_statuses(cases)
        parts.compared(value, cases)


def _unescaped(escape: re.Match[str]) -> str:
    return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[1], escape[1])


def _literal(text: str) -> Value:
    if text in ("true", "false"):
        return (Constant(text == "true"),)
    with suppress(ValueError):
        if abs(number := float(text)) < 1e15:
            return (Constant(int(number) if number.is_integer() else number),)
    return ()


def _is_sure(target: Term) -> bool:
    """Whether no branch lies between it and its function."""
    for term in target.around():
        if term.kind in (Kind.IF, Kind.FUNCTION) or tag_of(term) in ("switch_case", "catch_clause"):
            return term.kind is Kind.FUNCTION
        if term.parent and term.parent.kind is Kind.TRY and term.parent.parts[1] is term:
            return False
    return True


def _gives_up(branch: Term) -> bool:
    """Whether it throws or apologises, whatever else happens."""
    waiting = [branch]
    while waiting:
        term = waiting.pop()
        is_text = term.kind is Kind.STRING or term.call
        if term.kind is Kind.THROW or (
            is_text and load.pattern(_FILE, "gives_up").search(term.text)
        ):
            return True
        if term.kind not in (Kind.IF, Kind.FUNCTION, Kind.TRY) and tag_of(term) != "try_statement":
            waiting += term.parts
    return False
