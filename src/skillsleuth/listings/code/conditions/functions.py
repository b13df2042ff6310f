"""What a function is for: a request handler's method, an error handler, or a plain one."""

import re

from skillsleuth.corpora.conditions import means
from skillsleuth.listings.code.conditions.names import returned
from skillsleuth.listings.code.conditions.syntax import written
from skillsleuth.listings.code.values.syntax import form_of
from skillsleuth.listings.code.values.terms import Kind, Term


def _holder(function: Term) -> Term | None:
    up = function.parent
    return up.parent if up and up.kind in (Kind.PAIR, Kind.ASSIGN) else up


def holder_of(function: Term) -> tuple[Term | None, Term | None]:
    """The object or the class's body of a request handler's method, and its `canHandle`."""
    holder = _holder(function)
    if holder and holder.parent and (function.text == "handle" or means("gate", function.text)):
        for part in holder.parts:
            member = part.parts[-1] if part.kind in (Kind.PAIR, Kind.ASSIGN) else part
            if member.kind is Kind.FUNCTION and means("gate", member.text):
                return holder, member
    return None, None


def name_of(holder: Term | None) -> str:
    up = holder.parent if holder else None
    if up is None:
        return ""
    if up.kind is Kind.ASSIGN:
        return up.parts[0].label.removesuffix("exports")
    return up.text if up.kind is Kind.CLASS else written(up.parts[0]) * ("class_d" in form_of(up))


def known_as(function: Term) -> str:
    """A constructor goes by its class's name, and an interceptor's method by its object's."""
    is_unnamed = function.text in ("process", "constructor", "__init__", "exports")
    name = name_of(_holder(function)) if is_unnamed else function.text
    return name if name.isidentifier() else ""


def is_implied(function: Term, decorators: list[Term]) -> bool:
    """Whether the language or a framework may call it, though no code names it."""
    name, up = function.text, function.parent
    is_event = up is not None and up.kind in (Kind.PAIR, Kind.OBJECT) and name[:1].isupper()
    is_wrapped = any(each.label not in ("staticmethod", "classmethod") for each in decorators)
    return is_event or is_wrapped or (name.startswith("__") and name != "__init__")


def takes_errors(
    function: Term, holder: Term | None, gate: Term | None, decorators: list[Term]
) -> bool:
    up = function.parent
    if holder and gate:
        methods = (t for t in holder.walk() if t.kind is Kind.FUNCTION and t.text == "handle")
        second = [word for t in methods for each in t.parts[0].parts[1:2] for word in each.words()]
        is_given_one = any(re.match(r"_?(e|ex|exc.*|err.*)$", word) for word in second)
        takes_all = all(test.kind is Kind.LITERAL for test in returned(gate))
        return is_given_one or (takes_all and means("takes_errors", name_of(holder)))
    if up and up.kind is Kind.CALL and up.parts[0] is not function:
        return up.parts[0].label == "catch" or up.parts[1].text == "error"
    return means("takes_errors", *(each.dotted.rpartition(".")[2] for each in decorators))
