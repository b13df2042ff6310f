"""Which of the code's calls a request came from.

It is told by the request alone. A stack would not do: a connection that is kept open has that of
its first request, so the reply would depend on what the audit had tried before.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import unquote

from skillsleuth.corpora import load
from skillsleuth.corpora.surroundings import snake_case
from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.model.reading import ANY, INNER, ITEM, Reading, Shape, Use

_READ_BYTES = 2_000
_MOST_CALLS = 20
_STEADY_HEADERS = ("accept", "content-type", "user-agent", "x-amz-target")
_PLACEHOLDER = re.compile(r"\{[^}]*\}|%\(?\w*\)?[sd]|:[a-z]\w+")


def fitting(calls: Sequence[Reading], request: HttpRequest) -> list[Reading]:
    """The likeliest first, then the others that could have made it."""
    headers = (request.headers.get(name, "")[:_READ_BYTES] for name in _STEADY_HEADERS)
    body = request.body[:_READ_BYTES].decode(errors="replace")
    address = _words(unquote(request.url[:_READ_BYTES]))
    everything = address | _words(" ".join([request.method, *headers, body]))
    scored = []
    for call in (c for c in calls if _is_read(c)):
        paths, words = _words_of(call.clues, call.names)
        found, missing = words & everything, len(paths - everything)
        score = len(found) + len(found & address) - 2 * missing
        if call.is_http or (found and not missing):
            scored.append((score, missing, call))
    scored.sort(key=lambda entry: -entry[0])
    best = scored[0][0] if scored else 0
    return [
        c
        for score, missing, c in scored[:_MOST_CALLS]
        if score == best or (c.is_http and c.shape.fields and not missing)
    ]


def _is_read(call: Reading) -> bool:
    shape = call.shape
    return bool(
        shape.fields or shape.uses or shape.sought or shape.literals or call.status.literals
    )


def merged(shapes: Sequence[Shape]) -> Shape:
    """Where one is read as a list and another as an object, the first decides."""
    if len(shapes) == 1:
        return shapes[0]
    kind = next(filter(None, map(_kind, shapes)), "")
    alike = [shape for shape in shapes if _kind(shape) in ("", kind)]
    whole = Shape(shapes[0].depth if shapes else 0)
    for shape in alike:
        whole.uses |= shape.uses
        whole.literals |= {k: v for k, v in shape.literals.items() if not whole.literals.get(k)}
        whole.sought |= {k: v for k, v in shape.sought.items() if not whole.sought.get(k)}
        whole.bounds += (bound for bound in shape.bounds if bound not in whole.bounds)
        whole.slots += (slot for slot in shape.slots if slot not in whole.slots)
        whole.least, whole.form = max(whole.least, shape.least), whole.form or shape.form
    for key in dict.fromkeys(key for shape in alike for key in shape.fields):
        whole.fields[key] = merged([s.fields[key] for s in alike if key in s.fields])
    return whole


def _kind(shape: Shape) -> str:
    if shape.has(Use.XML | Use.HTML) and not shape.depth:
        return f"a document of {next(iter(shape.fields), '')}" if shape.has(Use.XML) else "a page"
    if shape.has(Use.LIST) or ITEM in shape.fields or "[0]" in shape.fields:
        return "list"
    if shape.named or ANY in shape.fields:
        return "object"
    is_parsed = shape.has(Use.JSON) or INNER in shape.fields
    return "text" if shape.has(Use.TEXT) and not is_parsed else ""


@lru_cache(maxsize=4096)
def _words_of(clues: tuple[str, ...], names: tuple[str, ...]) -> tuple[frozenset[str], ...]:
    """Those of a call's address, and all."""
    paths = (clue for clue in clues if "/" in clue and not clue.startswith("application/"))
    return _all_words(paths), _all_words((*clues, *names))


def _all_words(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_words(_PLACEHOLDER.sub(" ", text)) for text in texts))


def _words(text: str) -> frozenset[str]:
    common = load.words("surroundings/invented", "common")
    return frozenset(filter(None, snake_case(text).split("_"))) - common
