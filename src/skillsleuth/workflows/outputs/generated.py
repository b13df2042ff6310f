"""Files that we name, in a folder that the user names: made again only if nobody edited them."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from skillsleuth.model.errors import InputError
from skillsleuth.net.models import cache_folder


def note_generated(path: Path) -> None:
    with suppress(OSError):
        receipt = _receipt(path.read_bytes())
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def check_unedited(texts: Mapping[Path, str]) -> None:
    """Before any is written. One that would lose no line is safe, whoever made it."""
    for path, text in texts.items():
        if os.path.lexists(path) and not _is_expendable(path, text.encode(errors="replace")):
            raise InputError(
                f"{path} would be replaced, and may have been edited. Delete it first, or choose "
                "another folder"
            )


def _is_expendable(path: Path, new: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            old = path.read_bytes()
            return {*old.splitlines()} <= {*new.splitlines()} or _receipt(old).exists()
    return False


def _receipt(content: bytes) -> Path:
    return cache_folder() / "generated" / hashlib.sha256(content).hexdigest()
