"""Sentence vectors from MiniLM: the English one on onnxruntime, and the multilingual one."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from skillsleuth.language.encoder import MULTILINGUAL, Encoder
from skillsleuth.language.encoder import Vectors as Vectors
from skillsleuth.net.models import HubModel, ModelCache

# The fp32 build: a quantised one's vectors depend on what else is in the batch.
MINILM = HubModel("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model.onnx"))
DIMENSIONS = 384
MAX_TOKENS = 128
BATCH = 32
REMEMBERED = 50_000


def _read(kept: Path, folder: Path) -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    from skillsleuth.language.mapped_model import open_model

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return open_model(folder / "onnx/model.onnx", kept, _inputs([[101, 7592, 102]])), tokenizer


def _inputs(rows: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int64]]:
    ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
    for target, row in zip(ids, rows, strict=True):
        target[: len(row)] = row
    mask = (ids != 0).astype(np.int64)
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}


class Embedder(ABC):
    """Unit vectors, so a dot product is a cosine. Each text is computed once."""

    def __init__(self) -> None:
        self._known: LRUCache[str, Vectors] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
            # Texts of like length share a batch, to waste little on padding.
            new = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
            for start in range(0, len(new), BATCH):
                batch = new[start : start + BATCH]
                for text, vector in zip(batch, self._run(batch), strict=True):
                    found[text] = self._known[text] = vector
        vectors = [found[text] for text in texts]
        return np.array(vectors, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    @abstractmethod
    def _run(self, texts: Sequence[str]) -> Vectors: ...


class EnglishEmbedder(Embedder):
    def __init__(self, models: ModelCache) -> None:
        super().__init__()

        def provide(thorough: bool) -> Path:
            if models.has(MINILM) and not thorough:  # reading them will show any damage
                return models.folder / MINILM.repository
            return models.fetch(MINILM, thorough=thorough)

        read = partial(_read, models.folder / "minilm-mapped")
        self._session, self._tokenizer = models.load(MINILM.repository, provide, read)

    def is_common_word(self, word: str) -> bool:
        """Whether the model has a token for the whole word, as for some 20,000 English ones."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def _run(self, texts: Sequence[str]) -> Vectors:
        inputs = _inputs([self._token_ids(text) for text in texts])
        mask = inputs["attention_mask"]
        tokens = self._session.run(None, inputs)[0]
        pooled = (tokens * mask[..., None].astype(np.float32)).sum(axis=1)
        vectors: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors

    def _token_ids(self, text: str) -> list[int]:
        # The tokenizer refuses lone surrogates, which JSON can carry.
        encodable = text.encode(errors="replace").decode()
        return [token for token in self._tokenizer.encode(encodable).ids if token][:MAX_TOKENS]


class MultilingualEmbedder(Embedder):
    """Sentences that mean the same lie close together, in any of some fifty languages."""

    def __init__(self, models: ModelCache) -> None:
        super().__init__()
        self._encoder = Encoder(models, MULTILINGUAL)

    def _run(self, texts: Sequence[str]) -> Vectors:
        pooled = np.array([states.sum(axis=0) for states in self._encoder.encode(texts)])
        vectors: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors
