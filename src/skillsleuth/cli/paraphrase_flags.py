"""The flags that choose how paraphrases are made and filtered: one for each PhrasingOptions field.

Their defaults are those of `DEFAULTS`.
"""

from typing import Annotated, Any, Literal

import typer

from skillsleuth.workflows.paraphrasing import GENERATORS, KEY_VARIABLE, PhrasingOptions

DEFAULTS = PhrasingOptions()
_GENERATING, _MODELS = "Generating", "Language models"


def _option(panel: str, name: str, text: str, **more: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel=panel, **more)


Generators = Annotated[
    list[str] | None,
    _option(
        _GENERATING,
        "--generator",
        f"One of {', '.join(GENERATORS)}. Repeatable.",
        metavar="NAME",
        show_default="forms",
    ),
]
PerSeed = Annotated[
    int,
    _option(_GENERATING, "--per-seed", "The most paraphrases to keep of each.", metavar="N", min=1),
]
Threshold = Annotated[
    float | None,
    _option(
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
    _option(
        _GENERATING,
        "--cross-encoder",
        "Judge equivalence with this Hugging Face model or folder.",
        metavar="MODEL",
        show_default=False,
    ),
]
LlmUrl = Annotated[
    str,
    _option(
        _MODELS,
        "--llm-url",
        f"An OpenAI-compatible server, up to /v1. Its key is read from {KEY_VARIABLE}.",
        metavar="URL",
        show_default=False,
    ),
]
LlmModel = Annotated[
    str,
    _option(_MODELS, "--llm-model", "The model to ask there.", metavar="NAME", show_default=False),
]
LlmPrompt = Annotated[
    Literal["basic", "few-shot", "contextual", "full"],
    _option(_MODELS, "--llm-prompt", "How much the prompt tells of the skill."),
]
LlmMaxRequests = Annotated[
    int,
    _option(_MODELS, "--llm-max-requests", "Stop asking after so many.", metavar="N", min=0),
]
LlmMaxTokens = Annotated[
    int,
    _option(
        _MODELS, "--llm-max-tokens", "Or after so many tokens, in and out.", metavar="N", min=0
    ),
]
LlmMaxSeconds = Annotated[
    float,
    _option(
        _MODELS, "--llm-max-seconds", "Or after waiting so long in all.", metavar="SECONDS", min=0
    ),
]
Seq2seqModel = Annotated[
    str,
    _option(_MODELS, "--seq2seq-model", "A Hugging Face model or a folder.", metavar="MODEL"),
]
