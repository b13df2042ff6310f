"""Readings kept on disk, so that no file is transcribed twice."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from skillsleuth.media.content import Download, MediaText

REVISION = 4  # raise it when the same file would be read differently


class ReadingCache:
    """A damaged entry is a miss, and a folder that cannot be written costs only time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def key(self, download: Download, engine: str, language: str) -> str:
        method = json.dumps([REVISION, engine, language, download.cut]).encode()
        return hashlib.sha256(method + download.content).hexdigest()

    def get(self, key: str) -> MediaText | None:
        try:
            return MediaText(**json.loads((self._folder / f"{key}.json").read_bytes()))
        except (OSError, TypeError, ValueError):
            return None

    def put(self, key: str, reading: MediaText) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # No draft, which a kill would leave: an entry that is cut is only a miss.
            (self._folder / f"{key}.json").write_text(json.dumps(asdict(reading)))
