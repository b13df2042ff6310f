"""Replies that are not JSON: XML, a page to scrape, and CSV."""

import csv
import io
import re
from html import escape
from typing import Any

from skillsleuth.emulator.services.inventing.filling import Filler, Path
from skillsleuth.model.reading import ANY, ELEMENT, ITEM, Shape, Use

_NAME = re.compile(r"[A-Za-z_][\w.-]*")
_PART = re.compile(
    r"\[([\w-]+)(?:\W?=['\"]?([^\]'\"]*)['\"]?)?\]|([.#])([\w-]+)|:[\w-]+(?:\(.*?\))?"
)
_STEP = re.compile(r"(?:\[[^\]]*\]|[^\s>+~/\[])+")
_ATTRIBUTES = ("href", "src", "alt", "content", "value", "datetime")
_ROWS = 3
_LONGEST = 20_000  # characters, past which an element is not repeated


def as_xml(value: Any, shape: Shape) -> str:
    """xml2js and xmltodict give the root by its name, and ElementTree gives what is in it."""
    value = {"item": value} if isinstance(value, list) else value
    tops = list(value.values()) if isinstance(value, dict) else []
    is_rooted = len(tops) == 1 and not isinstance(tops[0], list)
    return _elements(value if is_rooted and shape.form != ELEMENT else {"reply": value})


def _elements(value: Any) -> str:
    if not isinstance(value, dict):
        return escape(str(value))
    made = []
    for key, inner in value.items():
        *outer, last = _NAME.findall(re.sub(r"\{.*?\}|\[.*?\]|\w+:", "", key)) or ["item"]
        if key.startswith(("@", "$")) or key in ("attrib", "_attributes"):
            continue
        if key in ("_", "#text", "_text"):
            made.append(escape(str(inner)))
            continue
        # Some parsers make a list only of an element that is repeated.
        is_lone = isinstance(inner, list) and len(inner) == 1
        for each in inner if isinstance(inner, list) else [inner]:
            element = f"<{last}{_attributes(each)}>{_elements(each)}</{last}>"
            for name in reversed(outer):
                element = f"<{name}>{element}</{name}>"
            made += [element] * (1 + (is_lone and len(element) < _LONGEST))
    return "".join(made)


def _attributes(value: Any) -> str:
    fields = value if isinstance(value, dict) else {}
    found = {key.lstrip("@_"): inner for key, inner in fields.items() if key.startswith("@")}
    for key in ("$", "attrib", "_attributes"):
        found |= fields[key] if isinstance(fields.get(key), dict) else {}
    return "".join(f' {k}="{escape(str(v))}"' for k, v in found.items() if _NAME.fullmatch(k))


def as_html(shape: Shape, filler: Filler, path: Path = ()) -> str:
    """Each field is a selector, and gets elements that it selects."""
    made = []
    for selector, field in shape.named.items():
        if selector in _ATTRIBUTES:
            continue
        places = [inner for key, inner in field.fields.items() if key[:1] == "[" and key != ANY]
        inside = "".join(as_html(each, filler, (*path, selector)) for each in (field, *places))
        leaf = Shape(uses=field.fields.get(ITEM, field).uses & (Use.DIGITS | Use.NUMBER))
        element = inside or escape(str(filler.fill(leaf, (*path, "element"))))
        for step in reversed(_STEP.findall(selector.partition(",")[0])):
            element = _selected(step, element)
        made += [element] * max(min(field.least, _LONGEST // len(element or " ")), 1)
    return "".join(made)


def _selected(step: str, content: str) -> str:
    tag = name[0] if (name := re.match(r"[A-Za-z][\w-]*", step)) else "div"
    attributes = {"href": "https://sample.invalid/"} if tag == "a" else {}
    for key, value, sign, word in _PART.findall(step):
        if key := key or {".": "class", "#": "id"}.get(sign, ""):
            attributes[key] = f"{attributes.get(key, '')} {value or word}".strip()
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{tag}{listed}>{content}</{tag}>"


def as_csv(value: Any) -> str:
    rows = value if isinstance(value, list) else [value] * _ROWS
    writer = csv.writer(text := io.StringIO())
    if rows and isinstance(rows[0], dict):
        rows = [list(rows[0]), *(list(row.values()) for row in rows if isinstance(row, dict))]
    writer.writerows(row if isinstance(row, list) else [row] for row in rows)
    return text.getvalue()
