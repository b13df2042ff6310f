"""Loading a function or object that the user names on the command line."""

import importlib
import sys
from importlib.machinery import SourceFileLoader
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from skillsleuth.model.errors import InputError


def load_named(target: str, flag: str, others: str = "") -> Any:
    """`others` lists what else the flag takes, for the error."""
    source, _, name = target.rpartition(":")
    if not source or not name:
        raise InputError(f"{flag} {target}: expected {others}FILE.py:NAME or MODULE:NAME")
    file = Path(source).resolve() if source.endswith(".py") else None
    sys.path.insert(0, str(file.parent if file else Path.cwd()))
    try:
        return attrgetter(name)(importlib.import_module(source) if file is None else _import(file))
    except (Exception, SystemExit) as error:  # importing runs the user's code
        raise InputError(f"{flag} {target}: {type(error).__name__}: {error}") from error


def _import(file: Path) -> ModuleType:
    """Under a name of its own, since the file may be called parser.py or grammar.py."""
    loader = SourceFileLoader(f"skillsleuth_run_{file.stem}", str(file))
    module = sys.modules[loader.name] = ModuleType(loader.name)
    module.__file__ = str(file)
    loader.exec_module(module)
    return module
