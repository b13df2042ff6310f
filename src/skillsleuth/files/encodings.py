"""Opening a text file of any length in whatever encoding it was saved."""

import codecs
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from skillsleuth.model.errors import InputError

_SAMPLE_BYTES = 1 << 20
# What Windows, old Macs and DOS programs write for Western languages, likeliest first.
_WESTERN = ("cp1252", "mac_roman", "cp850")
_USUAL_IN_WESTERN = frozenset("áéíóúñüçàèêâôäößãõ¿¡“”‘’–—…•€£°®™\xa0")
_OTHER_SCRIPTS = ["cp932", "euc_jp", "gb18030", "cp949", "cp1251", "cp1256"]
_STRAY = "skillsleuth-stray-bytes"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Files that were joined or hand-edited mix it into UTF-8."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY, _as_windows_1252)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Every kind of line end reads as \\n. Failures, later ones too, are raised as InputError."""
    try:
        with path.open("rb") as file:
            encoding = _encoding(file.read(_SAMPLE_BYTES))
            file.seek(0)
            errors = _STRAY if encoding == "utf-8-sig" else "replace"
            yield io.TextIOWrapper(file, encoding, errors)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from error


def read_line(file: TextIO, limit: int) -> str | None:
    """The next line, empty at the end. None for one over the limit, which is passed over."""
    line = file.readline(limit)
    if len(line) < limit or line.endswith("\n"):
        return line
    while line and not line.endswith("\n"):
        line = file.readline(_SAMPLE_BYTES)
    return None


def _encoding(sample: bytes) -> str:
    wide = json.detect_encoding(sample[:4])
    if not wide.startswith("utf-8"):
        return wide
    text = sample.decode("utf-8", "replace")
    undecoded = text.count("\ufffd")
    decoded = len(text) - len(text.encode("ascii", "ignore")) - undecoded
    if undecoded <= decoded:
        return "utf-8-sig"
    return _other_script(sample) or max(_WESTERN, key=lambda name: _naturalness(sample, name))


def _naturalness(sample: bytes, encoding: str) -> int:
    text = sample.decode(encoding, "replace")
    return sum(map(text.count, _USUAL_IN_WESTERN))


def _other_script(sample: bytes) -> str | None:
    """Western text has its accents one at a time; other scripts come in runs."""
    high = sample.translate(bytes(128) + b"\1" * 128)
    if 8 * high.count(b"\1\1\1") < high.count(b"\1"):
        return None
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] or sample
    match = from_bytes(whole_lines, cp_isolation=_OTHER_SCRIPTS).best()
    return match.encoding if match else None
