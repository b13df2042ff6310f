"""A skill's source files as terms, and what their names stand for.

Names are matched by their spelling alone. A file is parsed only if it has a word that is sought.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillsleuth.corpora.surroundings import worded
from skillsleuth.files.text import text_if_readable
from skillsleuth.listings.code.values.parsing import terms_of
from skillsleuth.listings.code.values.terms import Kind, Term, nothing
from skillsleuth.model import limits

_MOST_PARSED = 2 * limits.MAX_SOURCE_BYTES
_GOES_THROUGH = ("forEach", "filter", "map", "every", "some", "find", "flatMap")
_MOST_LOOKS = 300_000  # at a name; after that, only what is spelt out in place is found
_DEEPEST = 3
_MOST_ASSIGNMENTS = 3


class Program:
    def __init__(self, sources: Sequence[Path]) -> None:
        self._texts: dict[Path, str] = {}
        room = limits.MAX_ALL_SOURCE_BYTES
        for path in sources:
            text = text_if_readable(path)
            if (room := room - len(text)) < 0:
                break
            self._texts[path] = text
        self._room = _MOST_PARSED
        self._looks = _MOST_LOOKS
        self._files: dict[Path, Term] = {}
        self._by_text: defaultdict[str, list[Term]] = defaultdict(list)
        self._sought: set[str] = set()

    def mentions(self, text: str) -> bool:
        return any(text in source for source in self._texts.values())

    def files(self, pattern: re.Pattern[str]) -> Iterator[tuple[Term, str]]:
        """Those that have a match, each with its text."""
        for path, text in self._texts.items():
            if pattern.search(text):
                yield self._parsed(path), text

    def spelled(self, word: str, *kinds: Kind) -> list[Term]:
        if word not in self._sought:
            self._sought.add(word)
            for path, text in self._texts.items():
                if len(word) > 2 and word in text:
                    self._parsed(path)
        return self._known(word, *kinds)

    def _known(self, word: str, *kinds: Kind) -> list[Term]:
        terms = self._by_text.get(word, [])
        self._looks -= len(terms) + 1
        return [term for term in terms if term.kind in kinds] if self._looks > 0 else []

    def uses(self, holder: Term) -> list[Term]:
        """Where a variable, a member or an object's key is read."""
        word = holder.label or holder.text
        found = self._in_scope(holder) if holder.kind is Kind.NAME else []
        if holder.kind is not Kind.NAME or not self._is_local(holder):
            kinds = (Kind.MEMBER, Kind.ITEM, Kind.PAIR, *[Kind.NAME] * word.isupper())
            # Many things have a `url` or a `token`, so such a word counts only of some owners.
            is_vague = word.isalpha() and word.islower()
            owners = {_owner(holder)} - {""}
            found += (
                term
                for term in self.spelled(word, *kinds)
                if not is_vague or _owner(term) in owners or worded("settings", _owner(term))
            )
        return [term for term in found if is_target(term) == (term.kind is Kind.PAIR)]

    def _in_scope(self, holder: Term) -> list[Term]:
        scope = holder.scope if self._is_local(holder) else [*holder.around()][-1]
        binder = _binder(holder)
        named = [t for t in self._known(holder.text, Kind.NAME) if scope in t.around()]
        named = [term for term in named if _binder(term) is binder]
        if sum(map(is_target, named)) > _MOST_ASSIGNMENTS:
            # A compiler's or a bundler's name for one thing after another.
            step = next(
                t for t in (holder, *holder.around()) if not t.parent or t.parent.kind is Kind.BLOCK
            )
            return [term for term in named if step in term.around()]
        return named

    def _is_local(self, holder: Term) -> bool:
        """A module's cache, which a function fills, is not."""
        named = self._known(holder.text, Kind.NAME)
        is_outer = any(t.scope.parent is None and t.scope in holder.around() for t in named)
        return bool(_binder(holder)) or not is_outer

    def calls(self, function: Term) -> list[Term]:
        names = self.spelled(function.text, Kind.NAME, Kind.MEMBER) if function.text else ()
        return [term.call for term in names if term.call]

    def parameter(self, call: Term, argument: Term) -> Term | None:
        """What one of the skill's own functions calls this argument."""
        for function in self.spelled(call.parts[0].label or "?", Kind.FUNCTION):
            names = list(map(bound, function.parts[0].parts))
            if (at := call.parts.index(argument) - 1) < len(names):
                return names[at]
        return None

    def texts(self, key: Term, depth: int = 0) -> Iterator[tuple[str, Term | None]]:
        """What a key may be, each with the loop or the call that makes it so."""
        if key.kind is Kind.STRING:
            yield key.text, None
        elif depth < _DEEPEST and key.label:
            if binder := _binder(key):
                yield from self._bound_texts(key, binder, depth + 1)
            else:
                yield from ((v.text, None) for v in self._values(key) if v.kind is Kind.STRING)

    def _bound_texts(
        self, key: Term, binder: Term, depth: int
    ) -> Iterator[tuple[str, Term | None]]:
        through = binder.parts[1] if binder.kind is Kind.LOOP else _gone_through(binder)
        if through:
            for listed in (through, *self._values(through)):
                items = listed.parts if listed.kind is Kind.LIST else ()
                yield from ((item.text, binder) for item in items if item.kind is Kind.STRING)
            return
        at = [bound(each).text for each in binder.parts[0].parts].index(key.text)
        for call in self.calls(binder):
            for given in filter(None, [call.keyword(key.text), *call.arguments[at : at + 1]]):
                yield from ((text, outer or call) for text, outer in self.texts(given, depth))

    def _values(self, holder: Term) -> list[Term]:
        named = self.spelled(holder.label or "?", Kind.NAME, Kind.MEMBER)
        steps = (term.parent for term in named if term.parent and term.parent.parts[0] is term)
        return [step.parts[1] for step in steps if step.kind is Kind.ASSIGN]

    def _parsed(self, path: Path) -> Term:
        if path not in self._files:
            text, file = self._texts[path], nothing()
            if len(text) <= self._room:
                self._room -= len(text)
                file = terms_of(path, text) or file  # what it reads is still seen as it runs
            self._files[path] = file
            for term in file.walk():
                self._by_text[term.text or term.label].append(term)
        return self._files[path]


def bound(target: Term) -> Term:
    """Of a parameter or a pattern's member, without its default."""
    return target.parts[0] if target.kind is Kind.ASSIGN else target


def is_target(term: Term) -> bool:
    """Whether it is assigned to, or is a parameter, or is part of a pattern that is."""
    while (up := term.parent) and up.kind in (Kind.PAIR, Kind.OBJECT, Kind.LIST):
        term = up
    binds = (Kind.ASSIGN, Kind.FIELD, Kind.FUNCTION, Kind.LOOP)
    return bool(up and up.kind in binds and up.parts[0] is term)


def _owner(member: Term) -> str:
    """The name of what has this member, or is built from or taken apart into this pair."""
    if member.kind in (Kind.MEMBER, Kind.ITEM):
        return member.parts[0].dotted.rpartition(".")[2]
    whole = member.parent
    step = whole.parent if whole and member.kind is Kind.PAIR else None
    if step and step.kind is Kind.ASSIGN:
        return step.parts[step.parts[0] is whole].dotted.rpartition(".")[2]
    return "" if step is None else step.scope.text if step.kind is Kind.RETURN else step.text


def _binder(key: Term) -> Term | None:
    for term in key.around() if key.kind is Kind.NAME else ():
        if term.kind in (Kind.LOOP, Kind.FUNCTION):
            names = term.parts[0].parts if term.kind is Kind.FUNCTION else term.parts[:1]
            if key.text in (bound(each).text for each in names):
                return term
    return None


def _gone_through(function: Term) -> Term | None:
    call = function.parent
    if call and call.kind is Kind.CALL and call.parts[0].kind is Kind.MEMBER:
        return call.parts[0].parts[0] if call.parts[0].text in _GOES_THROUGH else None
    return None
