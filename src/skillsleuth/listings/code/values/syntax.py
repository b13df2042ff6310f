"""What a term leaves out of the syntax that it was made of, in one spelling for both languages."""

import ast

from tree_sitter import Node

from skillsleuth.listings.code.values.terms import Term
from skillsleuth.listings.documents.script_trees import text_of

_OPERATORS: dict[type, str] = {ast.Mod: "%", ast.Add: "+", ast.Sub: "-", ast.USub: "-"}
_OPERATORS |= {ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "/", ast.Pow: "**"}


def form_of(term: Term) -> str:
    """The parser's name for it, such as "switch_case" or "AugAssign"."""
    return term.node.type if isinstance(term.node, Node) else type(term.node).__name__


def operator_of(term: Term) -> str:
    """Of an operation that has no kind of its own. Python's comparisons are all "<"."""
    node = term.node
    if isinstance(node, Node):
        return field_of(term, "operator")
    if isinstance(node, ast.Compare):
        return "<"
    operator = _OPERATORS.get(type(getattr(node, "op", None)), "")
    return operator + "=" * isinstance(node, ast.AugAssign)


def tag_of(term: Term) -> str:
    return operator_of(term) or form_of(term)


def field_of(term: Term, name: str) -> str:
    return text_of(term.node.child_by_field_name(name)) if isinstance(term.node, Node) else ""
