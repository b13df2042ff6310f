"""From a format's name to its writer. Only the one that is needed is imported."""

from collections.abc import Callable
from importlib import import_module
from typing import BinaryIO

from skillsleuth.reports.export import Export
from skillsleuth.reports.formats import Format

Writer = Callable[[Export, BinaryIO], None]

_MODULES = {
    Format.TEXT: "terminal",
    Format.HTML: "html",
    Format.JSON: "json_report",
    Format.JSONL: "recordings",
    Format.CSV: "tables",
    Format.XLSX: "tables",
    Format.MARKDOWN: "markdown",
    Format.JUNIT: "junit",
    Format.SARIF: "sarif",
    Format.DOT: "graphs",
    Format.MERMAID: "graphs",
}


def write(report_format: Format | str, export: Export, out: BinaryIO) -> None:
    """Text is UTF-8. `out` need not be seekable, and is left open."""
    chosen = Format(report_format)
    module = import_module(f"skillsleuth.reports.{_MODULES[chosen]}")
    writer: Writer = getattr(module, f"write_{chosen}")
    writer(export, out)
