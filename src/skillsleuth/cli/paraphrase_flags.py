"""The flags that fill `PhrasingOptions`: how paraphrases are made and filtered."""

from typing import Annotated, Literal

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import option
from skillsleuth.workflows.paraphrase.generate import GENERATORS, KEY_VARIABLE

_GENERATING, _MODELS = "Generating", "Language models"


Generators = Annotated[
    list[str] | None,
    option(
        _GENERATING,
        "--generator",
        f"One of {', '.join(GENERATORS)}. Repeatable.",
        metavar="NAME",
        show_default="forms",
    ),
]
PerSeed = Annotated[
    int,
    option(_GENERATING, "--per-seed", "The most paraphrases to keep of each.", metavar="N", min=1),
]
Threshold = Annotated[
    float | None,
    option(
        _GENERATING,
        "--threshold",
        "The least equivalence score to keep; 0 keeps everything.",
        metavar="SCORE",
        min=0,
        max=1,
        show_default="0.5",
    ),
]
CrossEncoder = Annotated[
    str,
    option(
        _GENERATING,
        "--cross-encoder",
        "Judge equivalence with this Hugging Face model or folder.",
        metavar="MODEL",
        show_default=False,
    ),
]
LlmUrl = Annotated[
    str,
    option(
        _MODELS,
        "--llm-url",
        f"An OpenAI-compatible server, up to /v1. Its key is read from {KEY_VARIABLE}.",
        metavar="URL",
        show_default=False,
    ),
]
LlmModel = Annotated[
    str,
    option(_MODELS, "--llm-model", "The model to ask there.", metavar="NAME", show_default=False),
]
LlmPrompt = Annotated[
    Literal["basic", "few-shot", "contextual", "full"],
    option(_MODELS, "--llm-prompt", "How much the prompt tells of the skill."),
]
LlmMaxRequests = Annotated[
    int,
    option(_MODELS, "--llm-max-requests", "Stop asking after so many.", metavar="N", min=0),
]
LlmMaxTokens = Annotated[
    int,
    option(_MODELS, "--llm-max-tokens", "Or after so many tokens, in and out.", metavar="N", min=0),
]
LlmMaxSeconds = Annotated[
    float,
    option(
        _MODELS, "--llm-max-seconds", "Or after waiting so long in all.", metavar="SECONDS", min=0
    ),
]
Seq2seqModel = Annotated[
    str,
    option(_MODELS, "--seq2seq-model", "A Hugging Face model or a folder.", metavar="MODEL"),
]

PHRASING = {
    "generators": Generators,
    "per_seed": PerSeed,
    "threshold": Threshold,
    "cross_encoder": CrossEncoder,
    "seed": Annotated[int, shared.seed_option(_GENERATING)],
    "llm_url": LlmUrl,
    "llm_model": LlmModel,
    "llm_prompt": LlmPrompt,
    "llm_max_requests": LlmMaxRequests,
    "llm_max_tokens": LlmMaxTokens,
    "llm_max_seconds": LlmMaxSeconds,
    "seq2seq_model": Seq2seqModel,
    "offline": shared.OfflineOption,
}
