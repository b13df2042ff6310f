"""Runs a skill's code on stand-ins for values, both ways at every branch and once through a loop.

A call to one of its own functions is followed with the arguments that it is given, so that each
caller of a wrapper has a reply of its own. What cannot be followed, such as a field of `this` or of
the session's attributes, is matched by its name alone.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from skillsleuth.listings.code.replies import parts
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Closure,
    Constant,
    Foreign,
    Scope,
    Value,
    bodies,
    each,
    is_one,
    listed,
    strings,
    union,
)
from skillsleuth.listings.code.replies.budget import OutOfStepsError, budget, spend
from skillsleuth.listings.code.replies.expressions import expression
from skillsleuth.listings.code.replies.statements import statement
from skillsleuth.listings.code.replies.syntax import is_property
from skillsleuth.listings.code.replies.walker import Findings
from skillsleuth.listings.code.values.program import bound
from skillsleuth.listings.code.values.syntax import form_of
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model import limits
from skillsleuth.model.reading import ANY, Readings, Shape

_PASSES = 3  # each carries a value through one more store that is matched by name
_DEEPEST_CALL = 12
_MOST_RUNS = 60  # of one function in a pass, or four times that with replies or callbacks


class Walk:
    def __init__(self, files: dict[str, Term]) -> None:
        """Each file goes by the name that it is imported by."""
        self.is_python = any(file.text == "python" for file in files.values())
        self.by_name: dict[str, Value] = {}
        self.found = Findings()
        self._files = files
        self._scopes = {name: Scope() for name in files}
        self._file = ""
        self._results: dict[object, Value] = {}
        self._runs: Counter[Term] = Counter()
        self._met: dict[Term, Closure] = {}
        self._running: list[Term] = []
        self._giving_replies: set[Term] = set()

    def readings(self) -> Readings:
        passes = 0
        with suppress(OutOfStepsError), budget(limits.MAX_READING_STEPS):
            while passes < _PASSES:
                self._pass()
                passes += 1
        return self.found.readings(is_whole=passes > 0)

    def _pass(self) -> None:
        self._results, self._runs, self._met = {}, Counter(), {}
        for name in reversed(self._files):  # the entry imports the rest
            self._load(name)
        while waiting := [term for term in self._met if not self._runs[term]]:
            for term in (term for term in waiting if not self._runs[term]):
                with suppress(RecursionError):
                    self.run(self._met[term], [])

    def value(self, term: Term, scope: Scope) -> Value:
        spend(1)
        found = expression(self, term, scope)
        return statement(self, term, scope) if found is None else found

    def named(self, name: str, scope: Scope) -> Value:
        """One that no file defines is a package's."""
        if holder := scope.holding(name):
            return holder.names[name]
        if name in ("this", "self", "cls"):
            return ()
        spend(len(self._scopes) // 16)
        return union(*(s.names.get(name, ()) for s in self._scopes.values())) or (Foreign((name,)),)

    def member(self, owner: Value, name: str, *, is_key: bool = False) -> Value:
        found = parts.member(owner, name, is_key=is_key)
        if not found and is_one("asked", name) and not each(Box, owner):
            return (Asked("slots" * (name == "slots")),)
        is_bare = any(not atom.reading for atom in each(Foreign, owner))  # an own module, maybe
        is_lost = not (found or each(Foreign, owner)) and name != "length"
        found = union(self.by_name.get(name, ()), found) if is_lost or is_bare else found
        getters = [closure for closure in each(Closure, found) if is_property(closure.term)]
        return union(*(self.run(getter, []) for getter in getters), found)

    def remember(self, name: str, value: Value) -> None:
        self.by_name[name] = union(value, self.by_name.get(name, ()))

    def export(self, value: Value) -> None:
        self.remember(f"./{self._file}", value)

    def meet(self, function: Closure) -> None:
        """If nobody is seen to call it, it is run without arguments."""
        if function.term not in self._met:
            self._met[function.term] = function
            if function.term.text:
                self.remember(function.term.text, (function,))

    def run(self, closure: Closure, given: Sequence[Value], named: Box | None = None) -> Value:
        function, keywords = closure.term, named.fields if named else {}
        key = (closure, *given, *keywords.items())
        takes_replies = any(each(Shape, value) or each(Closure, value) for value in given)
        is_plain = not (takes_replies or function in self._giving_replies)
        is_spent = self._runs[function] >= _MOST_RUNS * (1 if is_plain else 4)
        is_too_deep = len(self._running) > _DEEPEST_CALL or self._running.count(function) > 1
        if key in self._results or is_spent or is_too_deep:
            return self._results.get(key, ())
        self._runs[function] += 1
        spend(len(function.parts[0].parts) + len(keywords))
        scope = Scope(closure.scope)
        self._running.append(function)
        try:
            for at, parameter in enumerate(function.parts[0].parts):
                name = bound(parameter).text
                value = given[at] if at < len(given) else keywords.get(name, ())
                if name and not value and at >= len(given) and "" in keywords:  # f(**reply)
                    value = parts.member(keywords[""], name, is_key=True)
                self.bind(parameter, value, scope, declares=True)
            self.value(function.parts[1], scope)
        finally:
            self._running.pop()
        self._results[key] = scope.returned
        if bodies(scope.returned):
            self._giving_replies.add(function)
        return scope.returned

    def bind(self, target: Term, value: Value, scope: Scope, *, declares: bool) -> None:
        spend(1)
        match target.kind:
            case Kind.NAME:
                # Only of a function's own variables is it known when they are assigned to.
                holder = scope if declares else scope.holding(target.text) or scope
                old = () if holder is scope and scope.outer else holder.names.get(target.text, ())
                holder.names[target.text] = union(value, old)
            case Kind.ASSIGN:
                value = parts.defaulted(value, self.value(target.parts[1], scope))
                self.bind(target.parts[0], value, scope, declares=declares)
            case Kind.OBJECT:
                for pair in (pair for pair in target.parts if pair.parts):
                    inner = self.member(value, pair.text) if pair.kind is Kind.PAIR else value
                    self.bind(pair.parts[0], inner, scope, declares=declares)
            case Kind.OTHER if (
                target.parts and form_of(target) == "rest_pattern"
            ):  # it is given its first item
                self.bind(target.parts[0], listed(value), scope, declares=declares)
            case Kind.LIST | Kind.OTHER:
                for at, part in enumerate(target.parts):
                    self.bind(part, parts.item(value, (Constant(at),)), scope, declares=declares)
            case Kind.MEMBER | Kind.ITEM:
                self._store(target, value, scope)

    def _store(self, target: Term, value: Value, scope: Scope) -> None:
        computed = (
            (Constant(target.label),) if target.label else self.value(target.parts[-1], scope)
        )
        parts.compared(computed, ())  # a table that is built of a reply will be searched
        keys = strings(computed)
        for box in each(Box, self.value(target.parts[0], scope)):
            box.add(keys[0] if keys else ANY, value)
        for key in keys:
            self.remember(key, value)
        if "exports" in keys:
            self.export(value)

    def _load(self, file: str) -> None:
        self._file = file
        with suppress(RecursionError):
            self.value(self._files[file], self._scopes[file])
        for name, value in self._scopes[file].names.items():
            self.remember(name, value)
