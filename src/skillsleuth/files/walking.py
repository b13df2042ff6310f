"""Walking a project's own files."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

# What tools put in a project, and nobody wrote for it.
SKIPPED_FOLDERS = frozenset(
    {".git", ".venv", "venv", "node_modules", "site-packages", "__pycache__", "__MACOSX"}
)


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".")


def walk_project(folder: Path, skips: Callable[[Path], bool] = is_hidden) -> Iterator[Path]:
    """Its files in a fixed order, outside SKIPPED_FOLDERS and the folders that `skips` picks.

    Links to folders are not followed.
    """
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(n for n in folders if n not in SKIPPED_FOLDERS and not skips(here / n))
        yield from (here / name for name in sorted(names))
