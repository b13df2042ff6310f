"""Services whose replies a package reads, so that the skill's own code shows too little of them."""

import json
import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from skillsleuth.corpora import load
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.services.inventing.choosing import merged
from skillsleuth.emulator.services.inventing.filling import Filler, Path
from skillsleuth.emulator.services.inventing.leaves import is_named
from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.model.reading import INNER, ITEM, Reading, Shape, Use

_FILE = "surroundings/services"
_READ_BYTES = 100_000
_DEEPEST = 8
_MOST_FIELDS = 500
_SCHEMAS = (
    *("response_format.json_schema.schema", "text.format.schema", "format"),
    *("generationConfig.responseSchema", "generationConfig.responseJsonSchema"),
    "output_config.format.schema",
)
# Arguments, directives, named fragments, and the true name behind an alias.
_NO_FIELD = re.compile(r"\([^()]*\)|@\w+|\.\.\.\s*(?!on\b)\w+|:\s*\w+")
_TYPES = {"integer": Use.NUMBER, "number": Use.NUMBER, "boolean": Use.FLAG, "string": Use.TEXT}

Service = dict[str, Any]


def service_for(request: HttpRequest, calls: Sequence[Reading]) -> Service | None:
    body = request.body[:_READ_BYTES].decode(errors="replace")
    seen = {"url": request.url.partition("?")[0], "body": body, "method": request.method}
    seen["package"] = " ".join(call.names[0] for call in calls[:1])
    for service in load.entry(_FILE, "service"):
        if all(re.search(service[part], text) for part, text in seen.items() if part in service):
            return dict(service)
    return None


def reply_of(
    service: Service, request: HttpRequest, sent: Any, text: str, shape: Shape, filler: Filler
) -> HttpReply:
    """The code's `shape` gives the variants, and the fields that the service lacks."""
    if "xml" in service:
        body = service["xml"].replace("TEXT", escape(text))
        return HttpReply(200, {"content-type": "application/xml"}, body.encode())
    is_asked = dig(sent, "stream") is True or "alt=sse" in request.url
    if "events" in service and is_asked:
        events = (event.replace("WHOLE", service["json"]) for event in service["events"])
        body = "".join(_event(event, text) for event in events) + service.get("end", "")
        return HttpReply(200, {"content-type": "text/event-stream"}, body.encode())
    whole = _as_tested(json.loads(_filled(service["json"], text)), shape, filler, ())
    others = {key: field for key, field in shape.named.items() if f'"{key}"' not in service["json"]}
    return HttpReply.of_json((filler.fill(Shape(fields=others)) if others else {}) | whole)


def _as_tested(value: Any, shape: Shape, filler: Filler, path: Path) -> Any:
    """A text may also be whatever the code compares it with, and empty if that is tested for."""
    if isinstance(value, dict):
        read = (key for key in value if key in shape.fields)
        return value | {k: _as_tested(value[k], shape.fields[k], filler, (*path, k)) for k in read}
    if isinstance(value, list):
        each = merged([shape.fields.get(key, Shape()) for key in ("[0]", ITEM)])
        return [_as_tested(item, each, filler, (*path, ITEM)) for item in value]
    texts = [literal for literal in shape.literals if isinstance(literal, str)]
    texts += [""] * shape.has(Use.TESTED)
    return filler.choose(path, [*dict.fromkeys([value, *texts])]) if type(value) is str else value


def _event(template: str, text: str) -> str:
    kind = json.loads(template).get("type")
    return f"event: {kind}\n" * bool(kind) + f"data: {_filled(template, text)}\n\n"


def _filled(template: str, text: str) -> str:
    return json.dumps(json.loads(template)).replace('"TEXT"', json.dumps(text))


def document_wanted(request: HttpRequest, sent: Any, calls: Sequence[Reading]) -> Shape | None:
    """Of a language model that is asked for JSON: by a schema, or as the code then reads it."""
    if b"json" not in request.body.lower() and not isinstance(dig(sent, "format"), dict):
        return None
    schemas = (schema for path in _SCHEMAS if (schema := as_object(dig(sent, path))))
    shapes = list(map(_of_schema, schemas))
    shapes += (shape for call in calls for shape in _parsed_again(call.shape))
    shapes += (c.shape for c in calls if not (shapes or c.is_http) and c.shape.has(Use.JSON))
    return merged(shapes) if shapes else None


def _parsed_again(shape: Shape, *, is_answer: bool = False) -> Iterator[Shape]:
    for key, field in shape.fields.items():
        if key == INNER and is_answer:
            yield field
        else:
            yield from _parsed_again(field, is_answer=is_answer or is_named("prose", key))


def _of_schema(whole: Any) -> Shape:
    """The upper levels first, since it may refer to itself without end."""
    made = [(Shape(), whole)]
    for shape, given in made:
        schema = next(iter(as_list(dig(given, "anyOf"))), given)
        if isinstance(target := dig(schema, "$ref"), str):
            schema = dig(whole, target[:200].removeprefix("#/").replace("/", "."))
        shape.uses = _TYPES.get(as_text(dig(schema, "type")).lower(), Use.NONE) | Use.REQUIRED
        choices = as_list(dig(schema, "enum"))[:_DEEPEST]
        shape.literals = {each: 1 for each in choices if isinstance(each, str)}
        items = dig(schema, "items")
        inner = {ITEM: items} if items else as_object(dig(schema, "properties"))
        if shape.depth < _DEEPEST and len(made) + len(inner) <= _MOST_FIELDS:
            made += ((shape.at(key), value) for key, value in inner.items())
    return made[0][0]


def selected(query: str) -> Shape:
    """The fields that a GraphQL query asks for. Only the code can tell which are lists."""
    bare = re.sub(r'"(?:\\.|[^"\\])*"?|#.*', "", query[:_READ_BYTES])
    bare = _NO_FIELD.sub(" ", bare)
    open_ones, last = [whole := Shape()], whole
    for token in re.findall(r"\.\.\.\s*on\s+\w+|\w+|[{}]", bare.partition("{")[2]):
        if token == "{" and len(open_ones) < 3 * _DEEPEST:
            open_ones.append(last)
        elif token == "}" and open_ones.pop() is whole:
            break
        elif token not in "{}":
            last = open_ones[-1] if token.startswith(".") else open_ones[-1].at(token)
    return whole


def widened(read: Shape, asked: Shape) -> Shape:
    """What the code reads, with the other fields of the query."""
    if places := [key for key in read.fields if key == ITEM or read.fields[key] in read.places]:
        fields = {key: widened(read.fields[key], asked) for key in places}
    else:
        fields = {key: widened(read.fields.get(key, Shape()), f) for key, f in asked.fields.items()}
    whole = merged([read, Shape()])
    whole.fields |= fields
    return whole
