"""Telling a whole file or folder of the cache from a damaged one, without loading it."""

import json
import os
import zlib
from pathlib import Path
from typing import BinaryIO

_INVENTORY = ".inventory.json"
_CHUNK = 1 << 20
_ONNX_GRAPH, _ONNX_OPERATOR_SETS = 7, 8


def write_inventory(folder: Path) -> None:
    """Notes the size and checksum of each file."""
    entries = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for file in (Path(parent, name) for name in names if name != _INVENTORY):
            if not file.is_symlink():
                entries[str(file.relative_to(folder))] = file.stat().st_size, _checksum(file)
    (folder / _INVENTORY).write_text(json.dumps(entries))


def has_inventory(folder: Path) -> bool:
    return os.access(folder / _INVENTORY, os.F_OK)


def inventory_problem(folder: Path, *, thorough: bool = False) -> str | None:
    """How the folder differs from its inventory. Only a `thorough` look reads the files."""
    name = _INVENTORY
    try:
        for name, (size, checksum) in json.loads((folder / _INVENTORY).read_bytes()).items():
            found = os.stat(f"{folder}/{name}").st_size  # noqa: PTH116 - there are thousands
            if found != size or (thorough and _checksum(folder / name) != checksum):
                return f"{name} is cut or changed"
    except OSError:
        return f"{name} is missing or unreadable"
    except (AttributeError, TypeError, ValueError):
        return f"{_INVENTORY} is cut or changed"
    return None


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(_CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def is_whole(file: Path) -> bool:
    """Whether a model's file is as long as its own format says."""
    try:
        size = file.stat().st_size
        with file.open("rb") as stream:
            match file.suffix:
                case ".json":
                    json.load(stream)
                case ".onnx":
                    return _is_whole_onnx(stream, size)
                case ".safetensors":
                    return _safetensors_size(stream, size) == size
    except (OSError, AttributeError, LookupError, OverflowError, TypeError, ValueError):
        return False
    return size > 0


def _is_whole_onnx(stream: BinaryIO, size: int) -> bool:
    """A protocol buffer: each field is a tag, then a number or a length and that many bytes."""
    fields = set()
    while stream.tell() < size:
        field, kind = divmod(_number(stream), 8)
        if not field or kind not in (0, 2):
            return False
        number = _number(stream)
        stream.seek(number if kind else 0, os.SEEK_CUR)
        fields.add(field)
    return stream.tell() == size and {_ONNX_GRAPH, _ONNX_OPERATOR_SETS} <= fields


def _number(stream: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        [byte] = stream.read(1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("not a number")


def _safetensors_size(stream: BinaryIO, size: int) -> int:
    length = int.from_bytes(stream.read(8), "little")
    table = json.loads(stream.read(length if length < size else 0))
    table.pop("__metadata__", None)
    return 8 + length + int(max(entry["data_offsets"][1] for entry in table.values()))
