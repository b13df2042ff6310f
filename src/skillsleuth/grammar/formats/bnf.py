"""The BNF of Lewis's report, with translation rules, with S and SS marks, or with neither."""

import re
from dataclasses import replace
from typing import Any

from lark import Token, Tree, v_args

from skillsleuth.grammar.formats.parsing import COMMENTS, Reader, rule_name
from skillsleuth.grammar.tree import Alternative, Choice, Document, Item, Rule, group

# A full stop ends a rule unless it is inside a word. A translation ends its alternative, so the
# bar after one may be left out, as it is in places in the report.
_SYNTAX = r"""
start: definition+
definition: RULE _DEFINES lines "."
lines: (marked "|"? | bare "|")* (marked | bare) -> choice
marked: item+ TRANSLATION -> line
bare: item+ MARK? -> line
choice: alternative ("|" alternative)*
alternative: item+ -> line
?item: WORD -> word
     | QUOTED -> quoted
     | RULE -> reference
     | "(" choice ")"
     | "[" choice "]" -> optional
     | item "?" -> optional
     | item "*" -> any_times
     | item "+" -> some_times

_DEFINES.2: /(?:::)?=/
WORD: /(?:[^\s=|*+?<>()\[\]{}".\/-]|-(?!>)|\/(?![\/*])|\.(?=\w))+/
MARK.2: /\*SS?\*/
QUOTED: /"[^"\n]*"/
RULE: /<<[^<>\n]+>>|<[^<>\n]+>/
TRANSLATION.2: /->(?:"[^"\n]*"|[^\n|.\/]|\/(?!\/)|\.(?![^\S\n]*(?:\n|\/\/|<|$)))*/
"""
_PLACEHOLDER = re.compile(r"\{(\d{1,9})\}")
_MARKS = ("S", "SS", "*S*", "*SS*")


@v_args(inline=True)
class BnfReader(Reader):
    syntax = _SYNTAX + COMMENTS
    terms = {"_DEFINES": "'='", "TRANSLATION": "'->'", "MARK": "'*S*'"}  # noqa: RUF012

    def start(self, *trees: Tree[Any]) -> Document:
        definitions: list[list[Any]] = [tree.children for tree in trees]
        rules = [Rule(rule_name(token), body, self.place(token)) for token, body in definitions]
        roots = [rule_name(token) for token, _ in definitions if token.startswith("<<")]
        return Document(self.path, _read_marks(rules), tuple(roots or [rules[0].name]))

    def line(self, *children: Item) -> Alternative:
        *items, token = children
        if not isinstance(token, Token):
            return Alternative(children)
        if token.type == "MARK":
            return Alternative((*items, str(token)))
        text = token[2:].strip()
        parts: list[str | int] = []
        for index, part in enumerate(_PLACEHOLDER.split(text)):
            if index % 2 and not 1 <= int(part) <= len(items):
                raise self.place(token).error(
                    f"expected {{1}} to {{{len(items)}}}, one for each item, found {{{part}}}"
                )
            parts.append(int(part) - 1 if index % 2 else part)
        # The report's sentence-level lines are those that translate to a call.
        is_call = text.endswith(")") and text.partition("(")[0].strip().isidentifier()
        return Alternative(tuple(items), translation=tuple(parts), sentence_level=is_call)

    def quoted(self, token: Token) -> Item:
        return group(*token[1:-1].split())


def _read_marks(rules: list[Rule]) -> tuple[Rule, ...]:
    """A bare S could be a word, as in spelling, so it is a mark only beside other marks."""
    marks = {_mark(line) for rule in rules for line in rule.body.alternatives}
    if marks <= {None, "S"}:
        return tuple(rules)
    return tuple(
        replace(rule, body=Choice(tuple(map(_without_mark, rule.body.alternatives))))
        for rule in rules
    )


def _mark(line: Alternative) -> str | None:
    last = line.items[-1]
    is_mark = line.translation is None and len(line.items) > 1 and last in _MARKS
    return str(last) if is_mark else None


def _without_mark(line: Alternative) -> Alternative:
    mark = _mark(line)
    return Alternative(line.items[:-1], sentence_level=mark in ("S", "*S*")) if mark else line
