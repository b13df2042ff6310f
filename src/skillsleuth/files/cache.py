"""Results kept on disk as they arrive, so that none is worked out or paid for twice."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from pydantic import TypeAdapter

Record = TypeVar("Record", bound="DataclassInstance")


class DiskCache(Generic[Record]):
    """Dataclasses of one `kind`, in a JSON file each, so that processes can share the folder.

    A damaged entry is a miss, and a folder that cannot be written still gives what it has.
    """

    def __init__(self, folder: Path, kind: type[Record]) -> None:
        self._folder = folder
        self._kind = kind

    def get(self, key: bytes) -> Record | None:
        with suppress(OSError, ValueError, RecursionError):
            return self._adapter.validate_python(json.loads(self._file(key).read_bytes()))
        return None

    def put(self, key: bytes, record: Record) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # No draft, which a kill would leave: an entry that is cut is only a miss.
            self._file(key).write_text(json.dumps(asdict(record)))

    @cached_property
    def _adapter(self) -> "TypeAdapter[Record]":
        from pydantic import TypeAdapter

        return TypeAdapter(self._kind)

    def _file(self, key: bytes) -> Path:
        return self._folder / f"{hashlib.sha256(key).hexdigest()}.json"
