"""Puts probes into the skill's own modules as they are imported, and tells which of them ran."""

from __future__ import annotations

import ast
import builtins
import os
import threading
from importlib.machinery import SourceFileLoader
from itertools import compress, count
from pathlib import Path
from types import CodeType
from typing import Any

from .channel import Message
from .rewriting import FLAGS, put_probes


class Probes:
    """A module is compiled once, however often it is imported."""

    def __init__(self) -> None:
        self._flags: list[int] = []
        self._names: dict[str, str] = {}
        self._compiled: dict[str, CodeType | None] = {}
        self._untold: Message = {}
        self._lock = threading.RLock()  # compiling may import a module

    def begin(self, project: str, named: list[str], spare: list[str]) -> None:
        """The `named` modules count even if they are never imported."""
        self._names = {f"{project}/{name}": name for name in (*named, *spare)}
        setattr(builtins, FLAGS, self._flags)
        for name in named:
            self._code_of(f"{project}/{name}")
        endings = {file.rpartition("/")[2] for file in self._names}
        get_code = SourceFileLoader.get_code

        def get_probed_code(loader: Any, name: str) -> Any:
            file = os.fspath(loader.path)
            if file not in self._names and file.rpartition("/")[2] in endings:
                file = os.path.realpath(file)  # as from "..", /var/task or /opt
            return (file in self._names and self._code_of(file)) or get_code(loader, name)

        SourceFileLoader.get_code = get_probed_code  # type: ignore[assignment, method-assign]

    def take(self) -> Message:
        """Since this was last called."""
        with self._lock:
            ran = list(compress(count(), self._flags))
            for number in ran:
                self._flags[number] = 0
            told, self._untold = self._untold, {}
        return {"ran": ",".join(map(str, ran)), **told}

    def _code_of(self, file: str) -> CodeType | None:
        with self._lock:
            if file not in self._compiled:
                self._compiled[file] = self._compile(file)
            return self._compiled[file]

    def _compile(self, file: str) -> CodeType | None:
        try:
            tree = ast.parse(Path(file).read_bytes(), file)
            marks = put_probes(tree, len(self._flags))
            code = compile(tree, file, "exec", dont_inherit=True)
        except Exception:  # if it is the file's fault, importing it as it is will say so
            self._untold.setdefault("untouched", []).append(self._names[file])
            return None
        self._flags += [0] * len(marks)
        self._untold.setdefault("marks", {})[self._names[file]] = marks
        return code
