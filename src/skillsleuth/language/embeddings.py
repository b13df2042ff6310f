"""Sentence vectors from MiniLM on onnxruntime."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from skillsleuth.net.models import HubModel, ModelCache, allowed_threads

# The fp32 build: a quantised one's vectors depend on what else is in the batch.
MINILM = HubModel("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model.onnx"))
DIMENSIONS = 384
MAX_TOKENS = 128
BATCH = 32
REMEMBERED = 50_000

Vectors = NDArray[np.float32]


def _read(folder: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    # The last level changes only convolutions, and looking for them takes a fifth of the loading.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    # Idle threads would spin while the skill's process needs the core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = allowed_threads()
    session = onnxruntime.InferenceSession(
        folder / "onnx/model.onnx", options, providers=["CPUExecutionProvider"]
    )
    return session, Tokenizer.from_file(str(folder / "tokenizer.json"))


class Embedder:
    """Unit vectors, so a dot product is a cosine. Each text is computed once."""

    def __init__(self, models: ModelCache) -> None:
        self._session, self._tokenizer = models.load(
            MINILM.repository, lambda thorough: models.fetch(MINILM, thorough=thorough), _read
        )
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

    def is_common_word(self, word: str) -> bool:
        """Whether the model has a token for the whole word, as for some 20,000 English ones."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def _run(self, texts: Sequence[str]) -> Vectors:
        rows = [self._token_ids(text) for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        for target, row in zip(ids, rows, strict=True):
            target[: len(row)] = row
        mask = (ids != 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, inputs)[0]
        pooled = (tokens * mask[..., None].astype(np.float32)).sum(axis=1)
        vectors: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors

    def _token_ids(self, text: str) -> list[int]:
        # The tokenizer refuses lone surrogates, which JSON can carry.
        encodable = text.encode(errors="replace").decode()
        return [token for token in self._tokenizer.encode(encodable).ids if token][:MAX_TOKENS]
