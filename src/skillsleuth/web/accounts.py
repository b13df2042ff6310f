"""Which account of this machine is at the other end of a connection. Only Linux tells."""

import ipaddress
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# Whoever hung up before they could be named.
NOBODY = -1
_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_READINGS = 3  # a table that changes while it is read can pass over a row


def account_of(connection: socket.socket) -> int | None:
    """A user id. None for another machine, and on a system that does not say."""
    try:
        theirs, ours = _listed(connection.getpeername()), _listed(connection.getsockname())
        ends = list(zip(theirs, ours, strict=False))
        for _ in range(_READINGS):
            for row in _rows():
                if (row[1], row[2]) in ends:
                    # A closed socket has no inode, and is listed as root's.
                    return NOBODY if row[9] == "0" else int(row[7])
        connection.getpeername()  # fails if the socket is unlisted because it was reset
    except OSError:
        return NOBODY
    return None


def _rows() -> Iterator[list[str]]:
    for table in _TABLES:
        with suppress(OSError), table.open() as lines:
            yield from map(str.split, lines)


def _listed(address: Any) -> list[str]:
    """As each table writes it: an IPv6 socket can reach an IPv4 address too."""
    host, port = ipaddress.ip_address(address[0]), address[1]
    if isinstance(host, ipaddress.IPv6Address):
        host = host.ipv4_mapped or host
    forms = [host.packed]
    if host.version == 4:
        forms.append(bytes(10) + b"\xff\xff" + host.packed)
    return [
        "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", form)) + f":{port:04X}"
        for form in forms
    ]
