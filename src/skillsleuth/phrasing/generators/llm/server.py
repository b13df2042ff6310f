"""One question to an OpenAI-compatible server, and its answer."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from skillsleuth.model import limits
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import NetworkError

RETRIES = 4
_CHARACTERS_A_TOKEN = 4


class ServerError(SkillSleuthError):
    """The server gave no completion. The message is a clause, with no secret in it."""


@dataclass(frozen=True, slots=True)
class Completion:
    content: str
    cut_short: bool
    tokens: int


@dataclass(frozen=True, slots=True)
class ChatServer:
    """`scrub` strikes the key out of whatever the server says."""

    client: HttpClient
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    scrub: Callable[[str], str]

    @property
    def endpoint(self) -> str:
        path, mark, query = self.url.partition("?")
        ending = "/chat/completions"
        return path.rstrip("/").removesuffix(ending) + ending + mark + query

    def complete(self, prompt: str, seed: int, *, most_tokens: int, seconds: float) -> Completion:
        request = {
            **({"model": self.model} if self.model else {}),
            "messages": [{"role": "user", "content": prompt}],
            "temperature": 1,  # the best of the three that the paper tried
            "seed": seed,
        }
        status, answer = self._post({**request, "max_tokens": most_tokens}, seconds)
        if status == 400 and "max_completion_tokens" in str(answer):  # OpenAI's newer name for it
            status, answer = self._post({**request, "max_completion_tokens": most_tokens}, seconds)
        if status != 200:
            raise ServerError(f"it answered with status {status}{self._reason(answer)}")
        match answer:
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                content = self.scrub(_text(message.get("content")))
                cut_short = choice.get("finish_reason") == "length"
                return Completion(content, cut_short, _tokens(answer, prompt + content))
        raise ServerError("its answer is not a chat completion")

    def _post(self, request: Mapping[str, Any], seconds: float) -> tuple[int, Any]:
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        try:
            response = self.client.request(
                "POST",
                self.endpoint,
                headers=headers,
                body=json.dumps(request).encode(),
                max_bytes=limits.MAX_LLM_ANSWER_BYTES,
                timeout=min(seconds, limits.LLM_REQUEST_SECONDS),
                trusted=True,
                retries=RETRIES,
                follow_redirects=False,
            )
        except NetworkError as error:
            raise ServerError(self.scrub(str(error))) from None
        try:
            return response.status, json.loads(response.body)
        except (ValueError, RecursionError):
            return response.status, None

    def _reason(self, answer: Any) -> str:
        match answer:
            case {"error": {"message": str(reason)} | str(reason)} | {"message": str(reason)}:
                return f" ({' '.join(self.scrub(reason).split())[:200]})"
        return ""


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _tokens(answer: Any, text: str) -> int:
    """An estimate where the server does not count, or the budget would never run out."""
    match answer:
        case {"usage": {"total_tokens": int(tokens)}} if tokens > 0:
            return tokens
    return len(text) // _CHARACTERS_A_TOKEN + 1
