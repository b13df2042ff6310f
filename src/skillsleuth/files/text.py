"""Turning bytes into text, in whatever encoding they were saved.

Valid UTF-8 is UTF-8. Anything else is in the `encoding` that the caller names, or else in the one
that chardet finds. Every kind of line end reads as \\n.
"""

import codecs
import io
import logging
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import BinaryIO, TextIO

from skillsleuth.model import limits
from skillsleuth.model.errors import InputError

_SHELL_PIPES = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")
_CHUNK = 1 << 20
_SAMPLE_BYTES = 200_000  # chardet looks no further
_CONTEXT = 40  # bytes that are kept at each end of a run of ASCII
_LONG_ASCII = re.compile(rb"(?<![\t-~])([\t-~]{%d})[\t-~]+([\t-~]{%d})" % (_CONTEXT, _CONTEXT))
# What chardet may choose from. With more, it takes short Western texts for Czech, Greek or Thai.
# Latin-1 is for UTF-8 with a stray byte: it loses no byte, so `without_mojibake` can mend the rest.
_FOR_TEXTS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "latin-1", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_FOR_TABLES = (*_FOR_TEXTS, "mac_roman", "cp1251", "cp1256")  # a spreadsheet uses the system's own
_MAYBE_MISREAD = re.compile(r"[^\0-\x7f]{2}|[\x80-\x9f]")


def read_bytes(path: Path) -> bytes:
    with _explaining(path):
        check_kind(path)
        with path.open("rb") as file:
            content = file.read(limits.MAX_FILE_BYTES + 1)
    if len(content) > limits.MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.MAX_FILE_BYTES >> 20} MB")
    return content


def check_kind(path: Path) -> None:
    """Opening a pipe or a device can wait for ever, so only the shell's own are taken."""
    try:
        mode = path.stat().st_mode
    except ValueError as error:
        raise InputError(f"{str(path)!r} is not a file's name") from error
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or str(path).startswith(_SHELL_PIPES)):
        raise InputError(f"{path}: a pipe or a device, not a file")


def read_text(path: Path, encoding: str = "") -> str:
    return decode(read_bytes(path), encoding, path)


def text_if_readable(path: Path) -> str:
    """For a search through a project's files, of which the skill may not use this one."""
    try:
        return decode(read_bytes(path))
    except InputError:
        return ""


def decode(content: bytes, encoding: str = "", origin: Path | None = None) -> str:
    """The user is told of an encoding that had to be guessed, if it has an `origin`."""
    encoding = _encoding_of(io.BytesIO(content), encoding, origin, _FOR_TEXTS)
    text = content.decode(encoding, "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def believable(declared: str, content: bytes) -> str:
    """The encoding that a page or a grammar declares for itself, or nothing if it cannot be so."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared).name
        name = "cp1252" if name == "iso8859-1" else name  # as browsers have it
        # UTF-16 and one-byte encodings would pass for each other. The other two are very slow.
        if b"\0" not in content[:4] and not name.startswith(("utf", "punycode", "idna")):
            content.decode(name)
            return name
    return ""


def without_mojibake(text: str) -> str:
    """Mends UTF-8 that was once read in another encoding, as in "CafÃ©"."""
    if text.isascii() or not _MAYBE_MISREAD.search(text):  # ftfy is slow, to import and to run
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


@dataclass(frozen=True)
class TextFile:
    """A table or a list of any length, which is read as a stream, and more than once."""

    path: Path
    encoding: str = ""

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """Failures, later ones too, are raised as InputError."""
        with _explaining(self.path), self.path.open(encoding=self._codec, errors="replace") as file:
            yield file

    def mended(self, line: str) -> str:
        """For a stray byte, a whole file of UTF-8 is read in another encoding. This undoes that."""
        return line if self._codec == "utf-8-sig" else without_mojibake(line)

    @cached_property
    def _codec(self) -> str:
        with self.path.open("rb") as file:
            return _encoding_of(file, self.encoding, self.path, _FOR_TABLES)


def read_line(file: TextIO, limit: int) -> str | None:
    """The next line, empty at the end. None for one over the limit, which is passed over."""
    line = file.readline(limit)
    if len(line) < limit or line.endswith("\n"):
        return line
    while line and not line.endswith("\n"):
        line = file.readline(_CHUNK)
    return None


def _encoding_of(file: BinaryIO, given: str, origin: Path | None, among: Sequence[str]) -> str:
    if _is_utf8(file):
        return "utf-8-sig"
    if given:
        return given
    from chardet import detect

    found = detect(_sample(file), include_encodings=among, prefer_superset=True)["encoding"]
    if found and origin:
        _tell(origin, found)
    return found or "utf-8-sig"  # no text at all, which the caller will say in its own words


def _is_utf8(file: BinaryIO) -> bool:
    if b"\0" in file.read(4):  # UTF-16 without a mark would pass
        return False
    with suppress(UnicodeDecodeError):
        for _ in codecs.iterdecode(_chunks(file), "utf-8"):
            pass
        return True
    return False


def _sample(file: BinaryIO) -> bytes:
    """With long runs of ASCII cut short, so that an accent counts however late it comes."""
    sample, tail = b"", 2 * _CONTEXT
    for chunk in _chunks(file):
        sample = sample[:-tail] + _LONG_ASCII.sub(rb"\1\2", sample[-tail:] + chunk)
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, _CHUNK), b"")


@cache  # once, however often the file is read
def _tell(origin: Path, encoding: str) -> None:
    logging.getLogger(__name__).warning(
        "%r is not valid UTF-8, and was read as %s. If that is wrong, save it as UTF-8, "
        "or give --encoding for a table, questions or a grammar.",
        str(origin),
        "UTF-8 with some bytes lost" if encoding.lower().startswith("utf-8") else encoding,
    )


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "") or str(error)
        raise InputError(f"{path}: {cause.lower()}") from error
