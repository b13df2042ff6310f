"""Writing text to a binary stream, a piece at a time."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

Json = dict[str, Any]


def write_lines(lines: Iterable[str], out: BinaryIO) -> None:
    for line in lines:
        out.write(f"{line}\n".encode())


def write_document(document: object, out: BinaryIO) -> None:
    """JSON in which an iterator stands for an array too long to hold.

    It is pure ASCII, so that nothing a skill said can drive a terminal or fail to encode.
    """
    for piece in _pieces(document, "\n"):
        out.write(piece.encode())
    out.write(b"\n")


def _pieces(value: object, margin: str) -> Iterator[str]:
    inner = f"{margin}  "
    if isinstance(value, Iterator):
        opening = "["
        for item in value:
            yield opening + inner
            yield from _pieces(item, inner)
            opening = ","
        yield "[]" if opening == "[" else f"{margin}]"
    elif isinstance(value, dict) and any(isinstance(item, Iterator) for item in value.values()):
        for position, (key, item) in enumerate(value.items()):
            yield f"{',' if position else '{'}{inner}{json.dumps(key)}: "
            yield from _pieces(item, inner)
        yield f"{margin}}}"
    else:
        yield json.dumps(value, indent=2).replace("\n", margin)
