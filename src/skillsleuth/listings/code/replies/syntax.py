"""What only a term's syntax tells of a reply."""

import ast
import re

from tree_sitter import Node

from skillsleuth.listings.code.python_trees import dotted
from skillsleuth.listings.code.values.terms import Kind, Term

_PLACEHOLDER = re.compile(r"\{\d*(?::[^{}]*)?\}|%[\d.]*[sdif]")
_OF_A_NUMBER = re.compile(r"[dif,%]'?\}?$")


def is_property(function: Term) -> bool:
    if isinstance(node := function.node, Node):
        return node.type == "method_definition" and node.children[0].type == "get"
    return any(dotted(each).endswith("property") for each in getattr(node, "decorator_list", ()))


def spread_places(listed: Term) -> set[int]:
    """Among a list's items, or a call's arguments."""
    if isinstance(node := listed.node, Node):
        node = node.child_by_field_name("arguments") or node
        items = (child for child in node.named_children if child.type != "comment")
        return {at for at, item in enumerate(items) if item.type == "spread_element"}
    given = getattr(node, "elts", None) or getattr(node, "args", ())
    return {at for at, e in enumerate(given) if isinstance(e, ast.Starred)}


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
