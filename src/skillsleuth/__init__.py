"""SkillSleuth explores a voice app and reports what breaks store policy.

The names exported here are the public API, which docs/python.md describes.
The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillsleuth.api import (
        AuditOptions,
        Finding,
        InputError,
        Report,
        Severity,
        SkillResult,
        SkillSleuthError,
        Status,
        audit,
        stored_results,
    )

__all__ = [
    "AuditOptions",
    "Finding",
    "InputError",
    "Report",
    "Severity",
    "SkillResult",
    "SkillSleuthError",
    "Status",
    "audit",
    "stored_results",
]


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command line starts without it."""
    if name in __all__:
        return getattr(import_module("skillsleuth.api"), name)
    raise AttributeError(f"module 'skillsleuth' has no attribute {name!r}")
