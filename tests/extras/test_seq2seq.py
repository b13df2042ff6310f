import json

import pytest
import transformers
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace

from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators import seq2seq
from skillsleuth.phrasing.generators.seq2seq import Seq2SeqGenerator
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions, open_paraphraser

pytestmark = pytest.mark.extras

FLAN = "google/flan-t5-small"
SEED = Seed("what is the weather in {city}", "WeatherIntent", {"city": "london"})


def test_the_slot_is_found_again_in_what_a_real_model_writes(engines, monkeypatch):
    """The model is too small to paraphrase well, so the filter's verdict is left out."""
    monkeypatch.setattr(seq2seq, "BEAMS", 3)
    options = PhrasingOptions(generators=["seq2seq"], seq2seq_model=FLAN)
    with open_paraphraser(options, engines) as paraphraser:
        first = next(iter(paraphraser.generators[0].paraphrases(SEED)))
    assert SLOT_REFERENCE.findall(first.text) == ["city"]
    assert "london" not in first.text.lower()


def test_a_long_seed_fits_the_few_positions_of_pegasus(engines, tmp_path):
    """PEGASUS's architecture and its paraphraser's length, with random weights."""
    words = ["<pad>", "</s>", "<unk>", "tell", "me", "more"]
    splitter = Tokenizer(WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    splitter.pre_tokenizer = Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=splitter, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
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
    seed = Seed("tell me more " * 60)
    paraphrases = generator.paraphrases(seed)
    sampled = next(paraphrase for paraphrase in paraphrases if paraphrase.form == "sampled")
    assert sampled in generator.paraphrases(seed)


def test_a_model_of_another_kind_is_refused(engines, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(InputError, match="cannot load the model"):
        Seq2SeqGenerator(str(tmp_path), engines.models)
