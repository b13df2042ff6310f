"""The Speech Recognition Grammar Specification 1.0, in its XML form.

Expat is used bare: it gives each element's line, and opens nothing unless it is handed a way to.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from skillsleuth.grammar import bounds
from skillsleuth.grammar.formats.srgs import SPECIAL_RULES, repeat, uri_reference
from skillsleuth.grammar.tree import (
    Alternative,
    Choice,
    Document,
    Item,
    Place,
    Rule,
    Tag,
    group,
    phrase,
)

_NAMESPACE = "http://www.w3.org/2001/06/grammar"
_BASE = "http://www.w3.org/XML/1998/namespace base"
_URI_LENGTH = bounds.Bound("a namespace is too long", 500)  # it is copied into every name
_HEADER_ELEMENTS = ("meta", "metadata", "lexicon", "tag")
_WEIGHT = re.compile(r"\d+(?:\.\d*)?|\.\d+")


@dataclass(frozen=True, slots=True)
class _Element:
    """An element of another vocabulary has no name, and is passed over."""

    name: str
    attributes: dict[str, str]
    place: Place
    content: "list[_Element | str]" = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(part for part in self.content if isinstance(part, str))

    def children(self, expected: str, ignored: tuple[str, ...] = ()) -> "Iterator[_Element]":
        if stray := self.text.split():
            raise self.place.error(f"expected <{expected}> in <{self.name}>, found '{stray[0]}'")
        for part in self.content:
            if isinstance(part, _Element) and part.name not in ("", *ignored):
                if part.name != expected:
                    raise part.place.error(f"expected <{expected}>, found <{part.name}>")
                yield part


def read_xml(text: str, path: Path) -> Document:
    grammar = _parse(text, path)
    if grammar.name != "grammar":
        raise grammar.place.error("expected an SRGS <grammar> as the outermost element")
    root = grammar.attributes.get("root", "").strip()
    # xml:base comes before a meta declaration of the base (section 4.9.1).
    metas = (part.attributes for part in grammar.content if isinstance(part, _Element))
    base = next((meta.get("content", "") for meta in metas if meta.get("name") == "base"), "")
    return Document(
        path,
        rules=tuple(map(_rule, grammar.children("rule", _HEADER_ELEMENTS))),
        roots=(root,) if root else (),
        base=grammar.attributes.get(_BASE, base),
    )


def _parse(text: str, path: Path) -> _Element:
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_NEVER)
    parser.specified_attributes = True  # a default from the DTD would be copied to every element
    parser.buffer_text = True
    parser.buffer_size = bounds.CHARACTERS.most * 4  # so that no word is cut in two
    open_elements = [_Element("", {}, Place(path))]
    body = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(body))

    def here() -> Place:
        return Place(path, parser.CurrentLineNumber + blank_lines, parser.CurrentColumnNumber + 1)

    def start(qualified: str, attributes: dict[str, str]) -> None:
        bounds.NESTING.check(len(open_elements), here())
        namespace, _, name = qualified.rpartition(" ")
        element = _Element(name if namespace in ("", _NAMESPACE) else "", attributes, here())
        open_elements[-1].content.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise here().error(f"entities are never loaded: write the text of &{name}; out in full")

    parser.StartNamespaceDeclHandler = lambda _, uri: _URI_LENGTH.check(len(uri or ""), here())
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].content.append(data)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        unclosed = open_elements[-1].name
        expected = f"</{unclosed}> or its content" if unclosed else "well-formed XML"
        place = Place(path, error.lineno + blank_lines, error.offset + 1)
        raise place.error(f"expected {expected}: {expat.ErrorString(error.code)}") from error
    return next(part for part in open_elements[0].content if isinstance(part, _Element))


def _rule(element: _Element) -> Rule:
    name = element.attributes.get("id", "").strip()
    if not name or name in SPECIAL_RULES:
        raise element.place.error("expected an id on <rule>, other than NULL, VOID and GARBAGE")
    items = _items(element)
    body = items[0] if len(items) == 1 and isinstance(items[0], Choice) else group(*items)
    return Rule(name, body, element.place, public=element.attributes.get("scope") == "public")


def _items(element: _Element) -> tuple[Item, ...]:
    items: list[Item] = []
    for part in element.content:
        if isinstance(part, str):
            items += part.replace('"', " ").split()
        elif part.name not in ("", "example"):
            items.append(_item(part))
    return tuple(items)


def _item(element: _Element) -> Item:
    match element.name:
        case "item":
            content, times = group(*_items(element)), element.attributes.get("repeat")
            return content if times is None else repeat(content, times, element.place)
        case "one-of":
            if alternatives := tuple(map(_alternative, element.children("item"))):
                return Choice(alternatives)
            raise element.place.error("expected at least one <item> in <one-of>")
        case "ruleref":
            return _reference(element)
        case "token":
            return phrase(element.text)
        case "tag":
            return Tag(element.text)
    raise element.place.error(
        f"expected a word, <item>, <one-of>, <ruleref>, <token> or <tag>, found <{element.name}>"
    )


def _alternative(element: _Element) -> Alternative:
    weight = element.attributes.get("weight", "1").strip()
    if not _WEIGHT.fullmatch(weight):
        raise element.place.error(f"expected a weight such as 2 or 0.5, found '{weight[:40]}'")
    items = (_item(element),) if "repeat" in element.attributes else _items(element)
    return Alternative(items, float(weight))


def _reference(element: _Element) -> Item:
    uri, special = element.attributes.get("uri"), element.attributes.get("special")
    if uri is not None and special is None:
        return uri_reference(uri, element.place)
    if uri is None and special in SPECIAL_RULES:
        return SPECIAL_RULES[special]
    raise element.place.error("expected either a uri, or special set to NULL, VOID or GARBAGE")
