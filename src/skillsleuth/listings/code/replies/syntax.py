"""What a term leaves out of the syntax that it was made of, in one spelling for both languages."""

import ast
import re

from tree_sitter import Node

from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.listings.documents.script_trees import text_of

_SIGNS = {"Add": "+", "Lt": "<", "LtE": "<", "Gt": "<", "GtE": "<", "USub": "-", "Sub": "-"}
_SIGNS |= {"Mult": "*", "Div": "/", "FloorDiv": "/", "Pow": "*", "Mod": "%"}
_PLACEHOLDER = re.compile(r"\{\d*(?::[^{}]*)?\}|%[\d.]*[sdif]")
_OF_A_NUMBER = re.compile(r"[dif,%]'?\}?$")


def tag_of(term: Term) -> str:
    """Its operator, or else the parser's name for it."""
    match node := term.node:
        case Node():
            return field_of(term, "operator") or node.type
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.Compare(ops=[op, *_]):
            return _SIGNS.get(type(op).__name__, "")
        case ast.AugAssign(op=op):
            return _SIGNS.get(type(op).__name__, "") + "="
    return type(node).__name__


def field_of(term: Term, name: str) -> str:
    return text_of(term.node.child_by_field_name(name)) if isinstance(term.node, Node) else ""


def spread_places(listed: Term) -> set[int]:
    if isinstance(node := listed.node, Node):
        items = (child for child in node.named_children if child.type != "comment")
        return {at for at, item in enumerate(items) if item.type == "spread_element"}
    return {at for at, e in enumerate(getattr(node, "elts", ())) if isinstance(e, ast.Starred)}


def formatted_numbers(join: Term) -> list[Term]:
    """The pieces of a Python text that are formatted as only numbers can be."""
    match join.node:
        case ast.JoinedStr(values):
            specs = (v.format_spec for v in values if isinstance(v, ast.FormattedValue))
            forms = [ast.unparse(spec) if spec else "" for spec in specs]
        case ast.BinOp(ast.Constant(str(text)), ast.Mod()) | ast.Call(
            ast.Attribute(ast.Constant(str(text)))
        ):
            forms = _PLACEHOLDER.findall(text)
        case _:
            return []
    pieces = (part for part in join.parts if part.kind is not Kind.STRING)
    return [piece for piece, form in zip(pieces, forms, strict=False) if _OF_A_NUMBER.search(form)]
