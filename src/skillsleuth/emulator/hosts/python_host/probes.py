"""Puts probes into the skill's own modules as they are imported, and tells which of them ran."""

from __future__ import annotations

import ast
import builtins
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from .channel import Message
from .rewriting import PROBE, put_probes


class Probes:
    def __init__(self) -> None:
        self._ran: set[int] = set()
        self._count = 0
        self._project = ""
        self._compiled: dict[str, CodeType | None] = {}
        self._untold: list[Any] = []

    def begin(self, project: str, settings: Message) -> None:
        self._project = f"{project}/"
        setattr(builtins, PROBE, self._ran.add)
        for name in settings["files"]:
            self._compiled[self._project + name] = self._compile(self._project + name)
        get_code = SourceFileLoader.get_code

        def get_probed_code(loader: Any, name: str) -> Any:
            return self._compiled.get(loader.path) or get_code(loader, name)

        SourceFileLoader.get_code = get_probed_code  # type: ignore[assignment, method-assign]

    def take(self) -> Message:
        """Since this was last called."""
        ran = sorted(self._ran)
        self._ran.difference_update(ran)
        marks, self._untold = self._untold, []
        return {"ran": ",".join(map(str, ran)), "marks": marks}

    def _compile(self, file: str) -> CodeType | None:
        try:
            tree = ast.parse(Path(file).read_bytes(), file)
            marks = put_probes(tree, self._count)
            code = compile(tree, file, "exec", dont_inherit=True)
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        self._count += len(marks)
        self._untold.append((file[len(self._project) :], marks))
        return code
