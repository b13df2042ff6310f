"""Which strings are English words, and what their dictionary forms are."""

import json
from typing import Literal

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from skillsleuth.language.embeddings import MINILM
from skillsleuth.language.lemma_table import lemma_rows
from skillsleuth.net.models import ModelCache

_PREFIXES = ("un", "re", "pre", "non")
_SHORTEST_PART = 4


class Dictionary:
    """LemmInflect's table, widened by the names and newer words in MiniLM's vocabulary."""

    def __init__(self, models: ModelCache) -> None:
        self._lemmas: dict[str, tuple[str, ...]] = {}
        self._verbs: set[str] = set()
        self._nouns: set[str] = set()
        self._uninflected: set[str] = set()
        for word, category, lemmas in lemma_rows():
            self._lemmas[word] = (*self._lemmas.get(word, ()), *lemmas)
            if category == "noun":
                self._nouns.add(word)
            elif category == "verb":
                self._verbs.add(word)
            # Nearly every participle is also listed as a noun or an adjective.
            if lemmas[0] == word and (category == "verb" or not word.endswith(("ing", "ed"))):
                self._uninflected.add(word)
        tokenizer = json.loads((models.fetch(MINILM) / "tokenizer.json").read_bytes())
        self._vocabulary = frozenset(tokenizer["model"]["vocab"])
        self._frequent = [word for word in tokenizer["model"]["vocab"] if word.isalpha()]

    def forms(self, word: str) -> tuple[str, ...]:
        """The word, and whatever it may be an inflection of."""
        return tuple(dict.fromkeys((word, *self._lemmas.get(word, (word.removesuffix("s"),)))))

    def is_common(self, word: str) -> bool:
        """Whether it is a word that is written without a capital."""
        return word in self._lemmas or self._is_compound(word)

    def is_word(self, word: str) -> bool:
        stem = word.removesuffix("s")
        is_plural = len(stem) >= _SHORTEST_PART and stem in self._vocabulary
        return self.is_common(word) or word in self._vocabulary or is_plural

    def is_listed(self, word: str) -> bool:
        """As a word in its own right, not merely one that can be put together."""
        return word in self._lemmas or word in self._vocabulary

    def nearest(self, word: str) -> str | None:
        """A frequent word that is one slip of the finger away."""
        found = extractOne(word, self._frequent, scorer=OSA.distance, score_cutoff=1)
        return found[0] if found else None

    def is_noun(self, word: str) -> bool:
        return word in self._nouns

    def is_plain_verb(self, word: str) -> bool:
        return word in self._verbs and word in self._uninflected

    def ending(self, word: str) -> Literal["", "s", "v"]:
        """ "s" for "plays", "v" for "played" and "playing", and nothing for "play" or "news"."""
        if word in self._uninflected or word.endswith(("ss", "us", "is")):
            return ""
        is_plural = word.endswith("s") and self.is_common(word)
        return "s" if is_plural else "v" if word in self._verbs else ""

    def _is_compound(self, word: str) -> bool:
        stems = (word.removeprefix(prefix) for prefix in _PREFIXES)
        if any(stem in self._verbs and len(stem) > _SHORTEST_PART for stem in stems):
            return True
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        parts = ((word[:cut], word[cut:]) for cut in cuts)
        return any(all(p in self._nouns and p in self._vocabulary for p in two) for two in parts)
