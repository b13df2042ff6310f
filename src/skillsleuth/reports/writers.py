"""Writing an export in any format. Only that format's writer is imported."""

from pkgutil import resolve_name
from typing import BinaryIO

from skillsleuth.reports.export import Export
from skillsleuth.reports.formats import Format


def write(report_format: Format | str, export: Export, out: BinaryIO) -> None:
    """Text is UTF-8. `out` need not be seekable, and is left open."""
    resolve_name(f"{__package__}.{Format(report_format).writer}")(export, out)
