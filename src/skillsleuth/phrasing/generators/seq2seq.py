"""Paraphrases from a Hugging Face sequence-to-sequence model, such as PEGASUS."""

from collections.abc import Iterator

from skillsleuth.model.errors import missing_extra
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.net.checkpoints import checkpoint_folder, loading
from skillsleuth.net.models import ModelCache
from skillsleuth.phrasing.generators.marking import with_slots

BEAMS = 10
SAMPLES = 20
SAMPLING_ROUNDS = 2
# PEGASUS's paraphraser has no positions beyond this.
MAX_TOKENS = 60
# The T5 family is told its task. Other models have only the one.
_T5_PREFIX = "paraphrase: "


class Seq2SeqGenerator:
    """A model knows no slots, so they are filled for it and found again in what it writes."""

    name = "seq2seq"

    def __init__(self, model: str, models: ModelCache, seed: int = 0) -> None:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise missing_extra("PyTorch with Transformers", "seq2seq") from error

        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        folder = checkpoint_folder(model, models)
        with loading(model):
            self._model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self._prefix = _T5_PREFIX if "t5" in self._model.config.model_type else ""
        self._torch = torch
        self._seed = seed
        self._dropped = 0

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        """The likeliest, by beam search, and then random samples, which vary more."""
        seen: set[str] = set()
        for attempt in range(1 + SAMPLING_ROUNDS):
            for sentence in self._sentences(seed.spoken(), attempt):
                if sentence in seen:
                    continue
                seen.add(sentence)
                if text := with_slots(sentence, seed):
                    yield Paraphrase(text, self.name, "sampled" if attempt else "beam")
                else:
                    self._dropped += 1

    @property
    def notices(self) -> list[str]:
        dropped = f"seq2seq: sentences dropped for being empty or losing a slot: {self._dropped:,}."
        return [dropped] if self._dropped else []

    def _sentences(self, spoken: str, attempt: int) -> list[str]:
        text = self._prefix + spoken.encode(errors="replace").decode()
        inputs = self._tokenizer(text, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        search = (
            {"do_sample": True, "num_beams": 1, "top_p": 0.95, "num_return_sequences": SAMPLES}
            if attempt
            else {"do_sample": False, "num_beams": BEAMS, "num_return_sequences": BEAMS}
        )
        longest = min(MAX_TOKENS - 1, 2 * inputs["input_ids"].shape[1] + 8)
        given = {name: inputs[name] for name in ("input_ids", "attention_mask")}
        with self._torch.random.fork_rng(devices=[]), self._torch.inference_mode():
            self._torch.manual_seed(hash((self._seed, attempt)))
            outputs = self._model.generate(**given, **search, max_new_tokens=longest)
        return list(self._tokenizer.batch_decode(outputs, skip_special_tokens=True))
