"""The address policy: a stranger's URL must not reach this machine or its private network."""

import re
import socket
import threading
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from queue import Empty, SimpleQueue
from urllib.parse import urlsplit

from skillsleuth.net.errors import NetworkError, TimedOutError

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")


def is_on_this_machine(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host in ("localhost", "::1") or bool(re.fullmatch(r"127(\.\d+){3}", host))


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        address = _carried_ipv4(address) or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def is_named(host: str, port: int, allowed: Collection[str]) -> bool:
    """Whether `allowed` holds "host" or "host:port". An IPv6 address may be in brackets."""
    host = host.lower().rstrip(".")
    spellings = {host, f"[{host}]", host_and_port(host, port)}
    return any(entry.strip().lower() in spellings for entry in allowed)


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def resolve(host: str, timeout: float) -> list[Address]:
    """Every address of a host. The system's resolver has no time limit, so it gets a thread."""
    answers: SimpleQueue[list[Address]] = SimpleQueue()

    def look_up() -> None:
        try:
            records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, ValueError):
            records = []
        answers.put(list(dict.fromkeys(ip_address(record[4][0]) for record in records)))

    threading.Thread(target=look_up, daemon=True).start()
    try:
        addresses = answers.get(timeout=timeout)
    except Empty:
        raise TimedOutError(f"looking up {host} timed out") from None
    if not addresses:
        raise NetworkError(f"the host {host} was not found")
    return addresses


def _carried_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour
