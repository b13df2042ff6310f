"""Records as compressed JSON, under the names of their fields.

Old documents must stay readable: a stored record may gain a field that is `added_later`,
but renaming or removing one needs a migration.
"""

import json
import zlib
from collections.abc import Mapping, Set
from dataclasses import MISSING, fields, is_dataclass
from datetime import date
from functools import cache
from typing import Any, TypeVar, cast

from skillsleuth.model import limits
from skillsleuth.model.stored import ADDED_LATER

Record = TypeVar("Record")

# Turns repeat each other so much that working harder gains little.
COMPRESSION_LEVEL = 3


class DamagedDocumentError(ValueError):
    """The bytes are not a document of the expected kind."""


def pack(record: object) -> bytes:
    text = json.dumps(record, default=_plain, ensure_ascii=False, separators=(",", ":"))
    # Escaped as \uXXXX, two lone surrogates side by side would come back as one character.
    return zlib.compress(text.encode(errors="surrogatepass"), COMPRESSION_LEVEL)


def unpack(kind: type[Record], document: bytes) -> Record:
    try:
        # One that is cut off at the limit is not JSON, and so counts as damaged.
        text = zlib.decompressobj().decompress(document, limits.MAX_DOCUMENT_BYTES)
        data = json.loads(text.decode(errors="surrogatepass"))
        return cast(Record, adapter(cast(type, kind)).validate_python(data))
    except (zlib.error, TypeError, ValueError, RecursionError) as error:
        raise DamagedDocumentError(f"a stored {kind.__name__} is damaged") from error


def _plain(value: object) -> object:
    if (defaults := _defaults(cast(type, type(value)))) is not None:
        return {
            name: item
            for name, default in defaults.items()
            if (item := getattr(value, name)) != default
        }
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"cannot store a {type(value).__name__}")


@cache
def _defaults(kind: type) -> dict[str, object] | None:
    """For each field, the value that need not be stored."""
    if not is_dataclass(kind):
        return None
    return {f.name: f.default if ADDED_LATER in f.metadata else MISSING for f in fields(kind)}


@cache
def adapter(kind: type) -> Any:
    """Pydantic's for that type, which is slow to make."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
