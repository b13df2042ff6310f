"""The labels, models and patterns behind the fact detectors.

The notation of patterns is explained in data/languages/en/facts.toml.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from skillsleuth.corpora import load, packs

FOLDER = load.DATA / "facts"

# Folded text has these for en and em dashes. A class with a character beyond Latin-1 is slow to
# compile, and this one stands for every space in every pattern.
_EN_DASH, _EM_DASH = "\x96", "\x97"
_BETWEEN_WORDS = rf" ,:;\"()/{_EN_DASH}{_EM_DASH}-"
_SEPARATOR = rf"(?:[{_BETWEEN_WORDS}]++)"
_NOTATION = re.compile(r"~(\d+) | ")
_FRAGMENT = re.compile(r"<([a-z_]+)>")


def table(name: str) -> dict[str, Any]:
    return load.table(f"facts/{name}")


def lines(block: str) -> list[str]:
    """A multi-line value as a list, without blank lines and comments."""
    stripped = (line.strip() for line in block.splitlines())
    return [line for line in stripped if line and not line.startswith("# ")]


def fold(text: str) -> str:
    """Lower case of the same length, so that a span in one is a span in the other."""
    return text.replace("İ", "I").replace("–", _EN_DASH).replace("—", _EM_DASH).lower()


def _spell_out(mark: re.Match[str]) -> str:
    if most := mark[1]:
        return rf"(?:[^{_BETWEEN_WORDS}]++{_SEPARATOR}){{0,{most}}}?"
    return _SEPARATOR


@dataclass(frozen=True)
class PatternList:
    """Patterns for folded text, one a line. They are compiled when first needed."""

    source: str = ""
    fragments: Mapping[str, str] = field(default_factory=dict)
    whole_words: bool = True

    @cached_property
    def regex(self) -> re.Pattern[str]:
        body = _NOTATION.sub(_spell_out, self._expand(self.source))
        return re.compile(rf"(?<!\w){body}(?!\w)" if self.whole_words else body)

    def search(self, folded: str) -> re.Match[str] | None:
        return self.regex.search(folded) if self.source else None

    def find_all(self, folded: str) -> list[re.Match[str]]:
        return list(self.regex.finditer(folded)) if self.source else []

    def _expand(self, block: str) -> str:
        either = "(?:" + "|".join(lines(block)) + ")"
        return _FRAGMENT.sub(lambda name: self._expand(self.fragments[name[1]]), either)


@cache
def wording(file: str, key: str) -> PatternList:
    return PatternList(table(file)[key])


def word_set(file: str, key: str) -> frozenset[str]:
    return load.words(f"facts/{file}", key)


@dataclass(frozen=True, slots=True)
class Label:
    """The keys are explained in data/facts/labels.toml."""

    speech: list[str]
    description: list[str]
    details: str = ""
    is_rare: bool = False
    called: Mapping[str, str] = field(default_factory=dict)


@cache
def labels() -> dict[str, Label]:
    def read(row: dict[str, Any]) -> Label:
        both = dict.fromkeys(("speech", "description"), row.get("kinds", []))
        return Label(**both | {key: value for key, value in row.items() if key != "kinds"})

    return {name: read(row) for name, row in table("labels").items()}


@dataclass(frozen=True, slots=True)
class FactModel:
    """The keys are explained in data/facts/models.toml."""

    name: str
    base: str
    epochs: int
    least: float
    likely: Mapping[str, float] = field(hash=False)
    certain: float
    only: str = ""
    screened: bool = False

    @property
    def adapter(self) -> Path:
        return FOLDER / "weights" / f"{self.name}.safetensors"

    @property
    def screen(self) -> Path | None:
        return FOLDER / "weights" / f"{self.name}_screen.npz" if self.screened else None


@cache
def fact_models() -> tuple[FactModel, ...]:
    return tuple(FactModel(name, **row) for name, row in table("models").items())


@cache
def model_for(language: str) -> FactModel | None:
    """None for a language with no pack, in which no model was trained or measured."""
    fitting = (model for model in fact_models() if model.only in ("", language))
    return next(fitting) if language in packs.languages("facts") else None


@dataclass(frozen=True, slots=True)
class FactWordings:
    """A pack's facts.toml. The English one explains it."""

    wordings: Mapping[str, PatternList]
    frames: Mapping[str, PatternList]
    nouns: Mapping[str, PatternList]
    hints: Mapping[str, str]
    introduces_examples: PatternList
    quotes: PatternList
    sends_to: PatternList
    dot: tuple[str, ...]


@cache
def fact_wordings(language: str) -> FactWordings:
    file = packs.table(language, "facts")

    def read(source: str) -> PatternList:
        return PatternList(source, file.get("fragments", {}), file.get("whole_words", True))

    wordings, frames, nouns = (
        {name: read(source) for name, source in file.get(section, {}).items()}
        for section in ("wordings", "frames", "nouns")
    )
    hints = {
        word: label for label, words in file.get("hints", {}).items() for word in words.split()
    }
    contexts = (read(file.get(key, "")) for key in ("introduces_examples", "quotes", "sends_to"))
    introduces, quotes, sends = contexts
    dot = tuple(file.get("dot", "").split())
    return FactWordings(wordings, frames, nouns, hints, introduces, quotes, sends, dot)


@cache
def templates() -> dict[str, PatternList]:
    return {name: PatternList(source) for name, source in table("templates")["wordings"].items()}
