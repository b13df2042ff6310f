"""Python as terms."""

import ast
import re
from collections.abc import Iterable
from itertools import chain, zip_longest

from skillsleuth.listings.code.values.terms import Kind, Term, name, nothing


def python_terms(module: ast.Module) -> Term:
    return _of(Kind.BLOCK, *module.body, text="python")


def _block(steps: Iterable[ast.AST]) -> Term:
    return _of(Kind.BLOCK, *steps)


def _of(kind: Kind, *parts: ast.AST | Term | None, text: str = "") -> Term:
    return Term(kind, [part if isinstance(part, Term) else _term(part) for part in parts], text)


def _term(node: ast.AST | None) -> Term:
    term = _made(node)
    term.node = term.node or node
    return term


python_term = _term


def _made(node: ast.AST | None) -> Term:
    match node:
        case None | ast.Constant(None):
            return nothing()
        case ast.Name(text):
            return name(text)
        case ast.Constant(str(text)):
            return Term(Kind.STRING, text=text)
        case ast.Constant(value):
            return Term(Kind.LITERAL, text=str(value).lower())
        case ast.Expr(inner) | ast.Await(inner) | ast.FormattedValue(inner) | ast.Starred(inner):
            return _term(inner)
    found = _statement(node) if isinstance(node, ast.stmt) else _value(node) or _operation(node)
    return found or _of(Kind.OTHER, *ast.iter_child_nodes(node))


def _value(node: ast.AST) -> Term | None:
    match node:
        case ast.Attribute(owner, member):
            return _of(Kind.MEMBER, owner, text=member)
        case ast.Subscript(owner, key):
            return _of(Kind.ITEM, owner, key)
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format"), arguments, []):
            return _formatted(text, arguments)
        case ast.BinOp(ast.Constant(str(text)), ast.Mod(), given):
            return _formatted(text, given.elts if isinstance(given, ast.Tuple) else [given])
        case ast.Call(function, arguments, keywords):
            return _of(Kind.CALL, function, *arguments, *keywords)
        case ast.keyword(key, value):
            return _of(Kind.PAIR, value, text=key or "")
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return _of(Kind.LIST, *items)
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return _of(
                Kind.OBJECT, *(_of(Kind.PAIR, v, text=_term(k).text) if k else v for k, v in pairs)
            )
        case ast.Lambda(parameters, body):
            return _of(Kind.FUNCTION, _parameters(parameters), _of(Kind.RETURN, body))
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            steps = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            made = list(map(_term, steps))
            for loop in reversed(node.generators):
                made = [_of(Kind.LOOP, loop.target, loop.iter, _of(Kind.BLOCK, *loop.ifs, *made))]
            return made[0]
    return None


def _formatted(template: str, values: list[ast.expr]) -> Term:
    texts = [Term(Kind.STRING, text=text) for text in re.split(r"\{\d*\}|%[sd]", template)]
    pieces = chain.from_iterable(zip_longest(texts, map(_term, values)))
    return Term(Kind.JOIN, [p for p in pieces if p and (p.text or p.kind is not Kind.STRING)])


def _operation(node: ast.AST) -> Term | None:
    match node:
        case ast.JoinedStr(pieces):
            return _of(Kind.JOIN, *pieces)
        case ast.BinOp(left, ast.Add(), right):
            return _of(Kind.JOIN, left, right)
        case ast.BoolOp(operator, [first, *others]):
            term = _term(first)
            for other in others:
                term = _of(Kind.OR if isinstance(operator, ast.Or) else Kind.AND, term, other)
            return term
        case ast.UnaryOp(ast.Not(), operand):
            return _of(Kind.NOT, operand)
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.In() as test], [right]):
            return _of(Kind.IN if isinstance(test, ast.In) else Kind.EQUALS, left, right)
        case ast.Compare(left, [ast.NotEq() | ast.IsNot() | ast.NotIn() as test], [right]):
            kind = Kind.IN if isinstance(test, ast.NotIn) else Kind.EQUALS
            return _of(Kind.NOT, _of(kind, left, right))
        case ast.IfExp(condition, then, otherwise):
            return _of(Kind.IF, condition, then, otherwise)
        case ast.NamedExpr(target, value):
            return _of(Kind.ASSIGN, target, value)
    return None


def _statement(node: ast.stmt) -> Term | None:
    match node:
        case ast.Assign([target, *_], value):
            return _of(Kind.ASSIGN, target, value)
        case ast.AnnAssign(target, annotation, value):
            parts = (Kind.ASSIGN, target, value) if value else (Kind.FIELD, target)
            return _of(*parts, text=ast.unparse(annotation))
        case ast.If(test, then, otherwise):
            return _of(Kind.IF, test, _block(then), _block(otherwise) if otherwise else None)
        case ast.Assert(test):
            return _of(Kind.IF, _of(Kind.NOT, test), Term(Kind.THROW), None)
        case ast.For(target, through, body) | ast.AsyncFor(target, through, body):
            return _of(Kind.LOOP, target, through, _block(body))
        case ast.Try(body, [handler, *others], otherwise, last):
            rest = _block([*others, *otherwise, *last])
            caught = _of(
                Kind.TRY, _block(body), _block(handler.body), text=_term(handler.type).label
            )
            return _of(Kind.OTHER, caught, rest)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _of(Kind.FUNCTION, _parameters(node.args), _block(node.body), text=node.name)
        case ast.ClassDef(known_as, bases, keywords, body):
            return _of(Kind.CLASS, _of(Kind.LIST, *bases, *keywords), _block(body), text=known_as)
        case ast.Return(value):
            return _of(Kind.RETURN, value) if value else Term(Kind.RETURN)
        case ast.Raise(error):
            return _of(Kind.THROW, error or name("error"))
        case ast.ImportFrom(str(module), names) if any(alias.asname for alias in names):
            renamed = ((a.asname, _of(Kind.MEMBER, name(module), text=a.name)) for a in names)
            return _of(
                Kind.OTHER, *(_of(Kind.ASSIGN, name(new), old) for new, old in renamed if new)
            )
    return None


def _parameters(listed: ast.arguments) -> Term:
    plain = [*listed.posonlyargs, *listed.args]
    defaults = [
        *[None] * (len(plain) - len(listed.defaults)),
        *listed.defaults,
        *listed.kw_defaults,
    ]
    return _of(
        Kind.LIST,
        *(
            _of(Kind.ASSIGN, name(each.arg), default) if default else name(each.arg)
            for each, default in zip([*plain, *listed.kwonlyargs], defaults, strict=True)
            if each.arg not in ("self", "cls")
        ),
    )
