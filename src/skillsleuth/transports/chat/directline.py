"""Microsoft's Direct Line 3.0, by polling."""

import json
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.language.ssml import speech_parts
from skillsleuth.model.turn import Part, Source
from skillsleuth.transports.chat.messages import (
    BadAnswerError,
    BotReply,
    buttons,
    link,
    media,
    sent_by,
    text,
)
from skillsleuth.transports.chat.template import select
from skillsleuth.transports.chat.web import WebBot
from skillsleuth.transports.service import poll_pauses

# Nothing marks the end of a turn, so a bot that does not say it is listening must be this quiet.
QUIET_SECONDS = 1.0
_PRESSABLE = ("imBack", "postBack", "messageBack")
_MEDIA = {"image": Source.IMAGE, "audio": Source.AUDIO}


class DirectLine:
    def __init__(self, bot: WebBot, session: str) -> None:
        self._bot = bot
        self._user = f"dl_{session}"
        self._url = ""
        self._watermark = ""
        self._seen: set[str] = set()

    def __call__(self, words: str, button: Part | None) -> BotReply:
        self._url = self._url or self._start()
        message = {"type": "message", "from": {"id": self._user}, "locale": self._bot.locale}
        sent = self._bot.post(self._url, message | _content(words, button), dict)
        self._seen.add(as_text(sent.get("id")))  # a token may overrule our `from`
        activities = self._await_turn()
        shown = [each for each in activities if each.get("type") == "message"]
        parts = tuple(part for activity in shown for part in _activity(activity))
        return BotReply(parts, activities, ended=any(map(_ends, activities)))

    def _start(self) -> str:
        base = self._bot.url.rstrip("/").removesuffix("/v3/directline")
        url = f"{base}/v3/directline/conversations"
        conversation = as_text(self._bot.call("POST", url, None, dict).get("conversationId"))
        if not conversation:
            raise BadAnswerError("no conversationId")
        return f"{url}/{quote(conversation, safe='')}/activities"

    def _await_turn(self) -> list[dict[str, Any]]:
        activities: list[dict[str, Any]] = []
        deadline = until = time.monotonic() + self._bot.service.timeout
        pauses = poll_pauses(self._url, growth=1.5, longest=QUIET_SECONDS)
        while True:
            is_last_look = time.monotonic() >= until
            if news := self._poll():
                activities += news
                last = news[-1]
                if any(map(_ends, news)) or last.get("inputHint") == "expectingInput":
                    return activities
                has_more = last.get("type") != "message" or last.get("inputHint") == "ignoringInput"
                until = deadline if has_more else min(time.monotonic() + QUIET_SECONDS, deadline)
            if is_last_look and time.monotonic() >= until:
                return activities
            time.sleep(next(pauses))

    def _poll(self) -> list[dict[str, Any]]:
        """The bot's activities since the last look."""
        query = f"?watermark={quote(self._watermark, safe='')}" if self._watermark else ""
        page = self._bot.call("GET", self._url + query, None, dict)
        self._watermark = as_text(page.get("watermark")) or self._watermark
        news = []
        for activity in map(as_object, as_list(page.get("activities"))):
            name = as_text(activity.get("id"))
            if dig(activity, "from.id") != self._user and not (name and name in self._seen):
                self._seen.add(name)
                news.append(activity)
        return news


def _ends(activity: dict[str, Any]) -> bool:
    """After a handoff, a person would be reading our words."""
    return activity.get("type") == "endOfConversation" or activity.get("name") == "handoff.initiate"


def _content(words: str, button: Part | None) -> dict[str, Any]:
    """A button may send an object in place of text."""
    sent = sent_by(words, button)
    try:
        return {"value": json.loads(sent)} if button and sent.startswith("{") else {"text": sent}
    except (ValueError, RecursionError):
        return {"text": sent}


def _activity(activity: dict[str, Any]) -> Iterator[Part]:
    shown, spoken = as_text(activity.get("text")), as_text(activity.get("speak"))
    if spoken and spoken != shown:
        yield from speech_parts(spoken, Source.SPEECH, is_ssml="</" in spoken or "/>" in spoken)
        yield from text(Source.SCREEN, shown)
    else:
        yield from text(Source.SPEECH, shown)
    for attachment in as_list(activity.get("attachments")):
        if source := _MEDIA.get(as_text(dig(attachment, "contentType")).partition("/")[0]):
            yield from media(source, dig(attachment, "contentUrl"))
        yield from _card(as_object(dig(attachment, "content")))
    for action in select(activity, "suggestedActions.actions"):
        yield from _action(as_object(action))


def _card(card: dict[str, Any]) -> Iterator[Part]:
    """A hero, thumbnail or audio card, or an Adaptive Card and each element within it."""
    yield from text(Source.CARD, *map(card.get, ("title", "subtitle", "text", "label")))
    for url in select(card, "images.*.url") + select(card, "url"):
        yield from media(Source.IMAGE, url)
    for url in select(card, "media.*.url"):
        yield from media(Source.AUDIO, url)
    for element in select(card, "body") + select(card, "items") + select(card, "columns"):
        yield from _card(as_object(element))
    for action in select(card, "buttons") + select(card, "actions"):
        yield from _action(as_object(action))


def _action(action: dict[str, Any]) -> Iterator[Part]:
    value = action.get("text") or action.get("value") or action.get("data")
    if action.get("type") in (*_PRESSABLE, "Action.Submit"):
        payload = json.dumps(value) if isinstance(value, dict) else value
        yield from buttons([{"title": action.get("title"), "payload": payload}])
    else:  # it opens a page, signs in, calls or pays
        yield from link(action.get("title"), action.get("url") or value)
