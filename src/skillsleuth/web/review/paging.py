"""Which page of a list the request asks for."""

from dataclasses import dataclass
from urllib.parse import urlencode

from flask import request

from skillsleuth.web.review import drafts

_LAST_POSSIBLE = 10**7


@dataclass(frozen=True, slots=True)
class Pager:
    number: int
    last: int
    previous: str | None
    next: str | None


def pager(total: int, size: int) -> Pager:
    number, last = _page_number(), max(1, -(-total // size))

    def address(page: int) -> str:
        kept = {name: value for name, value in request.args.items() if name != drafts.SAVED}
        return "?" + urlencode({**kept, "page": page})

    previous = address(min(number - 1, last)) if number > 1 else None
    return Pager(number, last, previous, address(number + 1) if number < last else None)


def offset(size: int) -> int:
    return (_page_number() - 1) * size


def _page_number() -> int:
    return min(max(1, request.args.get("page", 1, type=int)), _LAST_POSSIBLE)
