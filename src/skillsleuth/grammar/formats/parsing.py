"""What the text formats share: running Lark, and saying what it expected."""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.parsers.lalr_interactive_parser import InteractiveParser

from skillsleuth.grammar import bounds
from skillsleuth.grammar.tree import (
    Alternative,
    Choice,
    Document,
    Item,
    Place,
    Reference,
    Repeat,
    Rule,
)

COMMENTS = r"""
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*[\s\S]*?\*\//
"""
_TERMS = {
    "$END": "the end of the file",
    "WORD": "a word",
    "QUOTED": "a quoted phrase",
    "RULE": "a rule name",
    "TAG": "a tag",
    "WEIGHT": "a weight",
}
_UNCLOSED = {"/*": "comment", '"': "quotation", "{": "tag", "<": "rule name"}
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
_PATH: ContextVar[Path] = ContextVar("the file being read")


@v_args(inline=True)
class Reader(Transformer[Token, Document]):
    """A format is a Lark grammar, and a method for each of its rules that builds the tree.

    Its parser takes longer to build than most files to read, so one reader serves them all.
    """

    syntax: str
    terms: Mapping[str, str]
    special_rules: Mapping[str, Item] = {}

    @property
    def path(self) -> Path:
        return _PATH.get()

    def read(self, text: str, path: Path) -> Document:
        _PATH.set(path)
        lark = _parser(type(self))
        parser = lark.parse_interactive(text)
        depth = alternatives = 0
        try:
            for token in parser.iter_parse():
                if token == "|":
                    alternatives += 1
                    bounds.ALTERNATIVES.check(alternatives, self.place(token))
                elif token in _DEPTH:
                    depth += _DEPTH[token]
                    bounds.NESTING.check(depth, self.place(token))
            return cast(Document, parser.feed_eof())  # type: ignore[no-untyped-call]
        except (UnexpectedCharacters, UnexpectedToken) as error:
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                lines = text.rstrip().split("\n")
                place, found = Place(self.path, len(lines), len(lines[-1]) + 1), _TERMS["$END"]
            else:
                place = Place(self.path, error.line, error.column)
                found = _found(error, text)
            raise place.error(f"expected {self._expected(lark, parser)}, found {found}") from error

    def place(self, token: Token) -> Place:
        return Place(self.path, token.line or 0, token.column or 0)

    def rule(self, scope: Token | None, token: Token, body: Choice) -> Rule:
        if rule_name(token) in self.special_rules:
            raise self.place(token).error(f"{token} is reserved and cannot be defined")
        return Rule(rule_name(token), body, self.place(token), public=scope == "public")

    def reference(self, token: Token) -> Item:
        name = rule_name(token)
        return self.special_rules.get(name) or Reference(name, self.place(token))

    def choice(self, *alternatives: Alternative) -> Choice:
        return Choice(alternatives)

    def word(self, token: Token) -> str:
        return str(token)

    def optional(self, item: Item) -> Repeat:
        return Repeat(item, 0, 1)

    def any_times(self, item: Item) -> Repeat:
        return Repeat(item, 0, None)

    def some_times(self, item: Item) -> Repeat:
        return Repeat(item, 1, None)

    def _expected(self, lark: Lark, parser: InteractiveParser) -> str:
        terms = {**_TERMS, **self.terms}
        names = {
            terms.get(name) or f"'{lark.get_terminal(name).pattern.value}'"
            for name in parser.accepts()  # type: ignore[no-untyped-call]
        }
        *others, last = sorted(names, key=lambda name: (name.startswith("'"), name))
        return f"{', '.join(others)} or {last}" if others else last


def rule_name(token: str) -> str:
    """Without its $ or its angle brackets."""
    return token.removeprefix("$").strip("<>").strip()


@cache
def _parser(reader: type[Reader]) -> Lark:
    return Lark(reader.syntax, parser="lalr", transformer=reader())


def _found(error: UnexpectedCharacters | UnexpectedToken, text: str) -> str:
    if isinstance(error, UnexpectedToken):
        return f"'{error.token[:40]}'"
    for opening, name in _UNCLOSED.items():
        if text.startswith(opening, error.pos_in_stream):
            return f"a '{opening}' that begins no complete {name}"
    return f"'{error.char}'"
