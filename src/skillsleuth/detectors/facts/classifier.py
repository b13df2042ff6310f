"""The fine-tuned encoders that give a sentence its labels. scripts/train_facts.py makes them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial

import numpy as np
from cachetools import LRUCache

from skillsleuth.corpora.facts import FactModel
from skillsleuth.language.encoder import FILES, Encoder
from skillsleuth.language.engines import Engines
from skillsleuth.language.scripts import MARKS, UNSPACED
from skillsleuth.net.models import HubModel, ModelCache

REMEMBERED = 20_000
TELLING_WORDS = 3
# Stars, the ages of adulthood and longer numbers mean something. A score or a turn does not.
_COUNT = re.compile(r"(?<![\d.,:/-])(?<!\d )\b(?![1-5]\b|18\b|21\b)\d{1,2}\b(?![ .,:/-]?\d)")

# Where there are no spaces, a run of one script passes for a word.
_WORD = rf"[ぁ-ゟ]+|[ァ-ヿ]+|(?:(?![ぁ-ヿ])[{UNSPACED}])+|(?:(?![{UNSPACED}])[\w'{MARKS}])+"

# The log-odds of each label.
Scores = Mapping[str, float]


def levelled(text: str) -> str:
    """With every count alike, so that a game's sentence is read once and not at each turn."""
    return _COUNT.sub("10", text)


class Classifier:
    def __init__(self, model: FactModel, models: ModelCache) -> None:
        from safetensors import safe_open

        self._encoder = Encoder(models, HubModel(model.base, FILES), model.adapter)
        with safe_open(model.adapter, "numpy") as file:
            self._labels: list[str] = file.metadata()["labels"].split()
            self._weights = file.get_tensor("head.weight").astype(np.float32)
            self._bias = file.get_tensor("head.bias").astype(np.float32)
        self._known: LRUCache[str, bytes] = LRUCache(REMEMBERED)

    def scores(self, texts: Iterable[str]) -> dict[str, Scores]:
        keys = {text: levelled(text) for text in texts}
        rows = {key: self._known[key] for key in keys.values() if key in self._known}
        new = sorted(set(keys.values()) - rows.keys(), key=lambda key: (len(key), key))
        for key, states in zip(new, self._encoder.encode(new), strict=True):
            pooled = np.concatenate([states.mean(axis=0), states.max(axis=0)])
            rows[key] = self._known[key] = (self._weights @ pooled + self._bias).tobytes()
        return {text: self._named(rows[key]) for text, key in keys.items()}

    def telling(self, text: str, label: str) -> list[str]:
        """Each word is left out in turn. Those whose loss lowers the score most, in their order."""
        words = list(re.finditer(_WORD, text))
        shortened = [text[: word.start()] + text[word.end() :] for word in words]
        scores = self.scores([text, *shortened])
        losses = [scores[text][label] - scores[each][label] for each in shortened]
        most = sorted(range(len(words)), key=losses.__getitem__)[-TELLING_WORDS:]
        return [words[at][0] for at in sorted(most) if losses[at] > max(losses) / 4]

    def _named(self, row: bytes) -> Scores:
        return dict(zip(self._labels, np.frombuffer(row, np.float32).tolist(), strict=True))


def classifier(engines: Engines, model: FactModel) -> Classifier:
    return engines.load(_loader(model))


@cache
def _loader(model: FactModel) -> Callable[[ModelCache], Classifier]:
    return partial(Classifier, model)
