"""Puts a probe before each statement of a module, and into each arm of a choice."""

from __future__ import annotations

import ast
from typing import Any, Tuple

PROBE = "__ran__"  # with underscores at both ends, a class does not rename it

Mark = Tuple[int, int, int, bool]  # line, last line, column, whether it is a statement

_LEAVES = (ast.Constant, ast.Name, ast.expr_context, ast.operator, ast.cmpop)
_UNTOUCHED = ("annotation", "returns", "type_params")  # their text may be kept
_LOAD = ast.Load()


def put_probes(tree: ast.Module, first_number: int) -> list[Mark]:
    marks: list[Mark] = []

    def probe(node: Any, *, is_statement: bool) -> tuple[ast.Call, dict[str, Any]]:
        line, column = node.lineno, node.col_offset
        at = {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}
        number = ast.Constant(first_number + len(marks), **at)
        marks.append((line, _last_line(node), column, is_statement))
        return ast.Call(ast.Name(PROBE, _LOAD, **at), [number], [], **at), at

    def arm(node: ast.expr) -> ast.expr:
        if isinstance(node, (ast.IfExp, ast.Starred)):
            return node
        call, at = probe(node, is_statement=False)
        return ast.BoolOp(ast.Or(), [call, node], **at)

    def block(statements: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for statement in statements:
            if _does_something(statement):
                call, at = probe(statement, is_statement=True)
                probed.append(ast.Expr(call, **at))
            probed.append(statement)
        return probed

    waiting: list[Any] = [tree]
    while waiting:
        node = waiting.pop()
        for field in node._fields:
            value = getattr(node, field, None)
            if field in _UNTOUCHED:
                continue
            parts = value if isinstance(value, list) else (value,)
            waiting += [p for p in parts if isinstance(p, ast.AST) and not isinstance(p, _LEAVES)]
            if parts and isinstance(parts[0], ast.stmt):
                setattr(node, field, block(value))
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = arm(node.body), arm(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(arm, node.values[1:])
        elif isinstance(node, ast.Lambda):
            node.body = arm(node.body)
    return marks


def _does_something(statement: ast.stmt) -> bool:
    """A docstring does not, and it and `from __future__` must stay first."""
    if isinstance(statement, ast.Expr):
        return type(statement.value).__name__ not in ("Constant", "Str")
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "__future__"
    return not isinstance(statement, (ast.Global, ast.Nonlocal))


def _last_line(node: Any) -> int:
    """Of a statement with a block, that of what stands before the block."""
    if not ((isinstance(node, ast.stmt) and hasattr(node, "body")) or hasattr(node, "cases")):
        end = getattr(node, "end_lineno", None)  # Python 3.7 has none
        return int(end or max(getattr(part, "lineno", 0) for part in ast.walk(node)))
    head = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return max([node.lineno, *map(_last_line, head)])
