"""JavaScript and TypeScript as terms."""

from tree_sitter import Node

from skillsleuth.listings.code.values.terms import Kind, Term, name, nothing
from skillsleuth.listings.documents.script_trees import (
    arguments_of,
    parse_source,
    string_of,
    text_of,
)

_NAMES = ("identifier", "this", "property_identifier", "private_property_identifier")
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_FUNCTIONS = (
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function_declaration", "generator_function"),
)
_WRAPPERS = (
    *("parenthesized_expression", "await_expression", "non_null_expression", "as_expression"),
    *("satisfies_expression", "expression_statement", "else_clause", "spread_element"),
    "template_substitution",
)
_PLAIN = {
    **dict.fromkeys(("program", "statement_block"), Kind.BLOCK),
    **dict.fromkeys(("object", "object_pattern"), Kind.OBJECT),
    **dict.fromkeys(("array", "formal_parameters"), Kind.LIST),
    "template_string": Kind.JOIN,
    "return_statement": Kind.RETURN,
    "throw_statement": Kind.THROW,
}
_BY_FIELDS = {
    "subscript_expression": (Kind.ITEM, "object", "index"),
    "assignment_expression": (Kind.ASSIGN, "left", "right"),
    "assignment_pattern": (Kind.ASSIGN, "left", "right"),
    "if_statement": (Kind.IF, "condition", "consequence", "alternative"),
    "ternary_expression": (Kind.IF, "condition", "consequence", "alternative"),
    "for_in_statement": (Kind.LOOP, "left", "right", "body"),
}
_OPERATORS = {"||": Kind.OR, "??": Kind.OR, "&&": Kind.AND, "+": Kind.JOIN, "in": Kind.IN}
_OPERATORS |= dict.fromkeys(("==", "===", "!=", "!=="), Kind.EQUALS)


def script_terms(text: str) -> Term:
    return _term(parse_source(text))


def _term(node: Node | None) -> Term:
    term = _made(node)
    term.node = term.node or node
    return term


def _made(node: Node | None) -> Term:
    if node is None or (kind := node.type) in ("null", "undefined"):
        return nothing()
    if kind in _NAMES:
        return name(text_of(node))
    if (text := text_of(node) if kind == "string_fragment" else string_of(node)) is not None:
        return Term(Kind.STRING, text=text)
    if kind in ("number", "true", "false"):
        return Term(Kind.LITERAL, text=text_of(node))
    if kind in _BY_FIELDS:
        made, *fields = _BY_FIELDS[kind]
        return Term(Kind(made), [_field(node, str(each)) for each in fields])
    if kind in _FUNCTIONS:
        return _function(node)
    if special := _compound(node) or _binding(node):
        return special
    parts = [_term(child) for child in node.named_children if child.type != "comment"]
    if kind in _WRAPPERS and parts:
        return parts[0]
    return Term(_PLAIN.get(kind, Kind.OTHER), parts)


def _field(node: Node, field: str) -> Term:
    return _term(node.child_by_field_name(field))


def _text(node: Node, field: str) -> str:
    child = node.child_by_field_name(field)
    return string_of(child) or text_of(child)


def _compound(node: Node) -> Term | None:
    match node.type:
        case "member_expression":
            return Term(Kind.MEMBER, [_field(node, "object")], _text(node, "property"))
        case "call_expression" | "new_expression":
            called = _field(node, "function" if node.type == "call_expression" else "constructor")
            return Term(Kind.CALL, [called, *map(_term, arguments_of(node))])
        case "binary_expression":
            operator = _text(node, "operator")
            sides = [_field(node, "left"), _field(node, "right")]
            term = Term(_OPERATORS.get(operator, Kind.OTHER), sides)
            return Term(Kind.NOT, [term]) if operator.startswith("!=") else term
        case "unary_expression":
            operator, argument = _text(node, "operator"), _field(node, "argument")
            kinds = {"!": Kind.NOT, "void": Kind.NOTHING}
            return (
                argument
                if operator == "typeof"
                else Term(kinds.get(operator, Kind.OTHER), [argument])
            )
    return None


def _binding(node: Node) -> Term | None:
    match node.type:
        case "pair" | "pair_pattern":
            return Term(Kind.PAIR, [_field(node, "value")], _text(node, "key"))
        case kind if kind in _SHORTHANDS:
            return Term(Kind.PAIR, [name(text_of(node))], text_of(node))
        case "object_assignment_pattern":
            key = _text(node, "left")
            return Term(Kind.PAIR, [Term(Kind.ASSIGN, [name(key), _field(node, "right")])], key)
        case "public_field_definition":
            target = Term(Kind.MEMBER, [name("this")], _text(node, "name"))
            return Term(Kind.ASSIGN, [target, _field(node, "value")])
        case "variable_declarator" | "required_parameter" | "optional_parameter":
            target = _field(node, "name" if node.type == "variable_declarator" else "pattern")
            value = node.child_by_field_name("value")
            return Term(Kind.ASSIGN, [target, _term(value)]) if value else target
        case "import_statement" if _text(node, "source") in ("process", "node:process"):
            source = Term(Kind.MEMBER, [name("process")], "env")
            return Term(Kind.ASSIGN, [name("env"), source]) if "env" in text_of(node) else None
    return None


def _function(node: Node) -> Term:
    """One without a name is known by what it is assigned to."""
    parameters = _field(node, "parameters")
    if parameters.kind is not Kind.LIST:
        parameters = Term(Kind.LIST, [_field(node, "parameter")])
    body = _field(node, "body")
    if body.kind is not Kind.BLOCK:
        body = Term(Kind.RETURN, [body])
    known_as, up = _text(node, "name"), node.parent
    if up and not known_as:
        known_as = _text(up, "name") or _text(up, "key") or _text(up, "left").rpartition(".")[2]
    return Term(Kind.FUNCTION, [parameters, body], known_as)
