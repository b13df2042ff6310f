"""What the guard recognises: one pack of words and patterns for each language."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from skillsleuth.corpora import packs

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_NOTHING = "(?!)"
# Nothing longer is recognised, which also bounds the time that the patterns take.
LONGEST_SENTENCE = 600


class Pack:
    """Each name stands for a pattern, which matches nothing if the pack leaves it out.

    A pack that `reads_prompts` can agree to them. Any other only knows a question of ours.
    """

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.reads_prompts: bool = tables.get("reads_prompts", False)
        self._sources: dict[str, list[str]] = tables.get("patterns", {}) | {
            name: [word.replace("_", " ") for word in listed.split()]
            for name, listed in tables.get("words", {}).items()
        }
        self._pattern = cache(self._compile)

    def is_a(self, name: str, text: str) -> bool:
        return len(text) <= LONGEST_SENTENCE and bool(self._pattern(name, "{}").fullmatch(text))

    def has(self, name: str, text: str) -> bool:
        return bool(self._whole_words(name).search(text))

    def after(self, name: str, text: str) -> str | None:
        """What follows it, if the text begins with it."""
        found = self._whole_words(name).match(text)
        return text[found.end() :].strip() if found else None

    def start_of(self, name: str, text: str) -> int | None:
        found = self._whole_words(name).search(text)
        return found.start() if found else None

    def split(self, name: str, text: str) -> list[str]:
        return [piece.strip() for piece in self._whole_words(name).split(text) if piece.strip()]

    def without(self, name: str, text: str) -> str:
        return " ".join(self.split(name, text))

    def _whole_words(self, name: str) -> re.Pattern[str]:
        return self._pattern(name, r"(?<![\w']){}(?:'s)?(?![\w'])")

    def _compile(self, name: str, frame: str) -> re.Pattern[str]:
        return re.compile(frame.format(self._expanded(name) if name in self._sources else _NOTHING))

    def _expanded(self, name: str) -> str:
        alternatives = "|".join(self._sources[name])
        return f"(?:{_REFERENCE.sub(lambda named: self._expanded(named[1]), alternatives)})"


@cache
def pack_for(language: str) -> Pack:
    """An empty one, which recognises nothing, for a language that has none."""
    return Pack(packs.table(language, "guard"))
