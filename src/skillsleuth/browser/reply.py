"""What the console showed for one utterance, read from its bubbles and its device log."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from skillsleuth.model import limits
from skillsleuth.model.turn import Speaker

_SKILL_ID = re.compile(r"amzn1\.(?:ask\.skill|echo-sdk-ams\.app)\.[0-9A-Za-z-]+")


@dataclass(frozen=True, slots=True)
class Speech:
    """The speaker is unknown, and `skill_id` empty, where the device log does not say."""

    text: str
    speaker: Speaker = Speaker.UNKNOWN
    skill_id: str = ""


@dataclass(frozen=True, slots=True)
class ConsoleReply:
    """`audio` is what the page's players were given, and `streams` what AudioPlayer was."""

    speeches: tuple[Speech, ...] = ()
    cards: tuple[str, ...] = ()
    audio: tuple[str, ...] = ()
    images: tuple[str, ...] = ()
    streams: tuple[str, ...] = ()
    listening: bool = False


def read_reply(seen: Mapping[str, Any]) -> ConsoleReply:
    """From what console.js collected. Bubbles stand in for a log that cannot be read."""
    logged = [_speech(row) for row in seen["speaks"]]
    speeches = tuple(filter(None, logged))
    if not speeches or len(speeches) < len(logged):
        speeches = tuple(Speech(_plain(bubble)) for bubble in seen["bubbles"])
    return ConsoleReply(
        speeches=speeches,
        cards=_distinct(map(_plain, seen["cards"])),
        audio=_distinct(seen["audio"]),
        images=_distinct(seen["images"]),
        streams=_distinct(_field(row, "url") for row in seen["plays"]),
        listening=seen["listening"],
    )


def _speech(row: str) -> Speech | None:
    caption, token = _field(row, "caption"), _field(row, "token")
    if not (caption and token):
        return None
    if "ThirdParty" not in token:
        return Speech(_plain(caption), Speaker.PLATFORM)
    skill_id = _SKILL_ID.search(token)
    return Speech(_plain(caption), Speaker.SKILL, skill_id[0] if skill_id else "")


def _field(row: str, name: str) -> str:
    """A string, wherever it stands. The editor may show only part of the row, which is not JSON.

    A skill cannot forge one in its caption, where every quotation mark is escaped.
    """
    key = re.search(rf'[{{,]\s*"{name}"\s*:\s*(?=")', row)
    try:
        return str(json.JSONDecoder().raw_decode(row, key.end())[0]) if key else ""
    except ValueError:
        return ""


def _plain(text: str) -> str:
    return " ".join(text[: limits.MAX_TEXT_CHARACTERS].split())


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
