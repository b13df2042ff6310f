"""Answers a call that nobody else will.

A reply depends on the skill's files, the request and the turn, and on nothing that came before.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import sha256
from typing import Any

from cachetools import LRUCache

from skillsleuth.corpora import load
from skillsleuth.corpora.alexa import invented_text
from skillsleuth.emulator.aws.messages import signed_for
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.services.inventing import documents, known, tables
from skillsleuth.emulator.services.inventing.choosing import fitting, merged
from skillsleuth.emulator.services.inventing.filling import Filler, Variant
from skillsleuth.emulator.services.inventing.leaves import Leaves
from skillsleuth.emulator.services.inventing.occasion import Occasion
from skillsleuth.emulator.services.inventing.wishes import Invention, Wishes
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.model.reading import INNER, PIECE, Reading, Readings, Shape, Use

_FILE = "surroundings/invented"
_MOST_VARIANTS = 24
_MOST_REFUSALS = 3
_REMEMBERED = 64
_GRAPHQL = re.compile(r"\s*(?:(?:query|mutation)\b[^{]*)?\{")
_WHOLE = Use.SAID | Use.TEXT | Use.LIST | Use.MAP | Use.MEASURED | Use.DIGITS | Use.NUMBER

_Maker = Callable[[Filler], HttpReply | None]


@dataclass
class Inventor:
    """`read` gives None if the code cannot be read. It is not called until there is a need.

    `seeded` are the tables and buckets, such as s3://tales, whose content the user has given.
    """

    read: Callable[[], Readings | None]
    seeded: Collection[str] = ()
    slot_values: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._made: LRUCache[object, Invention | None] = LRUCache(_REMEMBERED)

    @cached_property
    def _readings(self) -> Readings | None:
        return self.read()

    def invent(self, request: HttpRequest, occasion: Occasion, wishes: Wishes) -> Invention | None:
        if not _can_be_answered(request):
            return None
        readings = self._readings or Readings()
        calls = fitting(readings.calls, request)
        key = (
            *calls,
            request.method,
            request.url,
            sha256(request.body).digest(),
            repr(occasion),
            wishes,
        )
        if key not in self._made:
            self._made[key] = self._answer(request, calls, occasion, wishes)
        return self._made[key]

    def _answer(
        self, request: HttpRequest, calls: Sequence[Reading], occasion: Occasion, wishes: Wishes
    ) -> Invention | None:
        readings, sent = self._readings or Readings(), _sent(request)
        occasion = replace(occasion, usual=self.slot_values)
        shape = merged([call.shape for call in calls])
        tested = [int(n) for call in calls[:1] for n in call.status.literals if type(n) is int]
        statuses = dict.fromkeys(n for n in (*tested, *readings.statuses) if 400 <= n < 500)
        refusals = [_refusal(status, occasion.locale) for status in list(statuses)[:_MOST_REFUSALS]]
        if service := known.service_for(request, calls):
            make = _as_known(service, request, sent, shape, readings.calls)
            return _varied(make, occasion, wishes, refusals)
        # A package that reads the reply itself would make nothing of a guess.
        is_plain = any(call.is_http for call in readings.calls)
        if not (calls or (self._readings and (is_plain or request.method != "GET"))):
            return None
        if _GRAPHQL.match(query := as_text(dig(sent, "query"))):
            data = shape.fields.get("data", shape)
            shape = Shape(fields={"data": known.widened(data, known.selected(query))})
        envelope = {"jsonrpc": "2.0", "id": dig(sent, "id")} if dig(sent, "jsonrpc") else {}
        status = _success(request, calls, shape)

        def read(filler: Filler) -> HttpReply:
            reply = _as_read(shape, filler, envelope)
            return HttpReply(status) if status == 204 else replace(reply, status=status)

        return _varied(read, occasion, wishes, refusals)

    def stock(
        self,
        request: HttpRequest,
        target: str,
        empty: HttpReply,
        occasion: Occasion,
        wishes: Wishes,
    ) -> Invention | None:
        """For a read of storage that found nothing. That answer, `empty`, is the first variant."""
        is_someones = "amzn1." in request.url or b"amzn1." in request.body
        if is_someones or "/".join(target.split("/")[:3]) in self.seeded:
            return None
        calls = self._readings.calls if self._readings and self._readings.is_whole else ()
        reading = load.pattern(_FILE, "reads", target.partition(":")[0])
        reads = [c for c in calls if not c.is_http and any(map(reading.search, c.names))]
        if not (reads := fitting(reads, request)) or tables.is_written(target, calls):
            return None
        shape = merged([call.shape for call in reads])
        occasion = replace(occasion, usual=self.slot_values)
        if target.startswith("dynamodb:"):
            sent = _sent(request)
            return _varied(
                lambda f: tables.table_reply(f.fill(shape), sent), occasion, wishes, [empty]
            )
        if request.method == "GET" and "/" in target[5:] and shape.uses:
            return _varied(partial(_as_read, shape), occasion, wishes, [empty])
        return None


def _success(request: HttpRequest, calls: Sequence[Reading], shape: Shape) -> int:
    """200, unless a request that changes something is tested for another status of success."""
    tested = {n: weight for call in calls for n, weight in call.status.literals.items()}
    usual = (200, 201, 202, 204)[: 1 if request.method == "GET" else 3 if shape.fields else 4]
    return next((status for status in usual if tested.get(status, -1) >= 0), 200)


def _refusal(status: int, locale: str) -> HttpReply:
    text = invented_text("prose", locale)
    return HttpReply.of_json({"message": text, "error": {"message": text}}, status)


def _as_known(
    service: known.Service, request: HttpRequest, sent: Any, shape: Shape, calls: Sequence[Reading]
) -> _Maker:
    is_model = service.get("is_model")
    wanted = known.document_wanted(request, sent, calls) if is_model else None

    def make(filler: Filler) -> HttpReply:
        if wanted:
            text = json.dumps(filler.fill(wanted, (INNER,)))
        else:
            text = filler.fill(Shape(), ("answer" if is_model else "name",))
        return known.reply_of(service, request, sent, text, shape, filler)

    return make


def _can_be_answered(request: HttpRequest) -> bool:
    headers = request.headers
    is_aws_xml = signed_for(request) and b"Action=" in request.body[:2000]
    return (
        request.url.startswith(("http://", "https://"))
        and not (is_aws_xml or "upgrade" in headers or "smithy-protocol" in headers)
        and not load.pattern(_FILE, "never").search(request.url.partition("?")[0])
    )


def _varied(
    make: _Maker, occasion: Occasion, wishes: Wishes, failures: Sequence[HttpReply]
) -> Invention | None:
    filler = Filler(Leaves(occasion, wishes))
    if (reply := make(filler)) is None:
        return None
    others: list[Variant | HttpReply] = [*failures, *filler.variants]
    others = others[:_MOST_VARIANTS]
    match others[wishes.variant - 1] if 0 < wishes.variant <= len(others) else None:
        case HttpReply() as reply:
            filler.leaves.prose()  # which a refusal holds
        case tuple() as variant:
            reply = make(Filler(filler.leaves, variant)) or reply
    return Invention(reply, tuple(filler.leaves.texts), len(others))


def _as_read(shape: Shape, filler: Filler, envelope: dict[str, Any] | None = None) -> HttpReply:
    if shape.has(Use.HTML):
        return _reply("text/html", f"<html><body>{documents.as_html(shape, filler)}</body></html>")
    is_compared = shape.sought or any(literal is not True for literal in shape.literals)
    if not (shape.fields or shape.has(_WHOLE) or is_compared):
        return HttpReply.of_json({"status": "ok"} | (envelope or {}))
    if PIECE in shape.fields and shape.fields[PIECE].has(Use.CSV):  # its lines are parsed
        shape = shape.fields[PIECE]
    if shape.has(Use.JSON) and PIECE in shape.fields:  # lines of it, or a wrapper that is cut off
        shape = replace(shape, fields={k: f for k, f in shape.fields.items() if k != PIECE})
    # Whatever is done to the body before it is parsed says nothing of what is in it.
    is_parsed = shape.has(Use.JSON | Use.XML | Use.CSV) and shape.fields
    value = filler.fill(replace(shape, uses=shape.uses & ~Use.TEXT) if is_parsed else shape, ())
    if shape.has(Use.XML):
        return _reply("application/xml", documents.as_xml(value, shape))
    if shape.has(Use.CSV):
        return _reply("text/csv", documents.as_csv(value))
    if isinstance(value, str) and not shape.has(Use.JSON):
        return _reply("text/plain", value)
    return HttpReply.of_json(value | envelope if envelope and isinstance(value, dict) else value)


def _reply(kind: str, text: str) -> HttpReply:
    return HttpReply(200, {"content-type": f"{kind}; charset=utf-8"}, text.encode(errors="replace"))


def _sent(request: HttpRequest) -> Any:
    try:
        return json.loads(request.body) if re.match(rb"\s*\{", request.body) else None
    except (ValueError, RecursionError):
        return None
