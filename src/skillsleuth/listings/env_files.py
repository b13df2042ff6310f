"""The variables in a project's .env files, which its code may load by itself."""

import io
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dotenv.parser import parse_stream

from skillsleuth.files.links import within
from skillsleuth.files.text import read_text
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_FOLDER_DEPTH

_NOT_ITS_OWN = frozenset({"node_modules", "site-packages", ".git", ".venv", "venv"})


def env_files(folder: Path, depth: int = MAX_FOLDER_DEPTH) -> Iterator[dict[str, str]]:
    """Each file's variables. One that cannot be read here cannot be read by the skill either."""
    for parent, folders, names in os.walk(folder):
        place = Path(parent).relative_to(folder)
        folders[:] = sorted({*folders} - _NOT_ITS_OWN) if len(place.parts) < depth else []
        for name in sorted(names):
            is_env_file = name.startswith(".env") or name.endswith(".env")
            if is_env_file and (path := within(folder, str(place / name))):
                with suppress(InputError):
                    lines = parse_stream(io.StringIO(read_text(path)))
                    yield {line.key: line.value for line in lines if line.key and line.value}
