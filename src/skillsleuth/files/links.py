"""Keeping to a stranger's folder, wherever its names and links lead."""

import os
from contextlib import suppress
from pathlib import Path

from skillsleuth.files.text import check_kind
from skillsleuth.model.errors import InputError


def within(folder: Path, name: str) -> Path | None:
    """The real path of a name that a stranger wrote. None if it leads outside, or nowhere."""
    try:
        path = folder / name.replace("\\", "/")
        if ".." not in path.parts:
            path.stat()  # most names that are tried are missing, and resolving them is slow
        path = path.resolve()
        path.stat()
    except (OSError, RuntimeError, ValueError):  # missing, too long, a loop of links, a null byte
        return None
    return path if path.is_relative_to(folder.resolve()) else None


def link_outside(folder: Path, path: Path) -> Path | None:
    """The link by which a path under `folder` leads out of it, relative to the folder."""
    real = Path(os.path.realpath(folder))
    if "\0" in str(path) or Path(os.path.realpath(path)).is_relative_to(real):
        return None
    relative = path.relative_to(folder)
    steps = (*reversed(relative.parents), relative)
    return next(s for s in steps if not Path(os.path.realpath(folder / s)).is_relative_to(real))


def refuse_links_outside(folder: Path, *paths: Path) -> None:
    """For files that cannot be passed over, since the audit would then judge something else."""
    for path in paths:
        if link := link_outside(folder, path):
            with suppress(OSError):
                check_kind(path)  # a copy of a device would be no cure
            raise InputError(
                f"{folder}: {link} links outside the folder, and such a link is not followed. "
                "Put a copy in its place"
            )
