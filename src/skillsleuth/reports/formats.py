"""The report formats, one row each. `--help` imports this, so it imports no writer."""

from enum import StrEnum
from typing import Self

_SPREADSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Format(StrEnum):
    """A new one also needs a pattern in files/earlier_results.py, or it is never overwritten."""

    TEXT = "text", ".txt", "text/plain", "terminal.audit:write_text"
    HTML = "html", ".html", "text/html", "html.writer:write_html"
    JSON = "json", ".json", "application/json", "json_report:write_json"
    JSONL = "jsonl", ".jsonl", "application/jsonl", "jsonl:write_jsonl"
    CSV = "csv", ".csv", "text/csv", "tables:write_csv"
    XLSX = "xlsx", ".xlsx", _SPREADSHEET, "tables:write_xlsx"
    MARKDOWN = "markdown", ".md", "text/markdown", "markdown:write_markdown"
    JUNIT = "junit", ".xml", "application/xml", "junit:write_junit"
    SARIF = "sarif", ".sarif", "application/sarif+json", "sarif:write_sarif"
    LCOV = "lcov", ".info", "text/plain", "lcov:write_lcov"
    DOT = "dot", ".dot", "text/vnd.graphviz", "graphs:write_dot"
    MERMAID = "mermaid", ".mmd", "text/plain", "graphs:write_mermaid"

    suffix: str
    media_type: str
    writer: str  # "module:function", in this package

    def __new__(cls, name: str, *row: str) -> Self:
        member = str.__new__(cls, name)
        member._value_ = name
        member.suffix, member.media_type, member.writer = row
        return member


class DialogueFormat(StrEnum):
    """Other tools' scripts, for one finding."""

    ASK = "ask"
    BOTIUM = "botium"
    BESPOKEN = "bespoken"
