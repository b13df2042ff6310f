"""The file that `--template` names: how to talk to a JSON API, or what to add to a known one."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from skillsleuth.files.structured import read_json
from skillsleuth.files.validation import parse
from skillsleuth.model.errors import InputError
from skillsleuth.net.secrets import Secrets

_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Template(BaseModel):
    """`reply`, `buttons`, `end` and `session` are paths into the answer."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    headers: dict[str, str] = Field(default_factory=dict)
    body: dict[str, Any] = Field(default_factory=dict)
    reply: str = ""
    buttons: str = ""
    end: str = ""
    session: str = ""


def read_template(path: Path, secrets: Secrets) -> Template:
    def variable(named: re.Match[str]) -> str:
        if value := secrets.read(named[1]):
            return value
        raise InputError(f"{path}: it uses {named[1]}, which is not set")

    template = parse(Template, read_json(path), path)
    filled = fill(template.model_dump(), lambda text: _VARIABLE.sub(variable, text))
    return Template(**filled)


def fill(data: Any, change: Callable[[str], str]) -> Any:
    """The data with each string changed. Nothing is parsed again, so nothing needs escaping."""
    if isinstance(data, dict):
        return {key: fill(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [fill(item, change) for item in data]
    return change(data) if isinstance(data, str) else data


def select(data: Any, path: str) -> list[Any]:
    """What lies at a path such as `messages[*].text` or `$.choices.0.text`, lists flattened."""
    found = [data] if path else []
    for step in re.findall(r"[^.\[\]]+", path.removeprefix("$")):
        found = [child for value in found for child in _children(value, step)]
    return [item for value in found for item in (value if isinstance(value, list) else [value])]


def _children(value: Any, step: str) -> list[Any]:
    if isinstance(value, dict):
        return [value[step]] if step in value else []
    if not isinstance(value, list):
        return []
    if re.fullmatch(r"-?\d{1,9}", step):
        return value[int(step) :][:1]
    return value if step == "*" else []
