"""Where the code counts something that may outlast a turn."""

from skillsleuth.corpora.conditions import means
from skillsleuth.listings.code.conditions.names import Names, changed_by, label_of
from skillsleuth.listings.code.conditions.syntax import SourceFile
from skillsleuth.listings.code.values.syntax import operator_of
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.conditions import Count

_FRESH = (Kind.LITERAL, Kind.STRING, Kind.LIST, Kind.NOTHING)


def count_at(names: Names, file: SourceFile, term: Term) -> Count | None:
    counter = _counter(term)
    if counter is None or not (name := label_of(counter)):
        return None
    root = counter
    while root.kind is not Kind.NAME and root.parts:
        root = root.parts[0]
    is_local = names.is_local(root)
    if is_local and root is counter:
        starts = (each for each in names.meanings(counter) if not _is_step(each, name))
        if all(each.kind in _FRESH and not each.parts for each in starts):  # anew with each call
            return None
    change = term.parts[1] if term.kind is Kind.ASSIGN else term
    return Count(name, file.start(term), "-" in operator_of(change), is_global=not is_local)


def _counter(term: Term) -> Term | None:
    """What this adds to or counts down."""
    if term.kind is Kind.CALL:
        called = term.parts[0]
        return called.parts[0] if called.parts and means("grows", called.label) else None
    if term.kind is Kind.ASSIGN:
        target, value = term.parts
        is_sum = value.kind is Kind.JOIN or operator_of(value) == "-"
        return target if is_sum and any(p.kind is Kind.LITERAL for p in value.parts) else None
    is_text = any(part.kind in (Kind.STRING, Kind.JOIN) for part in term.parts)
    return None if is_text else changed_by(term)


def _is_step(value: Term, name: str) -> bool:
    return any(part.kind is Kind.NAME and part.text == name for part in value.parts)
