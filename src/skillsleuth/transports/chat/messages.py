"""What every kind of chatbot has in common: words go in, and text, media and buttons come out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, as_text
from skillsleuth.model.turn import Fault, Part, Source

_LABELS = ("title", "text", "label", "name")
_PAYLOADS = ("payload", "postback", "value")


@dataclass(frozen=True, slots=True)
class BotReply:
    """`raw` is the answer as it came, less any secret."""

    parts: tuple[Part, ...] = ()
    raw: Any = None
    ended: bool = False
    intent: str = ""
    fault: Fault | None = None
    log: str = ""


# One user's session. It takes the words, and the button that has them as its label, if any.
ChatSession = Callable[[str, Part | None], BotReply]
# Opens the session that has this id.
Channel = Callable[[str], ChatSession]


class BadAnswerError(Exception):
    """An error status, or a body that is not in the API's format."""

    def __init__(self, description: str, status: int = 200) -> None:
        super().__init__(description)
        self.status = status


def text(source: Source, *values: Any) -> Iterator[Part]:
    for value in values:
        if words := " ".join(as_text(value).split()):
            yield Part(source, words)


def media(source: Source, url: Any) -> Iterator[Part]:
    if isinstance(url, str) and url:
        yield Part(source, url=url)


def link(label: Any, url: Any) -> Iterator[Part]:
    """A button that leaves the chat is read, but never pressed."""
    return text(Source.CARD, f"{as_text(label)} {as_text(url)}")


def buttons(items: Any) -> Iterator[Part]:
    """Each is a label, or an object with a label and perhaps a payload or a link."""
    for item in as_list(items):
        fields = as_object(item)
        payload = _first(map(fields.get, _PAYLOADS))
        label = " ".join((_first([item, *map(fields.get, _LABELS)]) or payload).split())
        url = _first(map(fields.get, ("url", "link")))
        if url or payload.startswith(("http:", "https:", "tel:", "mailto:", "sms:")):
            yield from link(label, url or payload)
        elif label:
            yield Part(Source.BUTTON, label, markup=payload)


def plain_message(message: Any) -> Iterator[Part]:
    """A string, or an object in Rasa's shape."""
    fields = as_object(message)
    yield from text(Source.SPEECH, message, fields.get("text"))
    yield from media(Source.IMAGE, fields.get("image"))
    yield from media(Source.AUDIO, fields.get("audio"))
    yield from buttons(fields.get("buttons") or fields.get("quick_replies"))


def sent_by(words: str, button: Part | None) -> str:
    return button.markup or button.text if button else words


def _first(values: Iterable[Any]) -> str:
    return next(filter(None, map(as_text, values)), "")
