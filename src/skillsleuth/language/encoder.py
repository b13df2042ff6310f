"""A BERT encoder on CTranslate2, converted once from its published weights without PyTorch."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillsleuth.files.drafts import build_folder
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import HubModel, ModelCache, cause_of, folder_problem

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MULTILINGUAL = HubModel("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", FILES)
MAX_TOKENS = 256
AT_ONCE = 128

Vectors = NDArray[np.float32]


class Encoder:
    """An `adapter` holds low-rank changes to the weights: NAME.up @ NAME.down is added to NAME."""

    def __init__(self, models: ModelCache, model: HubModel, adapter: Path | None = None) -> None:
        provide = partial(encoder_folder, models, model, adapter)
        self._encoder, self._tokenizer = models.load(model.repository, provide, _read)

    def encode(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """For each text, a vector a token."""
        for start in range(0, len(texts), AT_ONCE):
            # The tokenizer refuses lone surrogates, which JSON can carry.
            some = (text.encode(errors="replace") for text in texts[start : start + AT_ONCE])
            rows = [self._tokenizer.encode(text.decode()).ids for text in some]
            states: dict[int, Vectors] = {}
            # Padding would make a text's 8-bit result depend on its neighbours.
            for length in set(map(len, rows)):
                alike = [at for at, row in enumerate(rows) if len(row) == length]
                output = self._encoder.forward_batch([rows[at] for at in alike])
                states.update(zip(alike, np.array(output.last_hidden_state), strict=True))
            yield from (states[at] for at in range(len(rows)))


def converted_folder(models: ModelCache, model: HubModel, adapter: Path | None = None) -> Path:
    suffix = f"-{hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]}" if adapter else ""
    return models.folder / model.repository / f"ctranslate2-int8{suffix}"


def encoder_folder(
    models: ModelCache, model: HubModel, adapter: Path | None, thorough: bool = False
) -> Path:
    """The converted model. A damaged one is made again."""
    target = converted_folder(models, model, adapter)
    problem = partial(folder_problem, target, thorough=thorough)
    if not problem():
        return target
    source = models.fetch(model, thorough=True)
    try:
        build_folder(target, problem, partial(_convert, source, adapter))
    except OSError as error:
        raise EngineMissingError(f"could not save {model.repository} ({error})") from error
    except Exception as error:  # safetensors has an error of its own
        raise EngineMissingError(
            f"could not convert {model.repository} ({cause_of(error)}); "
            f"remove {source} and run again"
        ) from error
    if adapter:
        for earlier in set(source.glob("ctranslate2-int8-*/")) - {target}:
            shutil.rmtree(earlier, ignore_errors=True)
    return target


def _read(folder: Path) -> tuple[Any, Any]:
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    # On short texts more threads gain little, and would spin while a skill needs the core.
    return ctranslate2.Encoder(str(folder), intra_threads=1), tokenizer


def _convert(source: Path, adapter: Path | None, target: Path) -> Path:
    from ctranslate2 import specs
    from safetensors.numpy import load_file
    from tokenizers import BertWordPieceTokenizer

    shape = json.loads((source / "config.json").read_bytes())
    published = load_file(source / "model.safetensors")
    # A classifier's file has its encoder under "bert.".
    weights = {name.removeprefix("bert."): array for name, array in published.items()}
    if adapter:
        changes = {name: array.astype(np.float32) for name, array in load_file(adapter).items()}
        for name in weights:
            if f"{name}.up" in changes:
                weights[name] += changes[f"{name}.up"] @ changes[f"{name}.down"]
    encoder = specs.TransformerEncoderSpec(
        shape["num_hidden_layers"],
        shape["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    _fill(encoder, weights)
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = shape["layer_norm_eps"]
    # It is given ids, so the tokens' names do not matter.
    spec.register_vocabulary(list(map(str, range(shape["vocab_size"]))))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    if (source / "tokenizer.json").is_file():
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    else:  # an older model has only its vocabulary
        BertWordPieceTokenizer(str(source / "vocab.txt")).save(str(target / "tokenizer.json"))
    return target


def _fill(encoder: Any, weights: dict[str, Vectors]) -> None:
    def linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = (weights[f"{name}.LayerNorm.{p}"] for p in ("weight", "bias"))

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of the first type.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{index}", layer.self_attention
        projections = (f"{name}.attention.self.{each}" for each in ("query", "key", "value"))
        linear(attention.linear[0], *projections)
        linear(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
