"""Dialogflow ES and CX, by detectIntent."""

from collections.abc import Iterator
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.language.ssml import speech_parts
from skillsleuth.model.turn import Fault, FaultKind, Part, Source
from skillsleuth.transports.chat.messages import (
    BadAnswerError,
    BotReply,
    ChatSession,
    buttons,
    link,
    media,
    sent_by,
    text,
)
from skillsleuth.transports.chat.template import select
from skillsleuth.transports.chat.web import WebBot

_MAX_QUERY = 256
# After a handoff, a person would be reading our words.
_ENDINGS = {"endInteraction", "liveAgentHandoff"}


def es(bot: WebBot, session: str) -> ChatSession:
    def say(words: str, button: Part | None) -> BotReply:
        query = {"text": {"text": sent_by(words, button)[:_MAX_QUERY], "languageCode": bot.locale}}
        answer, result = _detect(bot, session, query)
        parts = _parts(result.get("fulfillmentMessages"))
        if not any(part.source is Source.SPEECH for part in parts):
            parts = (*text(Source.SPEECH, result.get("fulfillmentText")), *parts)
        ended = bool(dig(result, "diagnosticInfo.end_conversation"))
        ended |= any(dig(result, f"intent.{ending}") for ending in _ENDINGS)
        intent = as_text(dig(result, "intent.displayName"))
        return BotReply(parts, answer, ended, intent, _webhook_fault([answer.get("webhookStatus")]))

    return say


def cx(bot: WebBot, session: str) -> ChatSession:
    def say(words: str, button: Part | None) -> BotReply:
        query = {"text": {"text": sent_by(words, button)[:_MAX_QUERY]}, "languageCode": bot.locale}
        answer, result = _detect(bot, session, query)
        messages = [as_object(message) for message in as_list(result.get("responseMessages"))]
        ended = any(_ENDINGS & each.keys() for each in messages)
        intent = as_text(dig(result, "match.intent.displayName"))
        fault = _webhook_fault(as_list(result.get("webhookStatuses")))
        return BotReply(_parts(messages), answer, ended, intent, fault)

    return say


def _detect(bot: WebBot, session: str, query: object) -> tuple[dict[str, Any], dict[str, Any]]:
    answer = bot.post(bot.at(f"/sessions/{session}:detectIntent"), {"queryInput": query}, dict)
    if "queryResult" not in answer:
        raise BadAnswerError("no queryResult")
    return answer, as_object(answer["queryResult"])


def _webhook_fault(statuses: list[Any]) -> Fault | None:
    """Dialogflow answers 200 with its static text when the agent's own code fails."""
    for status in statuses:
        if dig(status, "code"):
            message = as_text(dig(status, "message")) or "the webhook failed"
            code = "a webhook error"
            return Fault(FaultKind.EXCEPTION, code, message, handled=True, may_pass=True)
    return None


def _parts(messages: Any) -> tuple[Part, ...]:
    """An agent repeats its reply for each platform that it serves."""
    return tuple(dict.fromkeys(part for each in as_list(messages) for part in _message(each)))


def _message(message: Any) -> Iterator[Part]:
    yield from text(Source.SPEECH, *select(message, "text.text"))
    simple = select(message, "simpleResponses.simpleResponses")
    for spoken in (*simple, dig(message, "outputAudioText")):
        yield from text(Source.SPEECH, dig(spoken, "textToSpeech"), dig(spoken, "text"))
        if ssml := as_text(dig(spoken, "ssml")):
            yield from speech_parts(ssml, Source.SPEECH, is_ssml=True)
    yield from text(Source.SPEECH, dig(message, "quickReplies.title"))
    for path in ("card.title", "card.subtitle", "basicCard.title", "basicCard.formattedText"):
        yield from text(Source.CARD, dig(message, path))
    for path in ("image.imageUri", "card.imageUri", "basicCard.image.imageUri"):
        yield from media(Source.IMAGE, dig(message, path))
    yield from media(Source.AUDIO, dig(message, "playAudio.audioUri"))
    for path in ("quickReplies.quickReplies", "suggestions.suggestions", "card.buttons"):
        yield from buttons(dig(message, path))
    for widget in select(message, "payload.richContent.*"):
        yield from _messenger_widget(as_object(widget))


def _messenger_widget(widget: dict[str, Any]) -> Iterator[Part]:
    yield from text(Source.CARD, widget.get("title"), widget.get("subtitle"))
    yield from media(Source.IMAGE, widget.get("rawUrl"))
    for option in select(widget, "options") + ([widget] if widget.get("type") == "button" else []):
        if url := dig(option, "anchor.href") or dig(option, "link"):
            yield from link(dig(option, "text"), url)
        else:
            yield from buttons([option])
    if widget.get("type") != "button":
        yield from text(Source.CARD, *select(widget, "text"), widget.get("actionLink"))
