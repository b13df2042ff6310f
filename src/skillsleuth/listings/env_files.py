"""The variables in a project's .env files, which its code may load by itself."""

import io
from collections.abc import Iterator
from pathlib import Path

from dotenv.parser import parse_stream

from skillsleuth.files.links import within
from skillsleuth.files.text import text_if_readable
from skillsleuth.files.walking import walk_project
from skillsleuth.model.limits import MAX_FOLDER_DEPTH


def env_files(folder: Path, depth: int = MAX_FOLDER_DEPTH) -> Iterator[dict[str, str]]:
    """Each file's variables. One that cannot be read here cannot be read by the skill either."""
    for file in walk_project(folder, lambda inner: len(inner.parts) - len(folder.parts) > depth):
        is_env_file = file.name.startswith(".env") or file.name.endswith(".env")
        if is_env_file and (path := within(folder, str(file.relative_to(folder)))):
            lines = parse_stream(io.StringIO(text_if_readable(path)))
            yield {line.key: line.value for line in lines if line.key and line.value}
