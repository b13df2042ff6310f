"""What functions parse a text as."""

import re

from skillsleuth.listings.code.replies import lists
from skillsleuth.listings.code.replies.atoms import (
    Asked,
    Box,
    Call,
    Value,
    bodies,
    each,
    inside,
    listed,
    mark,
    strings,
    union,
)
from skillsleuth.model.reading import ELEMENT, INNER, PIECE, Shape, Use

_PARTS = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "HH": "%H", "mm": "%M", "ss": "%S", "dddd": "%A"}


def parsed(call: Call) -> Value:
    found = [
        inside(s, INNER) if s.depth and not s.has(Use.JSON) else (s,) for s in bodies(call.owner)
    ]
    mark(union(*found), Use.JSON)
    return union(*found, tuple(each(Box, call.owner)))


def xml(call: Call) -> Value:
    mark(found := tuple(bodies(call.owner)), Use.XML)
    call.apply(union(*call.given), [(), found])
    return found


def html(call: Call) -> Value:
    is_xml = any("xml" in text and text != "lxml" for text in strings(call.argument()))
    mark(found := tuple(bodies(call.owner)), Use.XML if is_xml else Use.HTML)
    return found


def csv(call: Call) -> Value:
    mark(found := tuple(bodies(call.owner)), Use.CSV)
    return found


def select(call: Call) -> Value:
    """An element of a document goes by its selector."""
    documents = [shape for shape in each(Shape, call.owner) if shape.has(Use.XML | Use.HTML)]
    if not documents:
        return lists.some(call) if call.name == "iter" else lists.one(call)
    if not strings(call.argument()):
        return call.argument() or call.owner  # $(element)
    selector = strings(call.argument())[0]
    for box in (call.named, *each(Box, union(*call.given[1:], call.named.fields.get("attrs", ())))):
        for key, value in box.fields.items():
            selector += "".join(f"[{key.rstrip('_')}={text}]" for text in strings(value)[:1])
    found: Value = ()
    for document in documents:
        document.form = ELEMENT
        found += inside(document, selector)
        mark(found, document.uses & (Use.XML | Use.HTML))
    if not re.search("(?i)all$|^select$|^iter$|^getElements", call.name):
        return found
    for shape in each(Shape, found):
        shape.least = lists.SOME_ELEMENTS
    return listed(found)


def split(call: Call) -> Value:
    found: Value = ()
    usual = "\n" if "lines" in call.name else " "
    for shape in bodies(call.owner):
        shape.uses |= Use.TEXT
        shape.form = shape.form or next(iter(strings(call.argument())), usual)
        found += inside(shape, PIECE)
    mark(found, Use.LIST)
    return union(found, tuple(each(Asked, call.owner)))


def date(call: Call) -> Value:
    is_count = re.search("timestamp|unix|localtime|gmtime", call.name)
    mark(call.owner, Use.DATE | Use.NUMBER if is_count else Use.DATE)
    for shape in each(Shape, call.owner):
        shape.form = date_format(call.argument()) or shape.form
    return ()


def date_format(value: Value) -> str:
    """As strftime spells it, though it may be given as moment does. Empty if it is none."""
    form = next(iter(strings(value)), "")
    if re.fullmatch(r"(?:YYYY|MM|DD|HH|mm|ss|dddd|[-/.: T])+", form):
        return re.sub(r"dddd|YYYY|[MDHms]{2}", lambda part: _PARTS[part[0]], form)
    return form if re.search(r"%[YmdAaHb]", form) and form.isascii() and form.isprintable() else ""
