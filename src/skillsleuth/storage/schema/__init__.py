"""The tables.

A change here needs a script in migrations/versions, and REVISION raised to its number.
"""

from skillsleuth.storage.schema import crawls, phrasing, results
from skillsleuth.storage.schema.base import metadata

__all__ = ["REVISION", "VERSION_TABLE", "crawls", "metadata", "phrasing", "results"]

REVISION = "0003"
VERSION_TABLE = "skillsleuth_version"
