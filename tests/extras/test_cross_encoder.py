import json
import shutil

import pytest
import torch
import transformers

from skillsleuth.language.embeddings import MINILM
from skillsleuth.model.errors import InputError
from skillsleuth.phrasing.equivalence import load_equivalence

pytestmark = pytest.mark.extras

PAIRS = [
    ("save my birthday", "could you store my birthday please"),
    ("save my birthday", "delete my birthday"),
    ("order a large pizza with olives", "order a pizza"),
]


def test_an_entailment_model_wants_each_request_to_imply_the_other(engines):
    judge = load_equivalence(engines, "cross-encoder/nli-deberta-v3-xsmall")
    assert [score >= judge.threshold for score in judge.scores(PAIRS)] == [True, False, False]
    assert judge.scores([]) == []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("outputs", [1, 2])
def test_onnxruntime_and_pytorch_agree(engines, tmp_path, outputs):
    """A tiny model with random weights, of similarity or of two classes."""
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(
        **sizes, num_hidden_layers=1, num_labels=outputs, initializer_range=0.5
    )
    transformers.set_seed(0)
    model = transformers.BertForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path)
    shutil.copy(engines.models.fetch(MINILM) / "tokenizer.json", tmp_path)
    on_pytorch = load_equivalence(engines, str(tmp_path)).scores(PAIRS)

    names = ["input_ids", "attention_mask", "token_type_ids"]
    example = {name: torch.tensor([[1, 1, 1], [1, 1, 0]]) for name in names}
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    onnx = tmp_path / "model.onnx"
    torch.onnx.export(
        model, (), onnx, kwargs=example, input_names=names, dynamic_axes=axes, dynamo=False
    )
    (tmp_path / "model.safetensors").unlink()
    assert load_equivalence(engines, str(tmp_path)).scores(PAIRS) == pytest.approx(
        on_pytorch, abs=1e-4
    )
    assert len(set(on_pytorch)) == len(PAIRS)


def test_a_model_that_classifies_something_else_is_refused(engines, tmp_path):
    config = {"architectures": ["BertModel"]}
    (tmp_path / "config.json").write_text(json.dumps(config))
    shutil.copy(engines.models.fetch(MINILM) / "tokenizer.json", tmp_path)
    with pytest.raises(InputError, match="not a model of similarity"):
        load_equivalence(engines, str(tmp_path))
