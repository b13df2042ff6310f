"""Real replies, kept for the length of one audit, so that no request goes out twice.

They are never written to disk, and a request is known only by its hash.
"""

import hashlib
import re
import threading
from collections.abc import Mapping, Sequence

from skillsleuth.model import limits
from skillsleuth.net.client import HttpClient, HttpResponse
from skillsleuth.net.errors import NetworkError

# The headers that say who asks, or for what. The others may differ from one try to the next.
_TELLING = re.compile(r"auth|accept|cookie|key|locale|range|target|token|user")
_PASSING = re.compile(r"idempoten|^authorization: (?:AWS4|OAuth)")
_BOUNDARY = re.compile(r'boundary="?([^";]+)')


class NotSentError(Exception):
    """There is no recorded reply, and the request may not go out."""

    def __init__(self, *, is_over_limit: bool) -> None:
        self.is_over_limit = is_over_limit


class RecordedReplies:
    def __init__(self) -> None:
        self._replies: dict[bytes, HttpResponse | None] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(
        self,
        client: HttpClient,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        *,
        after: Sequence[str] = (),
        may_send: bool,
    ) -> HttpResponse | None:
        """None if none came. That is kept too, since the request may have done its work.

        The same request `after` other calls counts as another.
        """
        key = _key(method, url, headers, body + ascii(list(after)).encode())
        with self._lock:
            if key in self._replies:
                return self._replies[key]
            is_over_limit = (
                len(self._replies) >= limits.MAX_REAL_CALLS
                or self._bytes >= limits.MAX_REAL_REPLY_BYTES
            )
            if is_over_limit or not may_send:
                raise NotSentError(is_over_limit=may_send)
            try:
                reply = client.request(
                    method,
                    url,
                    headers=headers,
                    body=body or None,
                    retries=0,
                    follow_redirects=False,
                )
                self._bytes += len(reply.body)
            except NetworkError:
                reply = None
            self._replies[key] = reply
            return reply


def _key(method: str, url: str, headers: Mapping[str, str], body: bytes) -> bytes:
    lines = (f"{name}: {value}" for name, value in headers.items() if _TELLING.search(name))
    told = sorted(line for line in lines if not _PASSING.search(line))
    if boundary := _BOUNDARY.search(headers.get("content-type", "")):
        body = body.replace(boundary[1].encode(errors="replace"), b"")
    return hashlib.sha256(ascii((method, url, told)).encode() + body).digest()
