"""A filter that is one model reading both requests at once, as in VUI-UPSET."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skillsleuth.model.errors import InputError, missing_extra
from skillsleuth.net.checkpoints import checkpoint_folder, loading, onnx_file
from skillsleuth.net.models import ModelCache
from skillsleuth.phrasing.equivalence.framing import core, plain_words
from skillsleuth.phrasing.equivalence.judgement import EquivalenceFilter, Judgement

BATCH = 32
MAX_TOKENS = 128
# What models call the class that means "the same". Unnamed, it is the second of two.
_AGREEMENT = ("entailment", "paraphrase", "equivalent", "duplicate", "label_1")

Inputs = dict[str, NDArray[np.int64]]
Logits = NDArray[np.float32]


class CrossEncoderFilter(EquivalenceFilter):
    """For a similarity model, with one output, or a classifier of entailment or of paraphrases."""

    def __init__(self, name: str, models: ModelCache) -> None:
        from tokenizers import Tokenizer

        self.name = name
        folder = checkpoint_folder(name, models, prefer_onnx=True)
        with loading(name):
            config = json.loads((folder / "config.json").read_bytes())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.enable_truncation(MAX_TOKENS)
            self._padding = config.get("pad_token_id") or 0
            labels = {label.lower(): int(n) for n, label in config.get("id2label", {}).items()}
            agreeing = [labels[label] for label in _AGREEMENT if label in labels]
            is_classifier = "SequenceClassification" in str(config.get("architectures"))
            if not is_classifier or (len(labels) > 2 and "entailment" not in labels):
                raise InputError(f"{name} is not a model of similarity, entailment or paraphrase")
            self._agreeing = agreeing[0] if agreeing else 1
            self._both_ways = "entailment" in labels
            onnx = onnx_file(folder)
            self._run = _on_onnxruntime(onnx) if onnx else _on_pytorch(folder)

    def judgements(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        cores = [(core(plain_words(seed)), core(plain_words(other))) for seed, other in pairs]
        scores = self._agreement(cores)
        if self._both_ways:  # or a request would equal any that says less
            scores = np.sqrt(scores * self._agreement([(b, a) for a, b in cores]))
        return [
            Judgement(score, pair, score)
            for pair, score in zip(cores, (scores * list(map(all, cores))).tolist(), strict=True)
        ]

    def _agreement(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        # Pairs of like length share a batch, to waste little on padding.
        distinct = sorted(set(pairs), key=lambda pair: (len(pair[0] + pair[1]), pair))
        known: dict[tuple[str, str], float] = {}
        for start in range(0, len(distinct), BATCH):
            batch = distinct[start : start + BATCH]
            logits = self._run(self._inputs(batch))
            if logits.shape[1] == 1:  # a similarity: the sigmoid, else the softmax
                chances = np.exp(-np.logaddexp(0, -logits[:, 0]))
            else:
                chances = np.exp(logits[:, self._agreeing] - np.logaddexp.reduce(logits, axis=1))
            known.update(zip(batch, chances.tolist(), strict=True))
        return np.array([known[pair] for pair in pairs])

    def _inputs(self, pairs: Sequence[tuple[str, str]]) -> Inputs:
        rows = [self._tokenizer.encode(seed, other) for seed, other in pairs]
        width = max(len(row.ids) for row in rows)
        for row in rows:
            row.pad(width, pad_id=self._padding)
        return {
            "input_ids": np.array([row.ids for row in rows], np.int64),
            "attention_mask": np.array([row.attention_mask for row in rows], np.int64),
            "token_type_ids": np.array([row.type_ids for row in rows], np.int64),
        }


def _on_onnxruntime(file: Path) -> Callable[[Inputs], Logits]:
    import onnxruntime

    session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
    wanted = [tensor.name for tensor in session.get_inputs()]
    return lambda inputs: np.asarray(session.run(None, {n: inputs[n] for n in wanted})[0])


def _on_pytorch(folder: Path) -> Callable[[Inputs], Logits]:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise missing_extra(
            "PyTorch, which a model without ONNX files needs,", "seq2seq"
        ) from error

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()
    has_segments = getattr(model.config, "type_vocab_size", 0) > 1

    def run(inputs: Inputs) -> Logits:
        wanted = [name for name in inputs if has_segments or name != "token_type_ids"]
        with torch.inference_mode():
            output = model(**{name: torch.from_numpy(inputs[name]) for name in wanted})
        return np.asarray(output.logits.float().numpy())

    return run
