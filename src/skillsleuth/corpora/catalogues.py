"""What catalogues and stores call things: columns, categories, permissions and languages."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def store_words(name: str) -> dict[str, Any]:
    file = files("skillsleuth.corpora") / "data" / "catalogues" / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))
