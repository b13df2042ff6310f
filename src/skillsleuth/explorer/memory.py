"""What a skill remembers of a dialogue, in outline: enough to tell its modes apart."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from skillsleuth.model.turn import Service, Turn

RETURNING = "an earlier session"

_NAME = re.compile(r"[^\W\d][\w.:-]{0,31}")
_COUNT = re.compile(r"-?\d{1,3}")
_NOT_KEPT = (Service.PROGRESSIVE_RESPONSE, Service.OUTBOUND)
_HANDED_BACK = ("Connections.Response", "SessionResumedRequest")
# An attribute that has taken more values than this holds data, such as Ohio, and no mode.
_MOST_MODES, _MOST_KEYS = 12, 40
_DEEPEST, _ITEMS_READ = 10, 3


@dataclass(frozen=True, slots=True)
class Given:
    intent: str
    slot: str
    text: str


@dataclass(frozen=True, slots=True)
class Memory:
    """`session` outlines the attributes, and `stored` all that was put where it outlasts them.

    `counts` are the small numbers among the attributes. `kept` are the slot values that may have
    been remembered, latest first, and `size` grows when more is.
    """

    session: frozenset[str] = frozenset()
    stored: frozenset[str] = frozenset()
    counts: frozenset[str] = frozenset()
    kept: tuple[Given, ...] = ()
    size: int = 0
    written: frozenset[str] = frozenset()
    last_written: str = ""


class Outliner:
    """If the skill `has_hidden` memory, any turn or session may have left something behind."""

    def __init__(self, *, has_hidden: bool) -> None:
        self.has_hidden = has_hidden
        self._names: dict[str, set[str]] = {}

    def after(self, before: Memory, earlier: Turn, turn: Turn) -> Memory:
        writes = [call for call in turn.calls if call.writes and call.service not in _NOT_KEPT]
        kept = before.kept
        if turn.intent and (writes or self.has_hidden or turn.attributes != earlier.attributes):
            given = (Given(turn.intent, slot, text) for slot, text in turn.slots.items() if text)
            kept = before.kept if turn.threw else tuple(dict.fromkeys((*given, *kept)))
        said = {value.text.lower() for value in kept}
        stored = {*before.stored, *_changes_of_account(turn)}
        for call in writes:
            stored.add(f"{call.service} {call.method}")
            stored.update(sign for sign, _ in self._outline(_body(call.sent), call.service, said))
        if turn.session_ended and (stored or self.has_hidden):
            stored.add(RETURNING)
        signs = [] if turn.session_ended else list(self._outline(turn.attributes, "", said))
        return Memory(
            session=frozenset(sign for sign, _ in signs),
            stored=before.stored if stored == before.stored else frozenset(stored),
            counts=frozenset(count for _, count in signs if count),
            kept=kept,
            size=_items(turn.attributes) + sum(_items(_body(call.sent)) for call in writes),
            written=before.written.union(c.sent for c in writes) if writes else before.written,
            last_written=writes[-1].sent if writes else before.last_written,
        )

    def _outline(self, value: Any, path: str, said: set[str]) -> Iterator[tuple[str, str]]:
        """Each sign, and with it the exact value if that is a count."""
        if path.count(".") > _DEEPEST:
            return
        if isinstance(value, dict):
            for key, item in islice(value.items(), _MOST_KEYS):
                name = self._name(str(key), f"{path}.", said, _MOST_KEYS)
                yield from self._outline(item, f"{path}.{name}", said)
        elif isinstance(value, list):
            yield f"{path} has {min(len(value), 2)}", ""
            for item in value[:_ITEMS_READ]:
                yield from self._outline(item, f"{path}.[]", said)
        elif _COUNT.fullmatch(text := str(value)):
            yield f"{path}={text != '0'}", f"{path}={text}"
        elif isinstance(value, str) and value:
            most = 0 if "[]" in path else _MOST_MODES // min(path.count(".") or 1, 3)
            yield f"{path}={self._name(value, path, said, most)}", ""
        else:
            yield f"{path}={bool(value)}", ""

    def _name(self, text: str, path: str, said: set[str], most: int) -> str:
        """The text if it may be a name in the code, and not the user's words or an id."""
        if text.lower() in said or not _NAME.fullmatch(text) or sum(map(str.isdigit, text)) > 2:
            return "*"
        names = self._names.setdefault(path, set())
        if len(names) < most:
            names.add(text)
        return text if text in names else "*"


def _body(sent: str) -> Any:
    try:
        return json.loads(sent[sent.index("{") :])
    except (ValueError, RecursionError):
        return bool(sent)


def _items(value: Any, depth: int = 0) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not inner or depth > _DEEPEST:
        return 0
    return len(inner) + sum(_items(item, depth + 1) for item in islice(inner, _MOST_KEYS))


def _changes_of_account(turn: Turn) -> Iterator[str]:
    """Alexa remembers a stream, a purchase or a consent on the skill's behalf."""
    yield from (name for name in turn.directives if name == "AudioPlayer.Play")
    for request in (payload.request for payload in turn.payloads):
        if request.get("type") in _HANDED_BACK:
            yield f"{request.get('name')} {request.get('payload')}"
