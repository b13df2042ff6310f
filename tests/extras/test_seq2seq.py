import json

import pytest
import transformers

from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.net.checkpoints import checkpoint_folder
from skillsleuth.phrasing.generators.seq2seq import Seq2SeqGenerator
from skillsleuth.workflows.paraphrasing import PhrasingOptions, open_paraphraser

FLAN = "google/flan-t5-small"
SEED = Seed("what is the weather in {city}", "WeatherIntent", {"city": "london"})


def test_a_real_model_gives_paraphrases_with_the_slot_and_the_same_each_time(engines):
    options = PhrasingOptions(generators=["seq2seq"], seq2seq_model=FLAN, per_seed=8)
    with open_paraphraser(options, engines) as paraphraser:
        kept = paraphraser.paraphrases(SEED)
        assert paraphraser.paraphrases(SEED) == kept
    assert kept
    for paraphrase in kept:
        assert SLOT_REFERENCE.findall(paraphrase.text) == ["city"]
        assert "london" not in paraphrase.text.lower()


def test_a_long_seed_fits_the_few_positions_of_pegasus(engines, tmp_path):
    """PEGASUS's architecture and its paraphraser's length, with random weights."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint_folder(FLAN, engines.models))
    tokenizer.save_pretrained(tmp_path)
    sizes = {
        f"{half}_{size}": value
        for half in ("encoder", "decoder")
        for size, value in (("layers", 1), ("attention_heads", 1), ("ffn_dim", 8))
    }
    config = transformers.PegasusConfig(
        vocab_size=len(tokenizer), d_model=8, max_position_embeddings=60, **sizes
    )
    transformers.set_seed(0)
    transformers.PegasusForConditionalGeneration(config).save_pretrained(tmp_path)
    generator = Seq2SeqGenerator(str(tmp_path), engines.models)
    forms = {paraphrase.form for paraphrase in generator.paraphrases(Seed("tell me more " * 60))}
    assert "sampled" in forms


def test_a_model_of_another_kind_is_refused(engines, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(InputError, match="cannot load the model"):
        Seq2SeqGenerator(str(tmp_path), engines.models)
