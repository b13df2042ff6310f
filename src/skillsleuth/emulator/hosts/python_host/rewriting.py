"""Puts a probe before each statement of a module, and into each arm of a choice."""

from __future__ import annotations

import ast
import sys
from typing import Any, Tuple

# A list with a flag for each mark. With underscores at both ends, a class does not rename it.
FLAGS = "__ran__"

Mark = Tuple[int, int, int, bool]  # line, last line, column, whether it is a statement

_LEAVES = (ast.Constant, ast.Name, ast.expr_context, ast.operator, ast.cmpop)
_ANNOTATIONS = ("annotation", "returns", "type_params")  # which may be kept as text
_LOAD, _STORE = ast.Load(), ast.Store()


def put_probes(tree: ast.Module, first_number: int) -> list[Mark]:
    rewriter = _Rewriter(first_number)
    is_data = not any(map(_has_a_block, tree.body))
    waiting: list[Any] = [tree]
    while waiting:  # a long sum of texts is too deep for recursion
        node = waiting.pop()
        for field in node._fields:
            value = None if field in _ANNOTATIONS else getattr(node, field, None)
            parts: list[Any] = value if isinstance(value, list) else [value]
            waiting += [p for p in parts if isinstance(p, ast.AST) and not isinstance(p, _LEAVES)]
            if parts and isinstance(parts[0], ast.stmt):
                setattr(node, field, rewriter.block(parts, as_one=is_data))
        rewriter.probe_arms(node)
    return rewriter.marks


class _Rewriter:
    def __init__(self, first_number: int) -> None:
        self._first_number = first_number
        self.marks: list[Mark] = []

    def block(self, statements: list[ast.stmt], *, as_one: bool) -> list[ast.stmt]:
        """A module of tables is one statement, or they would swell the figure."""
        probed: list[ast.stmt] = []
        for place, statement in enumerate(statements):
            if _does_something(statement):
                last = statements[-1] if as_one else statement
                probed.append(self._before(statement, last))
                if as_one:
                    return probed + statements[place:]
            probed.append(statement)
        return probed

    def probe_arms(self, node: ast.AST) -> None:
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self._arm(node.body), self._arm(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self._arm, node.values[1:])
        elif isinstance(node, ast.Lambda):
            node.body = self._arm(node.body)

    def _arm(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.IfExp):  # its own arms tell
            return node
        flags, number, at = self._mark(node, node, is_statement=False)
        setter = ast.Attribute(flags, "__setitem__", _LOAD, **at)
        call = ast.Call(setter, [number, ast.Constant(1, **at)], [], **at)  # which gives None
        return ast.copy_location(ast.BoolOp(ast.Or(), [call, node]), node)

    def _before(self, statement: ast.stmt, last: ast.stmt) -> ast.stmt:
        """An assignment, since a call would make a tight loop take twice as long."""
        flags, number, at = self._mark(statement, last, is_statement=True)
        index = number if sys.version_info >= (3, 9) else ast.Index(number)
        return ast.Assign([ast.Subscript(flags, index, _STORE, **at)], ast.Constant(1, **at), **at)

    def _mark(self, node: Any, last: Any, *, is_statement: bool) -> tuple[ast.expr, ast.expr, Any]:
        line, column = node.lineno, max(node.col_offset, 0)
        at = {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}
        number = ast.Constant(self._first_number + len(self.marks), **at)
        self.marks.append((line, max(line, _last_line(last)), column, is_statement))
        return ast.Name(FLAGS, _LOAD, **at), number, at


def _does_something(statement: ast.stmt) -> bool:
    """A docstring does not, and it and `from __future__` must stay first."""
    if isinstance(statement, ast.Expr):
        return type(statement.value).__name__ not in ("Constant", "Str")
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "__future__"
    return not isinstance(statement, (ast.Global, ast.Nonlocal))


def _has_a_block(node: ast.AST) -> bool:
    return isinstance(node, ast.stmt) and ("body" in node._fields or "cases" in node._fields)


def _last_line(node: Any) -> int:
    """Of a statement with a block, that of what stands before the block."""
    if _has_a_block(node):
        head = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
        return int(max([node.lineno, *map(_last_line, head)]))
    end = getattr(node, "end_lineno", None)  # Python 3.7 has none
    return int(end or max(getattr(part, "lineno", 0) for part in ast.walk(node)))
