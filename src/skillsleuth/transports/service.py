"""Calling a JSON API that the user named, and trying again while it is busy."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from skillsleuth.emulator.responses import Response
from skillsleuth.files.json_shapes import as_object, as_text
from skillsleuth.model import limits
from skillsleuth.model.errors import UnreachableError
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.client import HttpClient, HttpResponse
from skillsleuth.net.errors import ConnectionLostError, NetworkError, TimedOutError
from skillsleuth.net.retries import TOO_MANY_REQUESTS, BusyError, RetryPolicy, stayed_busy
from skillsleuth.net.secrets import Secrets


class UnansweredError(UnreachableError):
    """The server may have acted on the request, but no answer came back."""


@dataclass(frozen=True, slots=True)
class ServiceResponse:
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
    retries: RetryPolicy = field(default_factory=RetryPolicy)

    def call(
        self,
        method: str,
        url: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        *,
        busy: Collection[int] = (TOO_MANY_REQUESTS,),
        is_repeatable: bool = False,
    ) -> ServiceResponse:
        """A refusal has no secret in it. Raises TimedOutError, or UnreachableError."""
        request = partial(
            self.client.request,
            method,
            url,
            headers={"Content-Type": "application/json", **(headers or {})},
            body=None if body is None else json.dumps(body).encode(),
            max_bytes=limits.MAX_PARSED_RESPONSE_BYTES,
            timeout=self.timeout,
            trusted=True,
            retries=0,
            follow_redirects=False,
        )
        try:
            response = self.retries.send(
                request, is_near=is_on_this_machine(url), busy=busy, is_repeatable=is_repeatable
            )
        except TimedOutError:
            raise
        except BusyError as error:
            raise UnreachableError(stayed_busy(self._read(error.response).describe())) from None
        except NetworkError as error:
            cause = self.secrets.scrub(str(error))
            if isinstance(error, ConnectionLostError) and error.was_sent:
                raise UnansweredError(cause) from None
            raise UnreachableError(f"cannot reach the service: {cause}") from None
        return self._read(response)

    def _read(self, response: HttpResponse) -> ServiceResponse:
        text = response.body.decode("utf-8-sig", errors="replace")
        data = Response.parse(text).raw
        # A reply is recorded as a turn, which notes the secrets in it before they are struck out.
        return ServiceResponse(
            response.status, data if response.status < 300 else self.secrets.scrub(data)
        )


def poll_pauses(url: str, *, growth: float, longest: float) -> Iterator[float]:
    """Ever longer pauses between polls. A server on this machine needs little courtesy."""
    wait = 0.01 if is_on_this_machine(url) else 1.0
    while True:
        yield min(wait, longest)
        wait = min(wait * growth, longest)
