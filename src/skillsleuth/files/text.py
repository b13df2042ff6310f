"""Reading text files as editors really save them."""

import codecs
import json
import stat
from pathlib import Path

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SHELL_PIPES = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")


def read_bytes(path: Path) -> bytes:
    try:
        check_kind(path)
        with path.open("rb") as file:
            content = file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from error
    except ValueError as error:
        raise InputError(f"{str(path)!r} is not a file's name") from error
    if len(content) > limits.MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.MAX_FILE_BYTES >> 20} MB")
    return content


def check_kind(path: Path) -> None:
    """Opening a pipe or a device can wait for ever, so only the shell's own are taken."""
    mode = path.stat().st_mode
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or str(path).startswith(_SHELL_PIPES)):
        raise InputError(f"{path}: a pipe or a device, not a file")


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark; else Windows-1252."""
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    if encoding is None and b"\0" in content[:2]:
        encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = content.removeprefix(codecs.BOM_UTF8).decode(encoding or "cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path))
