"""What all commands share: exit statuses, errors and result files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import BinaryIO

from skillsleuth.model.errors import InputError
from skillsleuth.reports.inert import inert
from skillsleuth.reports.unforeseen import without_passwords
from skillsleuth.workflows.outputs.overwriting import descriptor_of


class ExitStatus(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    BAD_INPUT = 2
    INCOMPLETE = 3


def print_error(message: str) -> None:
    print(f"skillsleuth: {inert(without_passwords(message), keep_lines=True)}", file=sys.stderr)


def print_rows(rows: Iterable[tuple[str, str]], label_width: int = 10) -> None:
    for label, value in rows:
        print(f"{label:<{label_width}}{inert(value)}")


def write_result(text: str, output: Path | None, *, utf8: bool = False) -> None:
    """`utf8` overrides the terminal's encoding."""
    content = text.encode(errors="backslashreplace")
    write_whole(lambda out: out.write(content), output, for_terminal=not utf8)


def write_whole(
    write: Callable[[BinaryIO], object], output: Path | None, *, for_terminal: bool = False
) -> None:
    """To a file or standard output, which get nothing unless `write` has finished.

    `for_terminal` turns its UTF-8 into the encoding of standard output.
    """
    from skillsleuth.files.drafts import replace_file

    descriptor = descriptor_of(output) if output else None
    try:
        if output and descriptor is None and (output.is_file() or not output.exists()):
            replace_file(Path(os.path.realpath(output)), write)
            return
        with tempfile.TemporaryFile() as draft:
            write(draft)
            draft.seek(0)
            if output is None:
                _copy_to_stdout(draft, for_terminal)
                return
            target = output if descriptor is None else os.dup(descriptor)
            with suppress(BrokenPipeError), open(target, "wb") as device:  # noqa: PTH123
                shutil.copyfileobj(draft, device)
    except OSError as error:
        name = output or "to standard output"
        raise InputError(f"cannot write {name}: {error.strerror or error}") from error


def _copy_to_stdout(draft: BinaryIO, for_terminal: bool) -> None:
    # A skill may speak a script that this terminal's encoding lacks.
    encoding = sys.stdout.encoding
    recoded = (line.decode().encode(encoding, "backslashreplace") for line in draft)
    sys.stdout.flush()
    sys.stdout.buffer.writelines(recoded if for_terminal else draft)
    sys.stdout.buffer.flush()
