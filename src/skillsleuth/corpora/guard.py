"""What the guard recognises: one pack of words and patterns for each language."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any

from skillsleuth.corpora import load, packs
from skillsleuth.corpora.builtins import intent_wordings

_REFERENCE = re.compile(r"\{(default\.)?([a-z_]+)\}")
_NOTHING = "(?!)"
_WHOLE_WORDS = r"(?<![^\s,]){}(?:'s)?(?![^\s,])"
# Nothing longer is recognised, which also bounds the time that the patterns take.
LONGEST_SENTENCE = 600


class Pack:
    """Each name stands for a pattern, which matches nothing if the pack leaves it out.

    One that `has_dictionary` brings its own grammar. Any other is a closed vocabulary, read by
    the grammar in `languages/guard.toml`. Without a file, a pack never `reads_prompts`.
    """

    def __init__(self, language: str) -> None:
        tables = packs.table(language, "guard")
        self.language, self.reads_prompts = language, bool(tables)
        self.has_dictionary: bool = tables.get("has_dictionary", False)
        self._same = str.maketrans(tables.get("same", {}))
        self._cutter = _cutter(tables)
        self._sources = _entries(tables)
        if tables and not self.has_dictionary:
            self._sources = _entries(load.table("languages/guard")) | self._vocabulary()
        self._pattern = cache(self._compile)

    def respelled(self, text: str) -> str:
        """With one spelling for each word, and a space between words."""
        text = text.translate(self._same)
        return self._cutter.sub(r" \g<0> ", text) if self._cutter else text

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

    def _vocabulary(self) -> dict[str, list[str]]:
        """The longest entry comes first, since the grammar takes the first that fits."""
        own = {
            name: [unicodedata.normalize("NFKC", each).translate(self._same) for each in listed]
            for name, listed in self._sources.items()
        }
        for name, intent in (("assent", "AMAZON.YesIntent"), ("refusal", "AMAZON.NoIntent")):
            wordings = map(self.respelled, intent_wordings(intent, self.language))
            own[name] = [" ".join(map(re.escape, re.split("[ ,-]+", w.strip()))) for w in wordings]
        return {name: sorted(listed, key=len, reverse=True) for name, listed in own.items()}

    def _whole_words(self, name: str) -> re.Pattern[str]:
        return self._pattern(name, _WHOLE_WORDS)

    def _compile(self, name: str, frame: str) -> re.Pattern[str]:
        return re.compile(frame.format(self._expanded(name) if name in self._sources else _NOTHING))

    def _expanded(self, name: str) -> str:
        def meaning(named: re.Match[str]) -> str:
            return (pack_for(packs.DEFAULT_LANGUAGE) if named[1] else self)._expanded(named[2])

        return f"(?:{_REFERENCE.sub(meaning, '|'.join(self._sources[name]) or _NOTHING)})"


@cache
def pack_for(language: str) -> Pack:
    return Pack(language)


def _entries(tables: Mapping[str, Any]) -> dict[str, list[str]]:
    return dict(tables.get("patterns", {})) | {
        name: [word.replace("_", " ") for word in listed.split()]
        for name, listed in tables.get("words", {}).items()
    }


def _cutter(tables: Mapping[str, Any]) -> re.Pattern[str] | None:
    """In an unspaced language, the longest listed word at each place, or a run of ASCII."""
    if not tables.get("unspaced"):
        return None
    listed = {word for words in tables["words"].values() for word in words.split()}
    longest_first = sorted(listed, key=len, reverse=True)
    return re.compile("|".join(["[a-z0-9']+", *map(re.escape, longest_first)]))
