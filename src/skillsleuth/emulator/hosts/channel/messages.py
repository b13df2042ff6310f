"""The calls that a host passes on from a skill, and our replies to them."""

import base64
from collections.abc import Mapping
from typing import Any

from skillsleuth.emulator.backend import Callbacks, HttpRequest
from skillsleuth.emulator.hosts.channel.process import ProcessLostError
from skillsleuth.model import limits

_FRAMING = ("connection", "content-encoding", "content-length", "transfer-encoding")


def cut(text: object) -> str:
    return str(text)[: limits.MAX_RECORDED_CHARACTERS]


def nonsense() -> ProcessLostError:
    return ProcessLostError("nonsense", "wrote nonsense to SkillSleuth's channel")


def skipped_in(done: Mapping[str, Any]) -> float:
    """The seconds that the skill would have slept, had the host not moved the clock instead."""
    waited = done.get("waited", 0)
    if not (isinstance(waited, int | float) and 0 <= waited < 2**32):
        raise nonsense()
    return waited


def request_in(message: Mapping[str, Any]) -> HttpRequest:
    try:
        headers = {name.lower(): str(value) for name, value in message["headers"].items()}
        body = base64.b64decode(message["body"])
        return HttpRequest(str(message["method"])[:20], cut(message["url"]), headers, body)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise nonsense() from error


def reply_to(request: HttpRequest, callbacks: Callbacks) -> dict[str, Any]:
    reply = callbacks.serve(request)
    if reply is None:
        return {"status": None}
    headers = {name: value for name, value in reply.headers.items() if name.lower() not in _FRAMING}
    if request.method == "HEAD":  # its length is that of the body which it leaves out
        headers |= {n.lower(): v for n, v in reply.headers.items() if n.lower() == "content-length"}
    body = base64.b64encode(reply.body).decode()
    return {"status": reply.status, "headers": headers, "body": body, "delay": reply.delay}
