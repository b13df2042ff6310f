"""OpenAI's Whisper weights, converted once to the CTranslate2 format without PyTorch."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillsleuth.files.drafts import build_folder
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import HubModel, ModelCache, cause_of, folder_problem

# The settings stay, and with them the hub's note of their commit. The weights, 290 MB, do not.
WHISPER = HubModel(
    "openai/whisper-base", ("config.json", "generation_config.json", "tokenizer.json")
)
_WEIGHTS = "model.safetensors"
WHISPER_SOURCE = HubModel(WHISPER.repository, (*WHISPER.files, _WEIGHTS))

Weights = Mapping[str, NDArray[np.float32]]


def whisper_folder(models: ModelCache, thorough: bool = False) -> Path:
    """The converted model. A damaged one is made again."""
    models.sweep()
    target = converted_folder(models)
    if not (problem := _problem(target, thorough)):
        return target
    if not models.has(WHISPER_SOURCE):
        models.require_online(WHISPER.repository, problem if target.exists() else "")

    def build(draft: Path) -> Path:
        # Under the lock, or this would download again what another process has just converted.
        return _convert(models.fetch(WHISPER_SOURCE, thorough=True), draft)

    try:
        build_folder(target, lambda: _problem(target, thorough), build)
        (target.parent / _WEIGHTS).unlink(missing_ok=True)
    except OSError as error:
        raise EngineMissingError(f"could not save {WHISPER.repository} ({error})") from error
    except EngineMissingError:
        raise
    except Exception as error:  # safetensors has an error of its own
        raise EngineMissingError(
            f"could not convert {WHISPER.repository} ({cause_of(error)}); "
            f"remove {target.parent} and run again"
        ) from error
    return target


def converted_folder(models: ModelCache) -> Path:
    return models.folder / WHISPER.repository / "ctranslate2-int8"


def _problem(folder: Path, thorough: bool) -> str | None:
    # Without its tokenizer, faster-whisper would download one, even under --offline.
    if not (folder / "tokenizer.json").is_file():
        return "tokenizer.json is missing"
    return folder_problem(folder, thorough=thorough)


def _convert(source: Path, target: Path) -> Path:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    shape, generation, tokenizer = (
        json.loads((source / name).read_bytes()) for name in WHISPER.files
    )
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    weights = load_file(source / _WEIGHTS)
    _fill(spec, {name.removeprefix("model."): array for name, array in weights.items()})
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(shape["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    return target


def _fill(spec: Any, weights: Weights) -> None:
    def linear(layer: Any, *names: str) -> None:
        """Several projections become one. Whisper's key projections have no bias."""
        matrices = [weights[f"{name}.weight"] for name in names]
        no_bias = np.zeros(len(matrices[0]), np.float32)
        layer.weight = np.concatenate(matrices)
        layer.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(block: Any, name: str, *groups: str) -> None:
        for layer, letters in zip(block.linear, groups, strict=False):
            linear(layer, *(f"{name}.{letter}_proj" for letter in letters))
        linear(block.linear[-1], f"{name}.out_proj")
        norm(block.layer_norm, f"{name}_layer_norm")

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
