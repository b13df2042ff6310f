"""What an answer tells, apart from its apology, its prompt and its echo of the user's words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from skillsleuth.corpora import load
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.text import sentences
from skillsleuth.model.turn import Source, Turn

QUESTION_MARKS = ("?", "？", "؟")
_PHRASE = 18  # characters; less than this beside an apology is part of it
_ALIKE = 0.75


def lines_of(turn: Turn) -> Iterator[str]:
    """Its sentences, without echoes of the user's words or the prompt that follows them."""
    text = (turn.text(Source.SPEECH, Source.AUDIO) or turn.text(Source.CARD, Source.SCREEN)).strip()
    said, echoes = sentences(text), _slot_values(turn)
    for sentence in said[:-1] if len(said) > 1 and text.endswith(QUESTION_MARKS) else said:
        line = sentence.lower()
        for value in echoes:
            line = line.replace(value.lower(), "#")
        yield line
    yield from (p.url.partition("?")[0] for p in turn.parts if p.source is Source.AUDIO and p.url)


def _slot_values(turn: Turn) -> list[str]:
    """As they were said, and as the model lists them."""
    values = list(turn.slots.values())
    for payload in turn.payloads if values else ():
        for slot in (payload.request.get("intent", {}).get("slots") or {}).values():
            for authority in (slot.get("resolutions") or {}).get("resolutionsPerAuthority") or ():
                values += (entry["value"]["name"] for entry in authority.get("values") or ())
    return sorted(filter(None, values), key=len, reverse=True)


def content_of(turn: Turn) -> tuple[str, ...]:
    """The lines that are no apology."""
    lines = list(lines_of(turn))
    shortest = _PHRASE if any(map(is_apology, lines)) else 0
    return tuple(line for line in lines if len(line) >= shortest and not is_apology(line))


@lru_cache(maxsize=4096)
def only_reports(call: str) -> bool:
    """Whether this method and address, in lower case, are those of a log or of analytics."""
    return bool(load.pattern("reach/wording", "reporting", flags=re.NOFLAG).search(call))


@lru_cache(maxsize=4096)
def is_apology(line: str) -> bool:
    return any(wording_in(name, line) for name in ("trouble", "asks_to_link"))


def are_alike(one: str, other: str) -> bool:
    """By pairs of letters, since some languages have no spaces."""
    first, second = _pairs(one), _pairs(other)
    return 2 * len(first & second) > _ALIKE * (len(first) + len(second))


@lru_cache(maxsize=4096)
def _pairs(line: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(line))
