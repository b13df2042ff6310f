"""The JSpeech Grammar Format, 1.0."""

import re

from lark import Token, v_args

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
_ESCAPE = re.compile(r'\\([\\"{}])')


@v_args(inline=True)
class JsgfReader(Reader):
    syntax = _SYNTAX + COMMENTS
    terms = {"HEADER": "'#JSGF V1.0;'"}  # noqa: RUF012
    special_rules = {"NULL": NULL, "VOID": VOID}  # noqa: RUF012

    def start(self, _header: Token | None, name: Token, *body: Rule | Reference) -> Document:
        return Document(
            self.path,
            rules=tuple(part for part in body if isinstance(part, Rule)),
            name=str(name),
            imports=tuple(part for part in body if isinstance(part, Reference)),
        )

    def imported(self, token: Token) -> Reference:
        name, place = token[1:-1], self.place(token)
        if "." not in name:
            raise place.error(f"expected <grammar.rule> or <grammar.*>, found <{name}>")
        return Reference(name, place)

    def alternative(self, token: Token | None, *items: Item) -> Alternative:
        weight = float(token[1:-1].strip().rstrip("fFdD")) if token else 1
        # JSGF says that an alternative of weight zero cannot be spoken.
        return Alternative(items if weight else (VOID, *items), weight)

    def quoted(self, token: Token) -> Item:
        return phrase(_ESCAPE.sub(r"\1", token[1:-1]))

    def tagged(self, item: Item, tag: Token) -> Item:
        return group(item, Tag(_ESCAPE.sub(r"\1", tag[1:-1])))
