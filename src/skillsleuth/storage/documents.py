"""Records as compressed JSON, under the names of their fields.

Old documents must stay readable: a field may be added to a stored record if it has a default,
but renaming or removing one needs a migration.
"""

import json
import zlib
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache, partial
from typing import Any, TypeVar, cast

from skillsleuth.model import limits

Record = TypeVar("Record")

# Turns repeat each other so much that working harder gains little.
COMPRESSION_LEVEL = 3


class DamagedDocumentError(ValueError):
    """The bytes are not a document of the expected kind."""


def pack(record: object, *, unless_empty: Set[str] = frozenset()) -> bytes:
    """The fields named in `unless_empty` are left out where they hold nothing."""
    plain = partial(_sparse, unless_empty) if unless_empty else _plain
    text = json.dumps(record, default=plain, ensure_ascii=False, separators=(",", ":"))
    # Escaped as \uXXXX, two lone surrogates side by side would come back as one character.
    return zlib.compress(text.encode(errors="surrogatepass"), COMPRESSION_LEVEL)


def unpack(kind: type[Record], document: bytes) -> Record:
    try:
        # One that is cut off at the limit is not JSON, and so counts as damaged.
        text = zlib.decompressobj().decompress(document, limits.MAX_DOCUMENT_BYTES)
        data = json.loads(text.decode(errors="surrogatepass"))
        return cast(Record, _adapter(cast(type, kind)).validate_python(data))
    except (zlib.error, TypeError, ValueError, RecursionError) as error:
        raise DamagedDocumentError(f"a stored {kind.__name__} is damaged") from error


def _plain(value: object) -> object:
    if (names := _field_names(cast(type, type(value)))) is not None:
        return {name: getattr(value, name) for name in names}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"cannot store a {type(value).__name__}")


def _sparse(names: Set[str], value: object) -> object:
    if isinstance(plain := _plain(value), dict):
        return {name: item for name, item in plain.items() if item or name not in names}
    return plain


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
