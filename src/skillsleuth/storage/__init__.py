"""Runs, recordings and verdicts, kept in SQLite or any database that SQLAlchemy reaches."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillsleuth.storage.store import Store

__all__ = ["Store"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that `documents` and `rows` come without SQLAlchemy."""
    if name == "Store":
        return import_module(f"{__name__}.store").Store
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
