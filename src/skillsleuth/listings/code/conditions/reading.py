"""Finds the regions of a skill's code, and what guards each."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import takewhile
from pathlib import Path

from skillsleuth.corpora.conditions import calendar_parts, means
from skillsleuth.files.text import text_if_readable
from skillsleuth.listings.code.conditions import checks, functions
from skillsleuth.listings.code.conditions.counts import count_at
from skillsleuth.listings.code.conditions.names import Names, returned
from skillsleuth.listings.code.conditions.syntax import SourceFile, loop_of
from skillsleuth.listings.code.values.from_python import python_term
from skillsleuth.listings.code.values.parsing import terms_of
from skillsleuth.listings.code.values.syntax import form_of, operator_of
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model import limits
from skillsleuth.model.conditions import Check, Clue, Conditions, Region, RegionKind, Spot

_LEAVES = ("break_statement", "continue_statement", "Break", "Continue")


def read_conditions(root: Path, files: Iterable[str]) -> Conditions:
    """A file that cannot be parsed has none, nor have those beyond the limit on a source's size."""
    trees: dict[Term, SourceFile] = {}
    room = limits.MAX_SOURCE_BYTES
    for name in sorted(files):
        # A host may name any file, and a condition is quoted in the report.
        path = Path(os.path.realpath(root / name)) if "\0" not in name else root
        text = text_if_readable(path) if path.is_relative_to(root.resolve()) else ""
        if 0 < len(text) <= room:
            room -= len(text)
            if tree := terms_of(path, text):
                trees[tree] = SourceFile(name, text.encode(errors="replace").split(b"\n"))
    return _Reader(trees).read()


class _Reader:
    def __init__(self, trees: dict[Term, SourceFile]) -> None:
        self._files = {term: file for tree, file in trees.items() for term in tree.walk()}
        self._names = Names(self._files)
        self._gates: dict[Term, Check] = {}
        self._uses = cache(lambda name: tuple(map(self._start, self._names.uses(name))))

    def read(self) -> Conditions:
        regions, lookups, readings, counts, draws = list[Region](), [], [], [], []
        names = self._names
        for term, file in self._files.items():
            if term.kind in (Kind.NAME, Kind.STRING, Kind.LITERAL, Kind.PAIR):
                continue
            with suppress(RecursionError):
                regions += self._regions(term)
                if checks.is_lookup(names, term):
                    follow = partial(checks.lookup_clue, names, term)
                    lookups.append(Check(file.start(term), follow))
                # What is left over from the time picks the item of the day.
                is_rest = term.kind is Kind.OTHER and operator_of(term) == "%"
                if is_rest or (term.kind is Kind.MEMBER and calendar_parts([term.text])):
                    about = names.words(term.call or term).union(["dayOfYear"] * is_rest)
                    if means("clock", *about):
                        readings.append(Check(file.start(term), partial(Clue, about=about)))
                if term.kind is Kind.CALL and means("random", *(f"{term.dotted}()".split("."))):
                    draws.append(file.start(term))
                if count := count_at(names, file, term):
                    counts.append(count)
        found = tuple(regions), tuple(lookups), tuple(readings), tuple(counts), tuple(draws)
        return Conditions(*found)

    def _regions(self, term: Term) -> Iterator[Region]:
        form = form_of(term)
        if term.kind is Kind.IF:
            yield from self._arms(term)
        elif term.kind is Kind.FUNCTION:
            yield from self._function(term)
        elif term.kind is Kind.BLOCK:
            for step in term.parts[:-1]:
                if step.kind in (Kind.RETURN, Kind.THROW):
                    yield from self._after(step, RegionKind.DEAD)
        elif term.kind is Kind.TRY:
            yield from self._region(RegionKind.CATCH, term.parts[1])
        elif form in ("catch_clause", "ExceptHandler"):
            yield from self._region(RegionKind.CATCH, term)
        elif form in ("switch_case", "switch_default", "match_case"):
            yield from self._case(term)
        elif term.kind is Kind.LOOP and form in ("For", "for_in_statement"):
            yield from self._region(RegionKind.LOOP, term.parts[2], self._check(term.parts[1]))
        elif loop := loop_of(term):
            test, *body = loop
            first, last = (self._files[term].span(step) for step in (body[0], body[-1]))
            if first and last:
                yield Region(RegionKind.THEN, first[0], last[1], self._check(test))

    def _region(
        self,
        kind: RegionKind,
        body: Term,
        check: Check | None = None,
        needs: checks.Needs = (),
        name: str = "",
    ) -> Iterator[Region]:
        if span := self._files[body].span(body):
            yield Region(kind, *span, check, needs, name, self._uses(name) if name else None)

    def _start(self, term: Term) -> Spot:
        return self._files[term].start(term)

    def _check(self, test: Term, cases: Sequence[Term] = ()) -> Check:
        return Check(self._start(test), partial(checks.clue_in, self._names, test, cases))

    def _arms(self, choice: Term) -> Iterator[Region]:
        test, then, otherwise = choice.parts
        check, file = self._check(test), self._files[choice]
        if_so, if_not = (checks.needs_of(self._names, test, holds) for holds in (True, False))
        yield from self._region(RegionKind.THEN, then, check, if_so)
        yield from self._region(RegionKind.ELSE, otherwise, check, if_not)
        if _leaves(then) and not file.span(otherwise):
            yield from self._after(choice, RegionKind.ELSE, check, if_not)

    def _after(
        self, step: Term, kind: RegionKind, check: Check | None = None, needs: checks.Needs = ()
    ) -> Iterator[Region]:
        """The rest of the step's block, up to any function, which JavaScript would hoist."""
        block, file = step.parent, self._files[step]
        if block and block.kind is Kind.BLOCK:
            later = block.parts[block.parts.index(step) + 1 :]
            rest = [*takewhile(lambda each: form_of(each) != "function_declaration", later)]
            if rest and (own := file.span(step)) and (last := file.span(rest[-1])):
                yield Region(kind, own[1], last[1], check, needs)

    def _case(self, case: Term) -> Iterator[Region]:
        """Cases that fall through to this one are among its values."""
        holder = case.parent
        switch = holder if form_of(case) == "match_case" else holder and holder.parent
        if not (holder and switch and case.parts[1:] + case.parts * ("default" in form_of(case))):
            return
        subject, labels = switch.parts[0], case.parts[:1]
        is_alone = True
        for earlier in reversed(holder.parts[: holder.parts.index(case)]):
            if form_of(earlier) not in ("switch_case", "switch_default") or _leaves(earlier):
                break
            is_alone &= form_of(earlier) == "switch_case"
            labels += earlier.parts[:1]
        if form_of(case) == "match_case":
            labels = [t for t in labels[0].walk() if t.parent and form_of(t.parent) == "MatchValue"]
        if form_of(case) == "switch_default" or not labels:
            yield from self._region(RegionKind.DEFAULT, case, self._check(subject))
            return
        asked = [checks.names_in(self._names, subject, label) for label in labels]
        needs = (frozenset[str]().union(*asked),) if is_alone and all(asked) else ()
        yield from self._region(RegionKind.THEN, case, self._check(subject, labels), needs)

    def _function(self, function: Term) -> Iterator[Region]:
        body = function.parts[1]
        holder, gate = functions.holder_of(function)
        decorators = list(map(python_term, getattr(function.node, "decorator_list", ())))
        if functions.takes_errors(function, holder, gate, decorators):
            yield from self._region(RegionKind.CATCH, body, name=functions.name_of(holder))
        elif gate and (function is gate or function.text == "handle"):
            check, needs = self._gate(gate)
            yield from self._region(
                RegionKind.HANDLER, body, check, needs, functions.name_of(holder)
            )
        elif needs := self._routed(function, decorators):
            yield from self._region(RegionKind.HANDLER, body, Check(None), needs)
        else:
            name = functions.known_as(function)
            is_implied = functions.is_implied(function, decorators)
            for region in self._region(RegionKind.FUNCTION, body, name=name):
                yield replace(region, uses=None) if is_implied else region

    def _gate(self, gate: Term) -> tuple[Check, checks.Needs]:
        tests = [test for test in returned(gate) if test.text != "false"]
        needs = [checks.needs_to_return(self._names, test) for test in tests] or [()]
        if gate not in self._gates:
            is_plain = len(tests) == 1 and tests[0].kind is not Kind.LITERAL
            steps = (step for step in gate.parts[1].parts if step.kind is not Kind.STRING)
            check = self._check(tests[0]) if is_plain else Check(None)
            self._gates[gate] = replace(check, at=self._start(next(steps, gate)))
        return self._gates[gate], reduce(checks.either, needs)

    def _routed(self, function: Term, decorators: list[Term]) -> checks.Needs:
        """By a decorator, or by its key in a table of handlers, as in the first SDK."""
        for decorator in decorators:
            test = decorator.keyword("can_handle_func") if decorator.kind is Kind.CALL else None
            if test and test.kind is Kind.FUNCTION:
                test = returned(test)[0]
            if needs := checks.needs_of(self._names, test or decorator):
                return needs
        name, up = function.text, function.parent
        is_request = re.fullmatch(r"[A-Z][\w.]*Intent", name) or means("request_type", name)
        is_keyed = up and up.kind in (Kind.PAIR, Kind.OBJECT)
        if not (is_request and is_keyed):
            return ()
        is_passed_to = any(function not in use.around() for use in self._names.uses(name))
        return () if is_passed_to else (frozenset([name]),)


def _leaves(body: Term) -> bool:
    """Whether what follows it cannot run after it."""
    while body.parts and (body.kind is Kind.BLOCK or form_of(body).startswith("switch_")):
        body = body.parts[-1]
    return body.kind in (Kind.RETURN, Kind.THROW) or form_of(body) in _LEAVES
