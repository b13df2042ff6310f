"""What a term leaves out, and its node still tells: where it is, and how it was written."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Node

from skillsleuth.corpora.conditions import means
from skillsleuth.listings.code.values.terms import Kind, Term
from skillsleuth.model.conditions import Spot
from skillsleuth.net.secret_values import is_key_like, names_a_secret

_LONGEST_QUOTE, _LONGEST_LITERAL = 90, 32
_LITERAL = re.compile(r"""(["'`])(?:\\.|(?!\1).)*(?:\1|$)|\b\d{4,}\b|/[^/ ]{8,}/""")
_SECRET = re.compile(r"(?i)pin(?![a-z])|pass|code|auth")
# What a long quote can do without: the test that an intent's name implies, and the SDK's arguments.
_BOILERPLATE = re.compile(
    r"""\S+ ===? ['"]IntentRequest['"] && (?=\S*[iI]ntent\.?[nN]ame\S* ===? )"""
    r"|(?<=\()handler_?[iI]nput(\.request_?[eE]nvelope)?(?=\))"
    r"|handler_?[iI]nput\.request_?[eE]nvelope\."
)
_WRAPPERS = ("expression_statement", "await_expression", "parenthesized_expression")


@dataclass(frozen=True, slots=True)
class SourceFile:
    name: str
    lines: list[bytes]

    def span(self, term: Term) -> tuple[Spot, Spot] | None:
        """None for what the source does not spell, such as a missing `else`."""
        node = term.node
        if isinstance(node, Node):
            while node.parent and node.parent.type in _WRAPPERS:
                node = node.parent
            (first, column), (last, end) = node.start_point, node.end_point
            return Spot(self.name, first + 1, column), Spot(self.name, last + 1, end)
        if isinstance(node, ast.stmt | ast.expr | ast.excepthandler):
            last, end = node.end_lineno or node.lineno, node.end_col_offset or 0
            return Spot(self.name, node.lineno, node.col_offset), Spot(self.name, last, end)
        spans = [span for part in term.parts[:1] + term.parts[-1:] if (span := self.span(part))]
        if spans and term.kind is Kind.BLOCK:  # its first statement may begin with `await`
            start = spans[0][0]
            before = self.lines[start.line - 1][: start.column]
            return start._replace(column=len(re.sub(rb"(await |\()+$", b"", before))), spans[-1][1]
        return (spans[0][0], spans[-1][1]) if spans else None

    def start(self, term: Term) -> Spot:
        """Of the term, or else of what holds it."""
        spans = filter(None, map(self.span, (term, *term.around())))
        return next((start for start, _ in spans), Spot(self.name, 1, 0))


def operands(term: Term) -> list[Term]:
    return [part for part in term.parts if not isinstance(part.node, ast.cmpop | ast.operator)]


def loop_of(term: Term) -> list[Term]:
    """Of a loop that runs while a test holds: the test, then the statements. Otherwise empty."""
    node = term.node
    if isinstance(node, ast.While):
        return term.parts[: 1 + len(node.body)]
    if isinstance(node, Node) and node.type in ("while_statement", "for_statement"):
        test = node.child_by_field_name("condition")
        children = [child for child in node.named_children if child.type != "comment"]
        return [term.parts[children.index(test)], term.parts[-1]] if test in children else []
    return []


def written(term: Term) -> str:
    node = term.node
    if isinstance(node, Node):
        return (node.text or b"")[:2000].decode(errors="replace")
    with suppress(RecursionError, ValueError):
        return ast.unparse(node)[:2000] if isinstance(node, ast.AST) else ""
    return "…"


def quote_of(text: str, about: Iterable[str] = ()) -> str:
    """On one short line, and without any literal that may be a key or a password.

    `about` are the names from which its values come.
    """
    text = " ".join(re.sub(r"(?<!\S)//.*|/\*.*?(\*/|$)", "", text).split())
    names = re.findall(r"[A-Za-z_][\w-]*", text)
    is_secret = any(names_a_secret(name) or _SECRET.search(name) for name in names)
    if means("secret", *names, *about):
        text, is_secret = re.sub(r"\b\d{2,3}\b", "…", text), True

    def shown(literal: re.Match[str]) -> str:
        is_odd = len(literal[0]) > _LONGEST_LITERAL and " " in literal[0]
        return "…" if is_secret or is_odd or is_key_like(literal[0]) else literal[0]

    text = _LITERAL.sub(shown, text).replace("`", "'")
    text = text if len(text) <= _LONGEST_QUOTE else _BOILERPLATE.sub("", text)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1].rstrip() + "…"
