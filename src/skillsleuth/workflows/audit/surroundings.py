"""What the skill asked of the world and did not really get, in words."""

from collections.abc import Iterator
from os.path import commonprefix

from skillsleuth.language.text import first_few
from skillsleuth.model import limits
from skillsleuth.model.recording import Recording
from skillsleuth.model.turn import (
    REDACTED,
    TOO_MANY_CALLS,
    FaultKind,
    Service,
    ServiceCall,
    Turn,
    found_empty,
)
from skillsleuth.model.variables import STAND_IN

_LONGEST_URL = 120


def surroundings_notices(recording: Recording) -> Iterator[str]:
    turns = [step.turn for step in recording.steps if not step.turn.mishap]
    calls = [call for turn in turns for call in turn.calls]
    hosts = {f.code for turn in turns for f in turn.faults if f.kind is FaultKind.BLOCKED}
    refusals = {f.message for turn in turns for f in turn.faults if f.code == TOO_MANY_CALLS}
    cut_off = {host for host in hosts if any(f" {host}," in each for each in refusals)}
    blocked = [call for call in calls if call.status is None and not call.to_back_end]
    addresses = sorted(_address(host, blocked) for host in hosts - cut_off)
    if cut_off:
        yield (
            f"The limit of {limits.MAX_REAL_CALLS} real calls, or on the size of their replies, "
            f"was met, and no more went out to {first_few(sorted(cut_off))}. Give canned "
            "replies as [[http]] in skillsleuth.toml."
        )
    if invented := [call for call in calls if call.invented and call.to_back_end]:
        urls = sorted(_address(host, invented) for host in {call.host for call in invented})
        yield f"Invented the replies to {first_few(urls)}. {_how_to_answer(urls, 'real')}"
    if web := [each for each in addresses if not each.startswith(("tcp:", "tls:", "udp:", "dns:"))]:
        yield f"Blocked calls to {first_few(web)}. {_how_to_answer(web, 'canned')}"
    if others := [each for each in addresses if each not in web]:
        yield f"Blocked calls to {first_few(others)}. Only HTTP can be answered or let through."
    yield from _unanswered(turns, calls)
    if sent := {f"{call.method} to {call.host}" for call in calls if _is_undelivered(call)}:
        yield f"Accepted as AWS would, and delivered nowhere: {first_few(sorted(sent))}."


def _unanswered(turns: list[Turn], calls: list[ServiceCall]) -> Iterator[str]:
    gaps = {f.message for turn in turns for f in turn.faults if f.kind is FaultKind.UNSUPPORTED}
    empty = {found_empty(call.target): call.target for call in calls if not call.writes}
    if others := sorted(gaps - empty.keys()):
        yield f"The emulator could not answer {first_few(others, separator='; ')}."
    # What the skill fills itself is rightly empty at first.
    written = {call.target for call in calls if call.writes}
    if unfilled := sorted({empty[gap] for gap in gaps & empty.keys()} - written):
        yield (
            f"The skill found nothing in {first_few(unfilled)}. If something is there when it is "
            "deployed, give that as [[dynamodb]] or [[s3]] in skillsleuth.toml."
        )


def _how_to_answer(urls: list[str], kind: str) -> str:
    how = "set the variable that leads there" if all(STAND_IN in url for url in urls) else ""
    how = how or "open a host with --allow-host"
    return f"Give {kind} replies as [[http]] in skillsleuth.toml, or {how}."


def _address(host: str, calls: list[ServiceCall]) -> str:
    """A URL that a canned reply can be written for: it matches all the calls to this host."""
    urls = sorted({call.target for call in calls if call.host == host})
    if not urls:
        return host if ":" in host else f"*://{host}/*"  # it was called as the skill loaded
    start = commonprefix(urls).partition(REDACTED)[0][:_LONGEST_URL]  # noqa: RUF071
    if host not in start:
        return urls[0][:_LONGEST_URL]
    return start if urls == [start] else f"{start}*"


def _is_undelivered(call: ServiceCall) -> bool:
    is_accepted = call.service is Service.OUTBOUND and call.status is not None
    return is_accepted and not (call.heeded or call.to_back_end)
