"""Who spoke in a reply from the console, and whether it was the skill that was asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillsleuth.browser.reply import ConsoleReply, Speech
from skillsleuth.language.speakers import AUDIO_MARKER, StockReply, attribute_speech
from skillsleuth.language.text import tidy, words
from skillsleuth.model.skill import STORE_ID_PREFIX, Skill
from skillsleuth.model.turn import Part, Source, Speaker

_DEVELOPER = re.compile(r", by (.{1,80})$")
_NAMES_THE_SKILL = (StockReply.LAUNCH_NOTICE, StockReply.MATURE_GATE, StockReply.CHOOSING_SKILL)


@dataclass(frozen=True, slots=True)
class AttributedReply:
    """A reply, with Alexa's words told from a skill's. A launch notice is not among the `parts`.

    `stock` is the last kind of Alexa's stock replies in it, and `named` the skill that she said
    she was opening, by which `developer`.
    """

    parts: tuple[Part, ...]
    skill_spoke: bool
    skill_ids: frozenset[str]
    stock: StockReply | None
    named: str
    developer: str

    @property
    def alexa(self) -> str:
        return " ".join(part.text for part in self.parts if part.source is Source.PLATFORM)


def attribute_reply(
    reply: ConsoleReply, locale: str = "", *, in_session: bool = False
) -> AttributedReply:
    speeches = [p for speech in reply.speeches for p in _attributed(speech, locale, in_session)]
    parts: list[Part] = []
    stock, named, developer = None, "", ""
    for speech in speeches:
        if speech.speaker is Speaker.SKILL:
            parts += _skill_parts(speech.text, reply)
            continue
        said = attribute_speech(speech.text, locale)
        stock = said.stock or stock
        if said.stock in _NAMES_THE_SKILL and said.skill_name:
            named = said.skill_name
        if said.stock is StockReply.LAUNCH_NOTICE:
            developer = by[1] if (by := _DEVELOPER.search(speech.text)) else ""
        if said.stock is not StockReply.LAUNCH_NOTICE or said.remainder:
            parts.append(Part(Source.PLATFORM, speech.text))
    skill_spoke = any(speech.speaker is Speaker.SKILL for speech in speeches)
    # What comes with Alexa's words alone, such as a song or a search result, is hers.
    if skill_spoke or not parts:
        parts += (Part(Source.AUDIO, url=url) for url in reply.streams)
        parts += (Part(Source.CARD, text) for text in reply.cards)
        parts += (Part(Source.IMAGE, url=url) for url in reply.images)
    skill_ids = frozenset(speech.skill_id for speech in speeches if speech.skill_id)
    return AttributedReply(
        tuple(dict.fromkeys(parts)), skill_spoke, skill_ids, stock, named, developer
    )


def is_stock_alone(text: str, locale: str) -> bool:
    """Whether no words of any other kind, which might be an offer, come with a stock reply."""
    said = attribute_speech(text, locale)
    return bool(said.stock) and said.speaker is not Speaker.SKILL


def _attributed(speech: Speech, locale: str, in_session: bool) -> Iterator[Speech]:
    """Where the log does not say who spoke, the words must."""
    if speech.speaker is not Speaker.UNKNOWN:
        yield speech
        return
    said = attribute_speech(speech.text, locale)
    # In a session, "Did you mean Paris?" and "OK, here's Paris." are the skill's.
    if not said.stock or (in_session and said.stock in _NAMES_THE_SKILL):
        yield Speech(speech.text, Speaker.SKILL)
    elif said.speaker is not Speaker.SKILL:
        yield Speech(speech.text, Speaker.PLATFORM)
    else:
        yield Speech(tidy(speech.text).removesuffix(said.remainder).strip(), Speaker.PLATFORM)
        yield Speech(said.remainder, Speaker.SKILL)


def _skill_parts(caption: str, reply: ConsoleReply) -> Iterator[Part]:
    if text := " ".join(AUDIO_MARKER.sub(" ", caption).split()):
        yield Part(Source.SPEECH, text)
    # Without a marker, the page's audio is only the caption read aloud.
    if AUDIO_MARKER.search(caption):
        yield from (Part(Source.AUDIO, url=url) for url in reply.audio if url not in reply.streams)
        if not reply.audio:
            yield Part(Source.AUDIO, unread="the console did not show where the audio is")


class SkillIdentity:
    """A listing has a name, which thousands share. The first skill to answer it gives the id."""

    def __init__(self, skill: Skill) -> None:
        self._skill = skill
        self.skill_id = skill.id if skill.id.startswith(STORE_ID_PREFIX) else ""
        self.is_confirmed = False

    def other_skill_in(self, heard: AttributedReply) -> str:
        """What shows that some other skill answered; empty if nothing does."""
        if self.skill_id and heard.skill_ids == {self.skill_id}:
            return ""
        if heard.named and not self._is_named_by(heard):
            by = f" by {heard.developer.rstrip('.')}" if heard.developer else ""
            return f'Alexa chose "{heard.named}"{by}'
        others = heard.skill_ids - {self.skill_id}
        if others and (self.skill_id or len(others) > 1):
            return f"{' and '.join(sorted(others))} answered"
        return ""

    def accept(self, heard: AttributedReply) -> None:
        self.skill_id = self.skill_id or min(heard.skill_ids, default="")
        self.is_confirmed |= bool(heard.named) or self._skill.id in heard.skill_ids

    def is_called_in(self, utterance: str) -> bool:
        return _key(self._skill.invocation_name) in _key(utterance)

    def _is_named_by(self, heard: AttributedReply) -> bool:
        skill = self._skill
        if skill.developer and heard.developer and _key(skill.developer) != _key(heard.developer):
            return False
        # The name is read from a sentence, so "Dr. Sleep" comes out as "Dr".
        names = skill.name, re.split(r"[.?!:]", skill.name)[0], skill.invocation_name
        return _key(heard.named) in map(_key, names)


def _key(name: str) -> str:
    return "".join(words(name))
