"""The one HTTP client. Every URL that a skill supplies goes through it."""

import base64
import math
import re
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Self

from skillsleuth.model import limits
from skillsleuth.net import pacing
from skillsleuth.net.addresses import Address, host_and_port, is_named, is_public, resolve
from skillsleuth.net.errors import ConnectionLostError, NetworkError, RefusedError, TimedOutError
from skillsleuth.net.pacing import Deadline, RateLimit, Trace, retry_after

if TYPE_CHECKING:
    import httpx

USER_AGENT = f"SkillSleuth/{version('skillsleuth')} (voice app auditor) Agent/SkillSleuth"
HOST_INTERVAL = 0.25
FIRST_BACK_OFF = 0.25
SAFE_RETRIES = 2

_HOST = re.compile(rb"[\w.:-]+")
_PORTS = {"http": 80, "https": 443}
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_BUSY = frozenset({429, 502, 503, 504})
# Any other header may hold a credential, so it is not sent on to another origin.
_PUBLIC_HEADERS = frozenset({"accept", "accept-language", "content-type"})


@dataclass(frozen=True, slots=True)
class HttpResponse:
    """`headers` ignores case, `body` is decompressed, and `url` is where the redirects ended."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    url: str
    truncated: bool = False


@dataclass(frozen=True, slots=True)
class _Request:
    method: str
    url: "httpx.URL"
    headers: Mapping[str, str]
    body: bytes | None
    max_bytes: int
    truncate: bool
    trusted: bool

    def redirected(self, status: int, location: str) -> "_Request":
        url = _parse(location, base=self.url)
        request = replace(self, url=url, trusted=self.trusted and url.host == self.url.host)
        if (url.scheme, url.netloc) != (self.url.scheme, self.url.netloc):
            public = {k: v for k, v in self.headers.items() if k.lower() in _PUBLIC_HEADERS}
            request = replace(request, headers=public)
        # As in browsers: only 303 turns a PUT or a DELETE into a GET.
        if (status in (301, 302) and self.method == "POST") or (
            status == 303 and self.method != "HEAD"
        ):
            request = replace(request, method="GET", body=None)
        return request


class HttpClient:
    """`allowed_hosts` names, as "host" or "host:port", the private addresses that are allowed."""

    def __init__(self, *, allowed_hosts: Collection[str] = (), offline: bool = False) -> None:
        self.allowed_hosts = tuple(allowed_hosts)
        self.offline = offline
        self._rate_limit = RateLimit(HOST_INTERVAL)
        self._transports: dict[str, httpx.HTTPTransport] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._transports:
            self._transports.popitem()[1].close()

    def get(self, url: str, **options: Any) -> HttpResponse:
        return self.request("GET", url, **options)

    def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        max_bytes: int = limits.MAX_DOWNLOAD_BYTES,
        timeout: float = limits.REQUEST_SECONDS,
        trusted: bool = False,
        retries: int | None = None,
        follow_redirects: bool = True,
        truncate: bool = False,
    ) -> HttpResponse:
        """Any status is a response; only the lack of one raises NetworkError.

        `timeout` covers everything, redirects and retries included. `trusted` is for a URL that
        the user typed: its host may be private. Only GET and HEAD are retried unless `retries` is
        given. With `truncate`, a body that passes `max_bytes` or the deadline is cut, not refused.
        """
        if self.offline:
            raise RefusedError("--offline forbids connections")
        method = method.upper()
        if retries is None:
            retries = SAFE_RETRIES if method in ("GET", "HEAD") else 0
        waits = [FIRST_BACK_OFF * 2**attempt for attempt in range(retries)]
        request = _Request(method, _parse(url), headers or {}, body, max_bytes, truncate, trusted)
        deadline = Deadline(timeout)
        for _ in range(limits.MAX_REDIRECTS + 1):
            addresses = self._checked_addresses(request, deadline)
            send = partial(self._send, request, addresses, deadline)
            response = retry(send, _may_pass, waits, time_left=lambda _: deadline.left)
            location = response.headers.get("location")
            if not (follow_redirects and location and response.status in _REDIRECTS):
                return response
            request = request.redirected(response.status, location)
        raise NetworkError(f"{request.url.host} redirected more than {limits.MAX_REDIRECTS} times")

    def _transport(self, scheme: str) -> "httpx.HTTPTransport":
        import ssl

        import httpx

        if scheme not in self._transports:
            # Trusted certificates take 25 ms to load, so plain HTTP has a context that trusts none.
            verify = scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            # Connections are made to addresses, so a kept one might serve a host that its
            # certificate was never checked for.
            pool = httpx.Limits(max_keepalive_connections=0)
            self._transports[scheme] = httpx.HTTPTransport(verify=verify, limits=pool)
        return self._transports[scheme]

    def _checked_addresses(self, request: _Request, deadline: Deadline) -> list[Address]:
        url = request.url
        port = url.port or _PORTS[url.scheme]
        addresses = resolve(url.raw_host.decode(), deadline.left)
        allowed = request.trusted or is_named(url.host, port, self.allowed_hosts)
        if not (allowed or all(map(is_public, addresses))):
            raise RefusedError(
                f"{url.host} is a private address; "
                f"to allow it, pass --allow-host {host_and_port(url.host, port)}"
            )
        return addresses

    def _send(
        self, request: _Request, addresses: list[Address], deadline: Deadline
    ) -> HttpResponse:
        import httpx

        host = request.url.host
        if not all(address.is_loopback for address in addresses):
            deadline.pause(self._rate_limit.reserve(host, time.monotonic()))
        try:
            with (
                deadline.enforced() as trace,
                closing(self._open(request, addresses, deadline, trace)) as response,
            ):
                body, truncated = _read_body(response, request, deadline)
        except httpx.TimeoutException as error:
            raise _timed_out(host, deadline) from error
        except (httpx.LocalProtocolError, UnicodeError) as error:
            raise NetworkError(f"the request to {host} has an invalid header") from error
        except httpx.TransportError as error:
            raise _failure(host, error, deadline) from error
        except zlib.error as error:
            raise NetworkError(f"{host} sent a damaged compressed body") from error
        status, url = response.status_code, str(request.url)
        return HttpResponse(status, response.headers, body, url, truncated)

    def _open(
        self, request: _Request, addresses: list[Address], deadline: Deadline, trace: Trace
    ) -> "httpx.Response":
        """Connect to an address that was checked: a second look-up could give another."""
        import httpx

        url, (address, *others) = request.url, addresses
        if not (left := deadline.left):
            raise _timed_out(url.host, deadline)
        headers = httpx.Headers({"User-Agent": USER_AGENT, "Accept": "*/*"})
        if url.userinfo:
            login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        headers.update(request.headers)
        headers.update({"Host": url.netloc.decode(), "Accept-Encoding": "gzip"})
        extensions = {
            "sni_hostname": url.raw_host.decode(),
            "timeout": httpx.Timeout(left, connect=left / len(addresses)).as_dict(),
            "trace": trace,
        }
        pinned = url.copy_with(host=str(address))
        outgoing = httpx.Request(
            request.method, pinned, headers=headers, content=request.body, extensions=extensions
        )
        try:
            return self._transport(url.scheme).handle_request(outgoing)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            if not others or _is_tls(error):
                raise
        return self._open(request, others, deadline, trace)


def retry(
    send: Callable[[], HttpResponse],
    should_retry: Callable[[HttpResponse | BaseException], bool],
    waits: Sequence[float],
    time_left: Callable[[float], float],
) -> HttpResponse:
    """Send again after each of `waits`, or later if the server asks. The last outcome stands.

    `time_left` is given the seconds waited so far. A longer wait than it allows is not begun.
    """
    from tenacity import Retrying

    def wait(state: Any) -> float:
        asked = 0.0 if state.outcome.failed else retry_after(state.outcome.result().headers)
        return max(asked, [*waits, math.inf][state.attempt_number - 1])

    def is_retried(state: Any) -> bool:
        return should_retry(state.outcome.exception() or state.outcome.result())

    return Retrying(
        retry=is_retried,
        wait=wait,
        stop=lambda state: state.upcoming_sleep > time_left(state.idle_for),
        sleep=pacing.back_off,
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )(send)


def _may_pass(outcome: HttpResponse | BaseException) -> bool:
    if isinstance(outcome, HttpResponse):
        return outcome.status in _BUSY
    return isinstance(outcome, ConnectionLostError)


def _parse(url: str, base: "httpx.URL | None" = None) -> "httpx.URL":
    import httpx

    try:
        parsed = base.join(url.strip()) if base else httpx.URL(url.strip())
        usable = (
            parsed.scheme in _PORTS
            and _HOST.fullmatch(parsed.raw_host)
            and 0 <= (parsed.port or 0) < 2**16
        )
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise RefusedError("not a valid http or https URL")
    return parsed


def _read_body(
    response: "httpx.Response", request: _Request, deadline: Deadline
) -> tuple[bytes, bool]:
    """The body, and whether it was cut."""
    import httpx

    host, body = request.url.host, bytearray()
    try:
        for chunk in _decompressed(response):
            body += chunk
            if len(body) > request.max_bytes:
                if not request.truncate:
                    raise NetworkError(f"{host} sent more than {request.max_bytes:,} bytes")
                return bytes(body[: request.max_bytes]), True
    except httpx.TransportError:
        if deadline.left:
            raise
    # A body of no declared length seems to end normally when the deadline shuts its connection.
    late = not deadline.left
    if late and not (request.truncate and body):
        raise _timed_out(host, deadline)
    return bytes(body), late


def _decompressed(response: "httpx.Response") -> Iterator[bytes]:
    """Small pieces: httpx would inflate each chunk whole, to a thousand times its size."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress"):
        raise NetworkError(f"the response has the encoding {encoding}, which was not asked for")
    if encoding not in ("gzip", "x-gzip", "deflate"):
        yield from response.iter_raw()
        return
    inflater = None
    for chunk in response.iter_raw():
        if inflater is None:
            # Some servers' "deflate" lacks the zlib header, whose first byte ends in 8.
            is_bare = encoding == "deflate" and chunk[0] != 0x1F and chunk[0] & 0x0F != 8
            inflater = zlib.decompressobj(-zlib.MAX_WBITS if is_bare else zlib.MAX_WBITS | 32)
        while piece := inflater.decompress(chunk, 2**16):
            yield piece
            chunk = inflater.unconsumed_tail
        if inflater.eof:
            return


def _timed_out(host: str, deadline: Deadline) -> TimedOutError:
    return TimedOutError(f"{host} did not answer within {deadline.seconds:g} s")


def _is_tls(error: Exception) -> bool:
    return "[SSL" in str(error)


def _failure(host: str, error: Exception, deadline: Deadline) -> NetworkError:
    import httpx

    if not deadline.left:
        return _timed_out(host, deadline)
    cause = str(error).rpartition("] ")[2].partition(" (_ssl")[0].rstrip(".").lower()[:200]
    if _is_tls(error):
        return NetworkError(f"no secure connection to {host} ({cause})")
    return ConnectionLostError(
        f"the connection to {host} failed ({cause or 'no reason given'})",
        was_sent=not isinstance(error, httpx.ConnectError),
    )
