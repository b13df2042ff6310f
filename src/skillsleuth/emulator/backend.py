"""What the emulated Alexa needs from a skill, whether it is a child process or a web service."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from skillsleuth.model.turn import Fault


@dataclass(frozen=True, slots=True)
class HttpRequest:
    """A request made by the skill. Header names are in lower case.

    It is not `heeded` if the skill is known to go on in the same way whatever comes of it. It
    is not `read` if at most its failure can matter.
    """

    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    heeded: bool = True
    is_read: bool = True


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    delay: float = 0.0  # the seconds that it takes to come, on the skill's clock

    @classmethod
    def of_json(cls, data: Any, status: int = 200) -> "HttpReply":
        return cls(status, {"content-type": "application/json"}, json.dumps(data).encode())


class Callbacks(Protocol):
    """How a backend passes on what a running skill does, in the order in which it happens."""

    @property
    def gap(self) -> str:
        """The last thing that the skill could not be given."""

    def serve(self, request: HttpRequest) -> HttpReply | None:
        """None drops the connection."""

    def report(self, fault: Fault) -> None: ...


@dataclass(frozen=True, slots=True)
class BackendResponse:
    """`body` is the response as JSON text, and None if the skill gave none."""

    body: str | None = None
    log: str = ""
    seconds: float = 0.0
    drew_random: bool = False
    ran: frozenset[int] = frozenset()  # see `CodeTrace`
    why_silent: str = ""  # why there is no body, if the backend can tell


class Backend(Protocol):
    def forget(self, callbacks: Callbacks) -> None:
        """Drop whatever the skill keeps in memory, if that can be done."""

    def invoke(
        self, envelope: Mapping[str, Any], seed: int, now: datetime, callbacks: Callbacks
    ) -> BackendResponse: ...
