"""The Speech Recognition Grammar Specification 1.0, in its ABNF form."""

from lark import Token, v_args

from skillsleuth.grammar.formats.parsing import COMMENTS, Reader
from skillsleuth.grammar.formats.srgs import SPECIAL_RULES, repeat, uri_reference
from skillsleuth.grammar.tree import NULL, Alternative, Document, Item, Reference, Rule, Tag, phrase

_SYNTAX = r"""
start: _HEADER (root | base | setting)* rule*
root: "root" RULE ";"
?base: "base" URI ";"
setting: ("language" | "mode") WORD ";"
       | ("tag-format" | "lexicon") URI ";"
       | "meta" STRING "is" STRING ";" -> meta
       | "http-equiv" STRING "is" STRING ";"
       | TAG ";"
rule: [PUBLIC | PRIVATE] RULE "=" choice ";"
choice: alternative ("|" alternative)*
alternative: [WEIGHT] item+
?item: part _LANGUAGE? | part _LANGUAGE? REPEAT -> repeated
?part: WORD -> word
     | QUOTED -> quoted
     | RULE -> reference
     | EXTERNAL -> external
     | TAG -> tag
     | "(" ")" -> nothing
     | "(" choice ")"
     | "[" choice "]" -> optional

_HEADER.2: /#ABNF[^;\n]*;/
PUBLIC: "public"
PRIVATE: "private"
WORD: /[^\s;=|*+?<>()\[\]{}"\/$!]+/
QUOTED: /"[^"]*"/
STRING: /"[^"]*"|'[^']*'/
RULE: /\$[\w\u00b7\u0300-\u036f-]+/
URI: /<[^<>]*>(?:~<[^<>]*>)?/
EXTERNAL: /\$<[^<>]*>(?:~<[^<>]*>)?/
TAG: /\{!\{[\s\S]*?\}!\}|\{(?!!\{)[^}]*\}/
WEIGHT: /\/\s*(?:\d+(?:\.\d*)?|\.\d+)\s*\//
REPEAT: /<\s*\d[^<>]*>/
_LANGUAGE: /![A-Za-z][A-Za-z0-9-]*/
"""


@v_args(inline=True)
class AbnfReader(Reader):
    syntax = _SYNTAX + COMMENTS
    special_rules = SPECIAL_RULES
    terms = {  # noqa: RUF012
        "_HEADER": "'#ABNF 1.0;'",
        "STRING": "a quoted phrase",
        "URI": "an address in <>",
        "EXTERNAL": "a rule name",
        "REPEAT": "a repeat such as <0-3>",
        "_LANGUAGE": "a language",
    }

    def start(self, *children: object) -> Document:
        rules = tuple(part for part in children if isinstance(part, Rule))
        roots = [part for part in children if isinstance(part, Reference)]
        if len(roots) > 1:
            raise roots[1].place.error("the root is declared twice")
        # A base declaration comes before a meta declaration of the base (section 4.9.1).
        bases = [_address(part) for part in children if isinstance(part, Token)]
        metas = [part[1] for part in children if isinstance(part, tuple) and part[0] == "base"]
        base = next(filter(None, [*bases[-1:], *metas]), "")
        return Document(self.path, rules, tuple(root.name for root in roots), base=base)

    def root(self, token: Token) -> Reference:
        return Reference(token[1:], self.place(token))

    def meta(self, name: Token, content: Token) -> tuple[str, str]:
        return name[1:-1], content[1:-1]

    def alternative(self, weight: Token | None, *items: Item) -> Alternative:
        return Alternative(items, float(weight[1:-1]) if weight else 1)

    def repeated(self, item: Item, token: Token) -> Item:
        times, _, _probability = token[1:-1].partition("/")
        return repeat(item, times, self.place(token))

    def quoted(self, token: Token) -> Item:
        return phrase(token[1:-1])

    def external(self, token: Token) -> Reference:
        return uri_reference(_address(token), self.place(token))

    def tag(self, token: Token) -> Tag:
        return Tag(token[3:-3] if token.startswith("{!{") else token[1:-1])

    def nothing(self) -> Item:
        return NULL


def _address(token: str) -> str:
    """What is inside the first <>. A media type may follow in a second."""
    return token[token.index("<") + 1 : token.index(">")]
