"""The choices that an audit takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

ChatApi = Literal[
    "rasa", "dialogflow-es", "dialogflow-cx", "directline", "openai", "json", "python"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditOptions:
    """Each is the flag of the same name. Those left unset come from skillsleuth.toml."""

    locale: str = ""
    handler: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    via: Literal["local", "endpoint", "console", "smapi", "chat"] = "local"
    url: str = ""
    pace: float | None = None
    test_deployment: bool = False
    allow_unsandboxed: bool = False
    platform: Literal["alexa", "google"] = "alexa"

    driver: Literal["playwright", "selenium"] = "playwright"
    grid_url: str = ""
    browser: Path | None = None
    profile: Path | None = None
    selectors: Path | None = None

    skill_id: str = ""
    stage: Literal["development", "live"] = "development"

    api: ChatApi | None = None
    model: str = ""
    template: Path | None = None

    static: bool = False
    strategy: Literal["default", "paper"] = "default"
    tagger: Literal["spacy", "stanza"] = "spacy"
    black_box: bool = False
    thorough: bool = False
    seed: int = 0
    depth: int | None = None
    max_turns: int | None = None
    max_seconds: float | None = None
    timeout: float = 8.0

    no_fetch: bool = False
    offline: bool = False
    allow_hosts: Sequence[str] = ()
    policy: Path | None = None
    assets: Path | None = None
    speech: Literal["whisper", "sphinx"] = "whisper"
    ocr: Literal["rapidocr", "tesseract"] = "rapidocr"

    disable: Sequence[str] = ()
    baseline: Path | None = None
    detectors: Literal["default", "paper"] = "default"
    toxicity: Literal["default", "detoxify"] = "default"
