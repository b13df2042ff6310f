"""The names of the report formats. `--help` imports this, so it imports no writer."""

from enum import StrEnum


class Format(StrEnum):
    TEXT = "text"
    HTML = "html"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    MARKDOWN = "markdown"
    JUNIT = "junit"
    SARIF = "sarif"
    DOT = "dot"
    MERMAID = "mermaid"

    @property
    def suffix(self) -> str:
        return _FILES[self][0]

    @property
    def media_type(self) -> str:
        return _FILES[self][1]


class DialogueFormat(StrEnum):
    """Other tools' scripts, for one finding."""

    ASK = "ask"
    BOTIUM = "botium"
    BESPOKEN = "bespoken"


_FILES = {
    Format.TEXT: (".txt", "text/plain"),
    Format.HTML: (".html", "text/html"),
    Format.JSON: (".json", "application/json"),
    Format.JSONL: (".jsonl", "application/jsonl"),
    Format.CSV: (".csv", "text/csv"),
    Format.XLSX: (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    Format.MARKDOWN: (".md", "text/markdown"),
    Format.JUNIT: (".xml", "application/xml"),
    Format.SARIF: (".sarif", "application/sarif+json"),
    Format.DOT: (".dot", "text/vnd.graphviz"),
    Format.MERMAID: (".mmd", "text/plain"),
}
