"""Damaged models, and what a killed download leaves."""

import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from skillsleuth.files.drafts import locked, scratch_folder
from skillsleuth.files.integrity import is_whole
from skillsleuth.language.embeddings import MINILM, EnglishEmbedder
from skillsleuth.media.speech import Whisper
from skillsleuth.media.whisper_model import WHISPER, converted_folder, whisper_folder
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.models import ModelCache
from skillsleuth.workflows.results.provenance import audit_versions
from skillsleuth.workflows.setup.doctor import examine
from tests.support.skills import write_skill


@pytest.fixture
def minilm(engines, tmp_path, monkeypatch):
    """A copy of the model, in a cache of the test's own."""
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    copy = ModelCache().folder / MINILM.repository
    shutil.copytree(engines.models.fetch(MINILM), copy, copy_function=copy_or_link)
    return copy


def copy_or_link(source, target):
    """Weights are large, and are damaged only by `cut`, which replaces the link."""
    (os.symlink if source.endswith((".onnx", ".bin")) else shutil.copy)(source, target)


def cut(file):
    size = file.stat().st_size
    with file.open("rb") as stream:
        start = stream.read(2**20)
    file.unlink()
    file.write_bytes(start)
    os.truncate(file, size // 2)


def doctors_check(name):
    return next(check for check in examine()["Models"] if check.name == name)


@pytest.mark.parametrize("name", MINILM.files)
def test_offline_a_cut_file_gives_cause_and_cure(cli, minilm, name):
    cut(minilm / name)
    result = cli("equivalent", "tell a tale", "read a story", "--offline")
    assert result.returncode in (2, 3)
    [line] = result.stderr.splitlines()
    assert f"{name} is cut" in line and "without --offline" in line
    assert doctors_check("MiniLM").damaged


@pytest.mark.parametrize("damage", [cut, lambda file: file.write_text("{}")])
def test_a_damaged_file_is_downloaded_again(minilm, damage):
    whole = (minilm / "tokenizer.json").read_bytes()
    damage(minilm / "tokenizer.json")
    assert not doctors_check("MiniLM").present
    assert EnglishEmbedder(ModelCache()).is_common_word("lantern")
    assert (minilm / "tokenizer.json").read_bytes() == whole


def test_a_damaged_whisper_is_named(engines, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))
    models = ModelCache(offline=True)
    shutil.copytree(
        whisper_folder(engines.models), converted_folder(models), copy_function=copy_or_link
    )
    cut(converted_folder(models) / "model.bin")
    with pytest.raises(EngineMissingError, match=r"whisper-base is damaged.*without --offline"):
        Whisper(models)
    assert doctors_check("Whisper").damaged


def write_tiny_whisper(folder):
    """As the hub's client leaves it: one layer each way, whose weights are all ones."""
    shapes = {
        "decoder.embed_tokens": (4, 4),
        "encoder.conv1": (4, 4, 3),
        "encoder.conv2": (4, 4, 3),
    }
    for side, attentions in ("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"]):
        matrices = [f"{name}.{x}_proj" for name in attentions for x in ("q", "k", "v", "out")]
        shapes |= {f"{side}.layers.0.{name}": (4, 4) for name in (*matrices, "fc1", "fc2")}
        shapes |= {f"{side}.layers.0.{name}_layer_norm": (4,) for name in (*attentions, "final")}
        shapes |= {f"{side}.embed_positions": (4, 4), f"{side}.layer_norm": (4,)}
    weights = {f"model.{name}.weight": np.ones(shape, "<f4") for name, shape in shapes.items()}
    weights |= {f"model.{name}.bias": np.ones(4, "<f4") for name in shapes}
    sizes = [f"{s}_{n}" for s in ("encoder", "decoder") for n in ("layers", "attention_heads")]
    lists = ("suppress_tokens", "begin_suppress_tokens", "alignment_heads")
    settings = {
        "config.json": dict.fromkeys(sizes, 1) | {"vocab_size": 4},
        "generation_config.json": {name: [] for name in lists} | {"lang_to_id": {}},
        "tokenizer.json": {"model": {"vocab": {"a": 0}}, "added_tokens": []},
    }
    (notes := folder / ".cache/huggingface/download").mkdir(parents=True)
    for name, content in settings.items():
        (folder / name).write_text(json.dumps(content))
        (notes / f"{name}.metadata").write_text("0123456789abcdef\n")
    save_file(weights, folder / "model.safetensors")


def test_whispers_weights_go_once_converted_and_are_not_missed(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))
    models = ModelCache(offline=True)
    write_tiny_whisper(source := models.folder / WHISPER.repository)
    assert (whisper_folder(models) / "model.bin").is_file()
    assert not (source / "model.safetensors").exists()
    assert whisper_folder(models, thorough=True) == converted_folder(models)
    check = doctors_check("Whisper")
    assert (check.present, check.damaged) == (True, False)
    assert audit_versions(AuditOptions())[WHISPER.repository] == "0123456789ab"


TABLE = b'{"w": {"data_offsets": [0, 4]}}'
WHOLE = {
    "model.onnx": b"\x08\x07\x3a\x82\x01" + b"g" * 130 + b"\x42\x02\x10\x0b",
    "model.safetensors": len(TABLE).to_bytes(8, "little") + TABLE + bytes(4),
    "config.json": TABLE,
}


@given(st.sampled_from(sorted(WHOLE)), st.floats(0, 1))
def test_a_file_is_whole_only_at_its_full_length(tmp_path_factory, name, share):
    file, length = tmp_path_factory.mktemp("model") / name, round(share * len(WHOLE[name]))
    file.write_bytes(WHOLE[name][:length])
    assert is_whole(file) == (length == len(WHOLE[name]))


def test_leftovers_are_swept_and_live_work_is_not(tmp_path):
    models = ModelCache(folder=tmp_path)
    dead, live = (tmp_path / "maker" / name for name in ("dead", "live"))
    parts = [repo / ".cache/huggingface/download/onnx/part.incomplete" for repo in (dead, live)]
    drafts = [tmp_path / ".sleuthtmp0000000a", dead / ".sleuthtmp0000000b"]
    for file in (*parts, *(draft / "half" for draft in drafts)):
        file.parent.mkdir(parents=True)
        file.touch()
    with locked(live), scratch_folder(tmp_path) as live_draft:
        models.sweep()
        assert [path.exists() for path in (*parts, live_draft)] == [False, True, True]
    assert not any(draft.exists() for draft in drafts)


def test_an_audit_does_not_pass_on_a_lesser_match(cli, minilm, tmp_path):
    cut(minilm / MINILM.files[0])
    code = "def handler(event, context): return say('Hello. Ready?')"
    result = cli("audit", write_skill(tmp_path, python=code), "--offline", "--max-turns", 20)
    assert (result.returncode, "is cut" in result.stderr.splitlines()[-1]) == (3, True)
