"""Completions kept on disk as they arrive, so that a run which was stopped pays for none twice."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from skillsleuth.phrasing.generators.llm.server import Completion


class CompletionCache:
    """A damaged entry is a miss, and a folder that cannot be written costs only requests."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, question: object) -> Completion | None:
        with suppress(OSError, ValueError, RecursionError):
            match json.loads(self._file(question).read_bytes()):
                case {"content": str(content), "cut_short": bool(cut), "tokens": int(tokens)}:
                    return Completion(content, cut, tokens)
        return None

    def put(self, question: object, completion: Completion) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, scratch = tempfile.mkstemp(dir=self._folder)
            with os.fdopen(handle, "w") as file:
                json.dump(asdict(completion), file)
            Path(scratch).replace(self._file(question))

    def _file(self, question: object) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps(question).encode()).hexdigest()}.json"
