"""Requests for the rest of the world: canned, passed on to an allowed host, or blocked."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import SplitResult, unquote_plus, urlsplit

from skillsleuth.corpora import load
from skillsleuth.corpora.alexa import invented_text
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.state import User
from skillsleuth.model import limits
from skillsleuth.model.project import CannedReply
from skillsleuth.model.turn import INVENTED_HOST, INVENTED_REPLY, ServiceCall
from skillsleuth.model.variables import STAND_IN
from skillsleuth.net.addresses import is_named
from skillsleuth.net.client import HttpClient
from skillsleuth.net.recorded import RecordedReplies

_HOP_BY_HOP = ("host", "connection", "content-length", "transfer-encoding", "expect")
_NUMBER_AS_A_NAME = re.compile(r"(?<=[/=,])\d+(?:\.\d+)?(?=$|[/?&,@]|\.[a-z])")
_READS = ("GET", "HEAD")
_STAND_IN_HOST = re.compile(rf"(?<=://)[\w-]+\.(?={STAND_IN}\.invalid)")


@dataclass(frozen=True, slots=True)
class Outbound:
    canned: Sequence[CannedReply]
    client: HttpClient
    recorded: RecordedReplies = field(default_factory=RecordedReplies)

    def canned_reply(self, request: HttpRequest) -> HttpReply | None:
        """One for the stand-ins' own domain answers them all, whichever variable they name."""
        spellings = {request.url, _STAND_IN_HOST.sub("", request.url, count=1)}
        urls = [url for each in spellings for url in (each, each.partition("?")[0])]
        for canned in self.canned:
            # Only * is special: URLs are full of question marks.
            pattern = re.sub(r"[?\[]", r"[\g<0>]", canned.url)
            is_for_url = any(fnmatchcase(url, pattern) for url in urls)
            if is_for_url and canned.method in ("*", request.method):
                return HttpReply(canned.status, canned.headers, canned.body, canned.delay)
        return None

    def is_allowed(self, url: SplitResult) -> bool:
        if url.scheme not in ("http", "https"):
            return False
        port = url.port or (443 if url.scheme == "https" else 80)
        return is_named(url.hostname or "", port, self.client.allowed_hosts)

    def forward(
        self, request: HttpRequest, earlier: Sequence[ServiceCall], *, may_send: bool
    ) -> HttpReply | None:
        """We make the request, so the sandbox stays shut. The skill follows its own redirects.

        A read that follows a write in its turn, or that polls, must not get an earlier reply.
        """
        target, is_read = target_of(urlsplit(request.url)), request.method in _READS
        telling = (
            c for c in earlier if is_read and c.to_back_end and (c.writes or c.target == target)
        )
        after = [f"{call.method} {call.target} {call.sent}" for call in telling]
        headers = {name: v for name, v in request.headers.items() if name not in _HOP_BY_HOP}
        sent = request.method, request.url, headers, request.body
        reply = self.recorded.get(self.client, *sent, after=after, may_send=may_send)
        return HttpReply(reply.status, dict(reply.headers), reply.body) if reply else None


def rests_on_invention(
    request: HttpRequest, earlier: Sequence[ServiceCall], user: User, locale: str
) -> bool:
    """Whether it holds text of ours, or writes after a reply of ours, which may be its reason."""
    body = request.body[: limits.MB].decode(errors="replace")
    if _holds_our_text(" ".join([request.url, *request.headers.values(), body]), locale):
        return True
    return request.method not in _READS and was_misled(earlier, user)


def was_misled(earlier: Sequence[ServiceCall], user: User) -> bool:
    """Whether the skill has read an invented reply, in these calls or before them."""
    gaps = user.loading_gap, user.session.gap if user.session else ""
    return any(gap.startswith(INVENTED_REPLY) for gap in gaps) or any(
        call.invented and call.heeded for call in earlier
    )


def may_be_invented(address: str, locale: str) -> bool:
    """Whether it holds a text that invented replies have, or one of their numbers as a name."""
    usual = {str(value) for _, value in load.entry("surroundings/invented", "values")}
    numbers = _NUMBER_AS_A_NAME.findall(address)
    # The items of a list are numbered from 1.
    return _holds_our_text(address, locale) or any(n in usual or len(n) == 1 for n in numbers)


def _holds_our_text(sent: str, locale: str) -> bool:
    anywhere = load.pattern("surroundings/blame", "invented", "texts").pattern
    # Those of the skill's language: as they are, escaped in JSON, or made into a slug.
    texts = (text.rstrip(".。।") for text in _our_texts(locale))
    forms = (form for text in texts for form in (text, json.dumps(text)[1:-1]))
    own = ("[ _-]?".join(map(re.escape, form.split())) for form in forms)
    return bool(re.search("|".join([anywhere, *own]), unquote_plus(sent), re.IGNORECASE))


def _our_texts(locale: str) -> list[str]:
    return [invented_text(kind, locale) for kind in ("text", "prose")]


def texts_kept_by(user: User, locale: str) -> list[str]:
    """Of a reply that was invented as the code loaded, and so belongs to no turn."""
    if not user.loading_gap.startswith(INVENTED_REPLY):
        return []
    return [INVENTED_HOST, *_our_texts(locale)]


def host_of(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2]


def target_of(url: SplitResult) -> str:
    return f"{url.scheme}://{host_of(url)}{url.path[:500]}"


def content_of(url: SplitResult, body: bytes) -> str:
    most = limits.MAX_RECORDED_CHARACTERS
    return f"{unquote_plus(url.query)} {body[:most].decode(errors='replace')}".strip()[:most]
