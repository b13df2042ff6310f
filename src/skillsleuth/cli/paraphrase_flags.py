"""The flags that fill `PhrasingOptions`: how paraphrases are made and filtered."""

from typing import Annotated, Literal

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import option, panel_flags
from skillsleuth.workflows.paraphrase.generate import GENERATORS, KEY_VARIABLE

_GENERATING = "Generating"
_generating, _llm = panel_flags(_GENERATING), panel_flags("Language models")

CrossEncoder = Annotated[
    str,
    option(
        _GENERATING,
        "--cross-encoder",
        "Judge equivalence with this Hugging Face model or folder.",
        "MODEL",
    ),
]
PHRASING = {
    "generators": _generating(
        list[str] | None,
        "--generator",
        f"One of {', '.join(GENERATORS)}. Repeatable.",
        "NAME",
        show_default="forms",
    ),
    "per_seed": _generating(int, "--per-seed", "The most paraphrases to keep of each.", "N", min=1),
    "threshold": _generating(
        float | None,
        "--threshold",
        "The least equivalence score to keep; 0 keeps everything.",
        "SCORE",
        min=0,
        max=1,
        show_default="0.5",
    ),
    "cross_encoder": CrossEncoder,
    "seed": Annotated[int, shared.seed_option(_GENERATING)],
    "llm_url": _llm(
        str,
        "--llm-url",
        f"An OpenAI-compatible server, up to /v1. Its key is read from {KEY_VARIABLE}.",
        "URL",
    ),
    "llm_model": _llm(str, "--llm-model", "The model to ask there.", "NAME"),
    "llm_prompt": _llm(
        Literal["basic", "few-shot", "contextual", "full"],
        "--llm-prompt",
        "How much the prompt tells of the skill.",
    ),
    "llm_max_requests": _llm(int, "--llm-max-requests", "Stop asking after so many.", "N", min=0),
    "llm_max_tokens": _llm(
        int, "--llm-max-tokens", "Or after so many tokens, in and out.", "N", min=0
    ),
    "llm_max_seconds": _llm(
        float, "--llm-max-seconds", "Or after waiting so long in all.", "SECONDS", min=0
    ),
    "seq2seq_model": _llm(str, "--seq2seq-model", "A Hugging Face model or a folder.", "MODEL"),
    "offline": shared.OfflineOption,
}
