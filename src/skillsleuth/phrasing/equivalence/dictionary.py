"""Which strings are English words, and what their dictionary forms are."""

import csv
import gzip
import json
from importlib.util import find_spec
from pathlib import Path

from skillsleuth.language.embeddings import MINILM
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import ModelCache

_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "er")
_PREFIXES = ("un", "re", "pre", "non")
_SHORTEST_PART = 4


class Dictionary:
    """LemmInflect's table, widened by the names and newer words in MiniLM's vocabulary."""

    def __init__(self, models: ModelCache) -> None:
        self._lemmas: dict[str, tuple[str, ...]] = {}
        self._inflected_verbs: set[str] = set()
        plain: set[str] = set()
        with gzip.open(_lemma_table(), "rt", encoding="utf-8") as table:
            for word, category, joined in csv.reader(table):
                if word.islower():
                    lemmas = joined.lower().split("/")
                    self._lemmas[word] = (*self._lemmas.get(word, ()), *lemmas)
                    if word in lemmas and category != "noun":
                        plain.add(word)
                    elif word not in lemmas and category == "verb":
                        self._inflected_verbs.add(word)
        self._inflected_verbs -= plain
        tokenizer = json.loads((models.fetch(MINILM) / "tokenizer.json").read_bytes())
        self._vocabulary = frozenset(tokenizer["model"]["vocab"])

    def forms(self, word: str) -> tuple[str, ...]:
        """The word, and whatever it may be an inflection of."""
        return tuple(dict.fromkeys((word, *self._lemmas.get(word, (word.removesuffix("s"),)))))

    def is_common(self, word: str) -> bool:
        """Whether it is a word that is written without a capital."""
        return word in self._lemmas or self._is_compound(word.removesuffix("s"))

    def is_word(self, word: str) -> bool:
        if self.is_common(word) or word in self._vocabulary:
            return True
        # An ending may follow a name, but a common word's inflections are all in the table.
        stems = (word.removesuffix(ending) for ending in _ENDINGS)
        return any(stem in self._vocabulary and stem not in self._lemmas for stem in stems)

    def is_inflected_verb(self, word: str) -> bool:
        return word in self._inflected_verbs

    def _is_compound(self, word: str) -> bool:
        if any(word.removeprefix(prefix) in self._lemmas for prefix in _PREFIXES):
            return len(word) > _SHORTEST_PART + 2
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return any(word[:cut] in self._lemmas and word[cut:] in self._lemmas for cut in cuts)


def _lemma_table() -> Path:
    """Found without importing the package, which would import spaCy and take seconds."""
    package = find_spec("lemminflect")
    if package and package.origin:
        table = Path(package.origin).parent / "resources" / "lemma_lu.csv.gz"
        if table.is_file():
            return table
    raise EngineMissingError("LemmInflect's word table is missing; install SkillSleuth again")
