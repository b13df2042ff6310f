"""Small pieces of the sentences that findings are written in."""

import re
from collections.abc import Sequence

from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.rules import chat_wording
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Fault

MAX_NAMED = 4


def series(names: Sequence[str]) -> str:
    """Names as a list in prose: "a, b and c", or "a, b, c, d and 5 more"."""
    shown = list(names)
    if len(shown) > MAX_NAMED + 1:
        shown[MAX_NAMED:] = [f"{len(shown) - MAX_NAMED} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"


def label(data_type: str) -> str:
    known = data_types().get(data_type)
    return known.label if known else data_type.replace("_", " ") or "personal data"


def clip(text: str, length: int = 160) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def about_a_bot(sentence: str) -> str:
    """Without Alexa's terms. What stands in quotes is not ours to change."""
    words = chat_wording("words")
    ours = re.compile(rf'"[^"]*"|\b(?:{"|".join(words)})\b')
    return ours.sub(lambda match: words.get(match[0], match[0]), sentence)


def trigger(step: Step, fault: Fault | None = None) -> str:
    """What the skill was asked, in its developer's terms: an intent, or the type of request.

    A turn may hold several requests. It is named for the one with this fault, or for its first.
    """
    turn = step.turn
    if fault and fault.request:
        return fault.request
    if turn.intent:
        return turn.intent
    if turn.payloads and isinstance(kind := turn.payloads[0].request.get("type"), str):
        return kind
    return "LaunchRequest" if step.purpose is Purpose.LAUNCH else "a reply"
