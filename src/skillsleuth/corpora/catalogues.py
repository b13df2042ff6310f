"""What catalogues and stores call things: columns, categories, permissions and languages."""

from typing import Any

from skillsleuth.corpora import load


def store_words(name: str) -> dict[str, Any]:
    return load.table(f"catalogues/{name}")
