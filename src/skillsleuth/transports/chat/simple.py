"""The APIs that answer one POST with plain messages: Rasa, OpenAI's format, and any other."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from skillsleuth.files.json_shapes import as_list, as_text, dig
from skillsleuth.model.turn import Part, Source
from skillsleuth.transports.chat.messages import (
    BadAnswerError,
    BotReply,
    ChatSession,
    buttons,
    plain_message,
    sent_by,
    text,
)
from skillsleuth.transports.chat.template import fill, select
from skillsleuth.transports.chat.web import WebBot

_PLACEHOLDER = re.compile(r"\{\{ ?(text|session|locale) ?\}\}")


def rasa(bot: WebBot, session: str) -> ChatSession:
    url = bot.url if "/webhooks/" in bot.url else bot.at("/webhooks/rest/webhook")
    if bot.token:  # Rasa's own token goes in the query, and its JWT in the header
        url += f"{'&' if urlsplit(url).query else '?'}token={quote(bot.token, safe='')}"

    def say(words: str, button: Part | None) -> BotReply:
        messages = bot.post(url, {"sender": session, "message": sent_by(words, button)}, list)
        shown = (each for message in messages for each in (message, dig(message, "custom")))
        return BotReply(tuple(part for each in shown for part in plain_message(each)), messages)

    return say


def openai(bot: WebBot, session: str) -> ChatSession:
    """The service keeps no state, so the whole dialogue is sent each time."""
    history = list(as_list(bot.template.body.get("messages")))
    model = {"model": bot.model} if bot.model else {}

    def say(words: str, button: Part | None) -> BotReply:
        asked = {"role": "user", "content": words}
        request = {**model, "messages": [*history, asked], "stream": False}
        answer = bot.post(bot.at("/chat/completions"), request, dict)
        if not (choices := as_list(answer.get("choices"))):
            raise BadAnswerError("no choices")
        content = dig(choices[0], "message.content") or dig(choices[0], "message.refusal")
        said = as_text(content) or " ".join(as_text(dig(p, "text")) for p in as_list(content))
        history.extend([asked, {"role": "assistant", "content": said}])
        return BotReply(tuple(text(Source.SPEECH, said)), answer)

    return say


def templated(bot: WebBot, session: str) -> ChatSession:
    template = bot.template
    # Where the server names the session, it has no name until the first answer.
    values = {"session": "" if template.session else session, "locale": bot.locale}

    def say(words: str, button: Part | None) -> BotReply:
        values["text"] = sent_by(words, button)
        url = _PLACEHOLDER.sub(lambda named: quote(values[named[1]], safe=""), bot.url)
        body = fill(template.body, lambda s: _PLACEHOLDER.sub(lambda named: values[named[1]], s))
        answer: Any = bot.call("POST" if body else "GET", url, body or None, object)
        messages, offered = select(answer, template.reply), select(answer, template.buttons)
        if not (messages or offered or _has_empty_list(answer, template.reply)):
            raise BadAnswerError(f'nothing at the template\'s reply path, "{template.reply}"')
        for name in select(answer, template.session):
            values["session"] = as_text(name) or values["session"]
        parts = (*(part for each in messages for part in plain_message(each)), *buttons(offered))
        return BotReply(parts, answer, ended=any(select(answer, template.end)))

    return say


def _has_empty_list(answer: Any, path: str) -> bool:
    """A bot may have nothing to say, which is not the same as a wrong path."""
    outer = re.split(r"\.?[\[*]", path.lstrip("$."))[0]
    return [] in (answer, dig(answer, outer))
