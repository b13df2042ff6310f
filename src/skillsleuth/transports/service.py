"""Calling a JSON API that the user named, with patience for one that is busy."""

import json
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.shapes import as_object, as_text
from skillsleuth.emulator.web_service import is_on_this_machine
from skillsleuth.model import limits
from skillsleuth.model.errors import UnreachableError
from skillsleuth.net.client import HttpClient, NetworkError, TimedOutError
from skillsleuth.net.pacing import retry_after
from skillsleuth.transports.redaction import Secrets

BUSY = (429, 503)
_ATTEMPTS = 7
_LONGEST_WAIT = 60.0


@dataclass(frozen=True, slots=True)
class Answer:
    """`data` is the body as JSON, or else as text."""

    status: int
    data: Any

    def describe(self) -> str:
        body = as_object(self.data)
        error = as_object(body.get("error"))
        reasons = (error.get("message"), *map(body.get, ("message", "error_description", "error")))
        reason = next(filter(None, map(as_text, (*reasons, self.data))), "")
        return f"status {self.status}" + (f" ({' '.join(reason.split())[:200]})" if reason else "")


@dataclass(frozen=True, slots=True)
class JsonService:
    client: HttpClient
    secrets: Secrets
    timeout: float

    def call(
        self,
        method: str,
        url: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        *,
        busy: Collection[int] = BUSY,
    ) -> Answer:
        """A refusal has no secret in it. Raises TimedOutError, or UnreachableError."""
        request = {
            "headers": {"Content-Type": "application/json", **(headers or {})},
            "body": None if body is None else json.dumps(body).encode(),
            "max_bytes": limits.MAX_PARSED_RESPONSE_BYTES,
            "timeout": self.timeout,
        }
        for attempt, wait in enumerate(waits(url, growth=2, longest=_LONGEST_WAIT), start=1):
            answer, asked = self._send(method, url, request)
            if answer.status not in busy:
                return answer
            if attempt == _ATTEMPTS or asked > _LONGEST_WAIT:
                break
            time.sleep(max(wait, asked))
        raise UnreachableError(f"the service stayed busy: {answer.describe()}. Try a longer --pace")

    def _send(self, method: str, url: str, request: dict[str, Any]) -> tuple[Answer, float]:
        try:
            response = self.client.request(
                method, url, trusted=True, retries=0, follow_redirects=False, **request
            )
        except TimedOutError:
            raise
        except NetworkError as error:
            cause = self.secrets.scrub(str(error))
            raise UnreachableError(f"cannot reach the service: {cause}") from None
        text = response.body.decode("utf-8-sig", errors="replace")
        data = Response.parse(text).raw
        # A reply is recorded as a turn, which notes the secrets in it before they are struck out.
        data = data if response.status < 300 else self.secrets.scrub(data)
        return Answer(response.status, data), retry_after(response.headers)


def waits(url: str, *, growth: float, longest: float) -> Iterator[float]:
    """Ever longer pauses between tries. A server on this machine needs little courtesy."""
    wait = 0.01 if is_on_this_machine(url) else 1.0
    while True:
        yield min(wait, longest)
        wait = min(wait * growth, longest)
