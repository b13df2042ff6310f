import numpy as np
import onnxruntime
import pytest

from skillsleuth.language.embeddings import MINILM
from skillsleuth.language.mapped_model import open_model

pytestmark = pytest.mark.models

IDS = np.array([[101, 2152, 10401, 102]])
WORDS = {"input_ids": IDS, "attention_mask": np.ones_like(IDS), "token_type_ids": IDS * 0}


def test_the_kept_copy_answers_as_the_model_does_whatever_befalls_it(engines, tmp_path):
    file, kept = engines.models.fetch(MINILM) / "onnx/model.onnx", tmp_path / "kept"
    expected = onnxruntime.InferenceSession(file).run(None, WORDS)[0]

    def answers_well(folder):
        return np.allclose(open_model(file, folder, WORDS).run(None, WORDS)[0], expected, atol=1e-5)

    assert answers_well(kept)
    weights = max(kept.iterdir(), key=lambda each: each.stat().st_size)
    made = weights.stat()
    assert answers_well(kept) and weights.stat().st_mtime_ns == made.st_mtime_ns
    weights.unlink()
    with weights.open("wb") as zeros:  # as a power cut may leave it
        zeros.truncate(made.st_size)
    assert answers_well(kept)
    (tmp_path / "file").touch()
    assert answers_well(tmp_path / "file" / "no folder can be made here")
