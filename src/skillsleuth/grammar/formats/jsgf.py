"""The JSpeech Grammar Format, 1.0."""

import re
from typing import Any

from lark import Token

from skillsleuth.grammar.formats.parsing import COMMENTS, Reader
from skillsleuth.grammar.tree import (
    NULL,
    VOID,
    Alternative,
    Document,
    Item,
    Reference,
    Rule,
    Tag,
    group,
    phrase,
)

_SYNTAX = r"""
start: [HEADER] "grammar" WORD ";" (imported | rule)*
imported: "import" RULE ";"
rule: [PUBLIC] RULE "=" choice ";"
choice: alternative ("|" alternative)*
alternative: [WEIGHT] item+
?item: WORD -> word
     | QUOTED -> quoted
     | RULE -> reference
     | "(" choice ")"
     | "[" choice "]" -> optional
     | item "*" -> any_times
     | item "+" -> some_times
     | item TAG -> tagged

HEADER.2: /#JSGF[^;\n]*;?/i
PUBLIC: "public"
WORD: /[^\s;=|*+<>()\[\]{}"\/](?:[^\s;=|*+<>()\[\]{}"\/]|\/(?![\/*]))*/
QUOTED: /"(?:[^"\\\n]|\\.)*"/
RULE: /<[^<>\s]+>/
TAG: /\{(?:[^}\\]|\\[\s\S])*\}/
WEIGHT: /\/\s*(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?[fFdD]?\s*\//
"""
_SPECIAL = {"<NULL>": NULL, "<VOID>": VOID}
_ESCAPE = re.compile(r'\\([\\"{}])')


class JsgfReader(Reader):
    syntax = _SYNTAX + COMMENTS
    terms = {"HEADER": "'#JSGF V1.0;'"}  # noqa: RUF012

    def start(self, children: list[Any]) -> Document:
        _, name, *body = children
        return Document(
            self.path,
            rules=tuple(part for part in body if isinstance(part, Rule)),
            name=str(name),
            imports=tuple(part for part in body if isinstance(part, Reference)),
        )

    def imported(self, tokens: list[Token]) -> Reference:
        name, place = tokens[0][1:-1], self.place(tokens[0])
        if "." not in name:
            raise place.error(f"expected <grammar.rule> or <grammar.*>, found <{name}>")
        return Reference(name, place)

    def rule(self, children: list[Any]) -> Rule:
        public, name, body = children
        if name in _SPECIAL:
            raise self.place(name).error(f"{name} is reserved and cannot be defined")
        return Rule(name[1:-1], body, self.place(name), public=public is not None)

    def alternative(self, children: list[Any]) -> Alternative:
        token, *items = children
        weight = float(token[1:-1].strip().rstrip("fFdD")) if token else 1
        # JSGF says that an alternative of weight zero cannot be spoken.
        return Alternative(tuple(items if weight else (VOID, *items)), weight)

    def quoted(self, tokens: list[Token]) -> Item:
        return phrase(_ESCAPE.sub(r"\1", tokens[0][1:-1]))

    def reference(self, tokens: list[Token]) -> Item:
        return _SPECIAL.get(tokens[0]) or Reference(tokens[0][1:-1], self.place(tokens[0]))

    def tagged(self, children: list[Any]) -> Item:
        item, tag = children
        return group(item, Tag(_ESCAPE.sub(r"\1", tag[1:-1])))
