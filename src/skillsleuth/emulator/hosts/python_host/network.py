"""The network guard.

Every connection leads to a server inside this process, which hands HTTP requests to SkillSleuth.
A socket is one end of a pair, since the sandbox may allow no other kind. TLS is skipped, so the
skill needs no certificate of ours.
"""

from __future__ import annotations

import base64
import socket
import ssl
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any

from .channel import Channel
from .delays import due_after, hold_back, watch_waits
from .importing import replace
from .plain_tls import MARK, PlainTls
from .waits import OUR_THREAD, waits

# Databases and mail servers speak first, so a client of theirs would wait for ever.
_NOT_HTTP = {21, 22, 25, 465, 587, 1433, 3306, 5432, 5672, 6379, 11211, 27017}
_RealSocket = socket.socket
_HERE = ("127.0.0.1", 49152)


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def __init__(
        self,
        connection: socket.socket,
        tls: threading.Event,
        due: list[float],
        caller: threading.Thread,
        stack: str,
        to: str,
    ) -> None:
        self._tls, self._caller, self._stack, self._to = tls, caller, stack, to
        self._due = due
        with connection, suppress(OSError, ValueError):  # a client that hangs up is no news
            super().__init__(connection, _HERE, None)  # type: ignore[arg-type]

    def handle(self) -> None:
        start = self.connection.recv(1, socket.MSG_PEEK)
        if start == MARK:
            self._tls.set()
            self.connection.recv(1)
            start = self.connection.recv(1, socket.MSG_PEEK)
        if start.isalpha():
            super().handle()
        elif start:
            refuse(f"tcp://{self._to}", self._caller)

    def relay(self) -> None:
        sent_at = waits.skipped
        scheme = "https" if self._tls.is_set() else "http"
        origin = f"{scheme}://{self.headers['Host']}" if self.path.startswith("/") else ""
        request = {"method": self.command, "url": origin + self.path, "headers": dict(self.headers)}
        body = base64.b64encode(self._read_body()).decode()
        stack, self._stack = self._stack, ""  # a later request may come from anywhere
        reply = _PairedSocket.channel.ask({"type": "http", "body": body, "stack": stack, **request})
        if reply["status"] is None or "x-skillsleuth-blocked" in reply["headers"]:
            waits.note_blocked(self._caller)
        if reply["status"] is None:
            self.close_connection = True
            return
        if reply.get("delay"):
            self._due.append(due_after(reply["delay"], sent_at))
        content = base64.b64decode(reply["body"])
        self.send_response_only(reply["status"])
        for name, value in {"content-length": len(content), **reply["headers"]}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = relay  # noqa: N815

    def _read_body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        for size in iter(lambda: int(self.rfile.readline().split(b";")[0], 16), 0):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *args: Any) -> None:
        """The log is the skill's."""


def refuse(target: str, caller: threading.Thread | None = None) -> OSError:
    waits.note_blocked(caller or threading.current_thread())
    _PairedSocket.channel.send({"type": "blocked", "target": target})
    return ConnectionRefusedError(f"SkillSleuth blocked the connection to {target}")


def _text(host: Any) -> Any:
    return host.decode() if isinstance(host, bytes) else host


def _named(address: Any) -> str:
    return f"{address[0]}:{address[1]}" if isinstance(address, tuple) else "unknown"


class _PairedSocket(_RealSocket):
    """It passes for any kind of socket, and answers what HTTP libraries ask of a TLS one."""

    channel: Channel
    server_hostname = ""
    _peer: Any = None
    _is_relayed = False

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: Any = None):
        self.tls = threading.Event()
        self._due: list[float] = []  # when the reply that has come may be read, if it is late
        self._far_end: socket.socket | None = None
        if fileno is None:
            near, self._far_end = socket.socketpair()
            family = socket.AF_INET if family == -1 else family
            type = socket.SOCK_STREAM if type == -1 else type
            fileno = near.detach()
        super().__init__(family, type, proto, fileno)

    def connect(self, address: Any) -> None:
        if self.type == socket.SOCK_DGRAM:
            self._peer = address
            return
        is_tcp = self.family == socket.AF_INET and self.type == socket.SOCK_STREAM
        if not (is_tcp and self._far_end) or address[1] in _NOT_HTTP:
            raise refuse(f"tcp://{_named(address)}")
        frames = traceback.walk_stack(sys._getframe())
        stack = "\n".join(f"{frame.f_code.co_filename}:{line}" for frame, line in frames)
        caller = threading.current_thread()
        serving = self._far_end, self.tls, self._due, caller, stack, _named(address)
        threading.Thread(target=_Relay, args=serving, name=OUR_THREAD, daemon=True).start()
        self._far_end, self._is_relayed = None, True

    def connect_ex(self, address: Any) -> int:
        try:
            self.connect(address)
        except OSError as error:
            return error.errno or 1
        return 0

    def recv(self, *args: Any) -> Any:
        return self._when_due(super().recv, args)

    def recv_into(self, *args: Any, **options: Any) -> Any:
        return self._when_due(partial(super().recv_into, **options), args)

    def _when_due(self, read: Any, args: Any) -> Any:
        if self._is_relayed:
            super().recv(1, socket.MSG_PEEK)  # only once it has come is it known to be late
        if self._due:
            hold_back(self._due[-1], self.gettimeout())
            self._due.clear()
        return read(*args)

    def sendto(self, data: Any, *args: Any) -> int:
        """A datagram is lost, as any may be."""
        self.channel.send({"type": "blocked", "target": f"udp://{_named(args[-1])}"})
        return len(data)

    def send(self, data: Any, flags: int = 0) -> int:
        return self.sendto(data, self._peer) if self._peer else super().send(data, flags)

    def sendmsg(self, buffers: Any, *args: Any) -> int:
        if self.type != socket.SOCK_STREAM:
            return self.sendto(b"".join(buffers), self._peer, *args[2:])
        return super().sendmsg(buffers)

    def bind(self, *args: Any) -> None:
        """A server of the skill's own starts, and nobody ever calls."""

    listen = bind

    def accept(self) -> Any:
        self.recv(1)

    def setsockopt(self, level: int, *args: Any) -> None:
        if level == socket.SOL_SOCKET:
            with suppress(OSError):
                super().setsockopt(level, *args)

    def getsockname(self) -> Any:
        return _HERE

    getpeername = getsockname

    def getpeercert(self, binary_form: bool = False) -> dict[str, Any]:
        return {"subjectAltName": (("DNS", self.server_hostname),)}

    def version(self) -> str:
        return "TLSv1.3"

    def selected_alpn_protocol(self) -> None:
        return None


def _as_out_of_reach(do_open: Any) -> Any:
    """urllib has one error for a service that is down, and none for one that hangs up as we do."""

    def opened(*args: Any, **options: Any) -> Any:
        try:
            return do_open(*args, **options)
        except ConnectionResetError as error:
            raise sys.modules["urllib.error"].URLError(error) from None

    return opened


def guard_network(channel: Channel) -> None:
    _PairedSocket.channel = channel
    watch_waits()
    replace("urllib.request", "AbstractHTTPHandler.do_open", _as_out_of_reach)
    # Older releases of requests prefer pyOpenSSL, whose TLS could not be skipped.
    replace("urllib3.contrib.pyopenssl", "inject_into_urllib3", lambda _: lambda: None)

    def wrap_socket(context: Any, sock: Any, *args: Any, **options: Any) -> Any:
        sock.server_hostname = options.get("server_hostname") or ""
        sock.tls.set()
        return sock

    def wrap_bio(context: Any, incoming: Any, outgoing: Any, *args: Any, **options: Any) -> Any:
        return PlainTls(incoming, outgoing, options.get("server_hostname"))

    def getaddrinfo(host: Any, port: Any, *args: Any, **options: Any) -> list[Any]:
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (_text(host), int(port or 0)))]

    def look_up(host: Any, *args: Any) -> None:
        raise refuse(f"dns://{host}")

    patches: list[tuple[object, str, object]] = [
        (socket, "socket", _PairedSocket),
        (socket, "getaddrinfo", getaddrinfo),
        (socket, "gethostbyname", lambda host: "127.0.0.1"),
        (socket, "gethostbyname_ex", look_up),
        (socket, "gethostbyaddr", look_up),
        (socket, "getnameinfo", look_up),
        (ssl.SSLSocket, "connect", lambda self, address: look_up(address[0])),
        (ssl.SSLContext, "wrap_socket", wrap_socket),
        (ssl.SSLContext, "wrap_bio", wrap_bio),
        # Reading a bundle of certificates costs more than a whole turn.
        (ssl.SSLContext, "load_verify_locations", lambda *args, **options: None),
        (ssl.SSLContext, "load_default_certs", lambda *args, **options: None),
    ]
    for owner, name, replacement in patches:
        setattr(owner, name, replacement)
