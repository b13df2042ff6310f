"""Python's classes that a reply is checked against, such as pydantic's and dataclasses."""

import re

from skillsleuth.listings.code.replies.atoms import Closure, Value, each, inside
from skillsleuth.listings.code.replies.budget import spend
from skillsleuth.listings.code.replies.parts import use_of_type
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.reading import ITEM, Shape, Use

_DEEPEST = 6


def declare(shape: Shape, model: Term, by_name: dict[str, Value], *around: Term) -> None:
    """Gives the shape every field that the model insists on. It lies in the models `around`."""
    for step in model.parts[-1].parts if shape.depth < _DEEPEST else ():
        spend(1 + len(step.text) // 16)
        if step.kind not in (Kind.FIELD, Kind.ASSIGN) or not step.text:
            continue
        alias = step.parts[-1].keyword("alias") if step.parts[-1].kind is Kind.CALL else None
        for field in each(Shape, inside(shape, (alias or step.parts[0]).text)):
            field.uses |= Use.REQUIRED | use_of_type(step.text)
            inner = field.at(ITEM) if field.has(Use.LIST) else field
            inner.uses |= (
                use_of_type(step.text.partition("[")[2]) if inner is not field else Use.NONE
            )
            if "Literal[" in step.text:
                inner.literals |= dict.fromkeys(re.findall(r"'([^']*)'", step.text), 1)
            named = (by_name.get(word, ()) for word in re.findall(r"\w+", step.text))
            for other in (closure for value in named for closure in each(Closure, value)[:1]):
                if other.term.kind is Kind.CLASS and other.term not in around:
                    declare(inner, other.term, by_name, model, *around)
