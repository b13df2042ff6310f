"""Transcripts and images' text kept on disk, so that no file is read twice."""

import json
from pathlib import Path

from skillsleuth.files.cache import DiskCache
from skillsleuth.media.content import Download, MediaText

REVISION = 5  # raise it when the same file would be read differently


class MediaTextCache(DiskCache[MediaText]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, MediaText)

    def key(self, download: Download, engine: str, language: str) -> bytes:
        return json.dumps([REVISION, engine, language, download.cut]).encode() + download.content
