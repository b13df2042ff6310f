"""Where probes go in JavaScript, and the text with them in. No line moves.

node_host/probes.cjs takes the same texts out again, where a function is asked for its source.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_STATEMENTS = frozenset(
    "expression_statement variable_declaration lexical_declaration return_statement "
    "throw_statement if_statement for_statement for_in_statement while_statement do_statement "
    "switch_statement try_statement break_statement continue_statement labeled_statement "
    "with_statement".split()
)
_DECLARATIONS = ("variable_declaration", "lexical_declaration")
_LISTS = ("program", "statement_block", "switch_case", "switch_default")
_BODIES = {
    "if_statement": "consequence",
    "for_statement": "body",
    "for_in_statement": "body",
    "while_statement": "body",
    "do_statement": "body",
    "with_statement": "body",
}
_CHOICES = ("&&", "||", "??")
_PATTERNS = ("object_pattern", "array_pattern")
_LEAVES = frozenset("identifier property_identifier string number comment regex".split())
# The grammar takes these after `||`, though Node does not. Brackets would mend the mistake.
_NO_OPERANDS = (
    "assignment_expression",
    "augmented_assignment_expression",
    "arrow_function",
    "yield_expression",
)
# V8 quotes the code of a callee, and of what is taken apart, in its messages, but none of these.
_UNQUOTED = ("arguments", "statement_block", "class_body", "arrow_function", "ternary_expression")


class Form(Enum):
    """What goes before and after."""

    IN_A_LIST = ("__ran$[{}]=1;", "")
    ALONE = ("{{/*ran$*/__ran$[{}]=1;", "/*ran$*/}")
    EXPRESSION = ("(__ran$[{}]=1,", "/*ran$*/)")


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    node: Node
    form: Form
    is_statement: bool = True


def parse(source: bytes) -> Node:
    """Not by TypeScript's grammar, which takes `a < b || c > (d)` for a call."""
    return Parser(Language(tree_sitter_javascript.language())).parse(source).root_node


def sites_in(tree: Node, is_skipped: Callable[[Node], bool] = lambda node: False) -> list[Site]:
    """Each comes before those inside it."""
    sites: list[Site] = []
    waiting = [(tree, False)]
    while waiting:
        node, is_quoted = waiting.pop()
        kind, children = node.type, node.named_children
        is_quoted = is_quoted and kind not in _UNQUOTED
        sites += _sites_under(node, kind, children, is_quoted)
        quoted = _quoted_part(node, kind)
        for child in reversed(children):
            if child.type not in _LEAVES and not is_skipped(child):
                waiting.append((child, is_quoted or child == quoted))
    return sites


def insertions(numbers: Mapping[Site, int]) -> list[tuple[int, bytes]]:
    """Texts with the offsets at which they go, in order. Outer sites must come first."""
    found = []
    for order, (site, number) in enumerate(numbers.items(), 1):
        before, after = site.form.value
        found.append((site.node.start_byte, order, before.format(number)))
        if after:
            found.append((_end_of(site.node), -order, after))
    return [(offset, text.encode()) for offset, _, text in sorted(found)]


def rewritten(source: bytes, inserted: list[tuple[int, bytes]]) -> bytes:
    pieces, done = list[bytes](), 0
    for offset, text in inserted:
        pieces += (source[done:offset], text)
        done = offset
    return b"".join((*pieces, source[done:]))


def _sites_under(node: Node, kind: str, children: list[Node], is_quoted: bool) -> Iterator[Site]:
    part = node.child_by_field_name
    if kind in _LISTS:
        yield from (Site(each, Form.IN_A_LIST) for each in _statements_among(children))
    elif kind in _BODIES or kind == "else_clause":
        body = part(_BODIES[kind]) if kind in _BODIES else _without_comments(children)[0]
        if body and body.type in _STATEMENTS and body.type != "lexical_declaration":
            yield Site(body, Form.ALONE)
    elif kind == "arrow_function":
        if (body := part("body")) and body.type != "statement_block":
            yield Site(body, Form.EXPRESSION)
    elif kind == "ternary_expression":
        for arm in filter(None, (part("consequence"), part("alternative"))):
            if arm.type != kind:
                yield Site(arm, Form.EXPRESSION, is_statement=False)
    elif kind == "binary_expression" and not is_quoted and _operator(node) in _CHOICES:
        right = part("right")
        is_mixed = right and _operator(node) == "??" and _operator(right) in _CHOICES
        if right and right.type not in _NO_OPERANDS and not is_mixed:
            yield Site(right, Form.EXPRESSION, is_statement=False)


def _statements_among(children: list[Node]) -> Iterator[Node]:
    may_be_directive = True
    for child in _without_comments(children):
        kind = child.type
        is_expression = kind == "expression_statement"
        if may_be_directive and is_expression and child.children[0].type == "string":
            continue
        may_be_directive = may_be_directive and kind == "hash_bang_line"
        if kind in _STATEMENTS or (kind == "export_statement" and _exports_a_value(child)):
            yield child


def _exports_a_value(statement: Node) -> bool:
    declaration = statement.child_by_field_name("declaration")
    if declaration:
        return declaration.type in _DECLARATIONS
    return statement.child_by_field_name("value") is not None


def _quoted_part(node: Node, kind: str) -> Node | None:
    part = node.child_by_field_name
    match kind:
        case "call_expression":
            return part("function")
        case "new_expression":
            return part("constructor")
        case "for_in_statement":
            return part("right")
        case "spread_element" | "yield_expression":
            return node.named_children[-1] if node.named_child_count else None
        case "variable_declarator" | "assignment_expression" | "assignment_pattern":
            return node.named_children[-1] if node.named_children[0].type in _PATTERNS else None
    return None


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _without_comments(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if not node.is_extra]


def _end_of(node: Node) -> int:
    """A statement with no semicolon may take in the comment after it."""
    while inside := _without_comments(node.children):
        node = inside[-1]
    return node.end_byte
