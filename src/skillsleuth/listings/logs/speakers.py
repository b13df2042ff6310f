"""Who spoke in a logged conversation: the listing's skill, Alexa, or some other skill.

A log shows only words. Alexa opens the wrong skill, the last one may still be listening, and once
a skill has ended she answers in its place. None of that may be held against the listing.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from skillsleuth.corpora import load, packs
from skillsleuth.language.prompts import invites_reply
from skillsleuth.language.speakers import AUDIO_MARKER, StockReply, attribute_speech, is_rejection
from skillsleuth.language.text import spoken_form, tidy, words
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Part, Source, Speaker, Turn

_NAMING = (StockReply.LAUNCH_NOTICE, StockReply.MATURE_GATE, StockReply.CHOOSING_SKILL)
_UNCONFIRMED = "Nothing in the log shows that it was this skill that answered."
_SHORTEST_TOPIC = 5  # letters
_WORDING = f"languages/{packs.DEFAULT_LANGUAGE}/logs"
_pattern = partial(load.pattern, _WORDING)
_words = partial(load.words, _WORDING)


@dataclass(slots=True)
class Exchange:
    said: str
    is_launch: bool = False
    bubbles: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class SpeakerAttributor:
    """`before` is what the log's previous listing said, and `unanswered` its last words if it was
    never told to stop. `is_shared` knows the words with which listings of different names open."""

    skill: Skill
    before: Collection[str]
    unanswered: str
    is_shared: Callable[[str], bool]

    def turns(self, dialogue: Sequence[Exchange]) -> tuple[list[Turn], str]:
        """The turns from a launch to where the skill is gone, and any doubt about who spoke."""
        turns: list[Turn] = []
        spoken: list[str] = []
        is_confirmed = False
        for exchange in dialogue:
            alexa, speech, stock, named = _split_speakers(
                exchange.bubbles, bool(spoken), self.skill.locale
            )
            if named and not self._is_called(named):
                return [], f'Alexa took its name for another skill\'s, "{named}".'
            is_confirmed |= bool(named)
            if speech and not spoken:
                if not is_confirmed and _echoes(speech, dialogue[0].said):
                    return [], "Another skill answered: it took the launch for a request."
                is_confirmed |= self._is_named_in(speech)
                if not is_confirmed and (doubt := self._why_not_its_own(exchange.bubbles, speech)):
                    return [], f"Another skill seems to have answered: {doubt}."
            elif speech and _has_ended(spoken) and not self._goes_on(speech):
                break
            turns.append(_turn(exchange, alexa, speech))
            spoken += [speech] if speech else []
            alexa_took_over = turns[-1].speaker is Speaker.PLATFORM and stock not in _NAMING
            if alexa_took_over or is_leaving(exchange.said):
                break
        spoke = any(turn.speaker is Speaker.UNKNOWN for turn in turns)
        if not is_confirmed:
            return turns, _UNCONFIRMED if spoke else ""
        return list(self._credited(turns)), ""

    def _goes_on(self, speech: str) -> bool:
        """Alexa's answers to stray words neither name the skill nor, as a rule, ask anything."""
        return self._is_named_in(speech) or invites_reply(speech)

    def _credited(self, turns: Sequence[Turn]) -> Iterator[Turn]:
        """A skill that asks nothing may have closed, so what follows is in doubt."""
        is_listening = True
        for turn in turns:
            if not turn.speech:
                yield turn
                continue
            is_own = is_listening or self._is_named_in(turn.speech)
            yield replace(turn, speaker=Speaker.SKILL) if is_own else turn
            is_listening = is_own and invites_reply(turn.speech)

    def _why_not_its_own(self, bubbles: Sequence[str], speech: str) -> str:
        """Why first words that do not name the skill cannot be its own; empty if they can."""
        spoken = [bubble for bubble in bubbles if not AUDIO_MARKER.fullmatch(bubble)]
        if any(bubble in self.before for bubble in spoken) or self._carries_on(speech):
            return "the one before it in the log was still listening"
        if is_rejection(speech) or _pattern("midway").search(speech):
            return "its first words belong to the middle of a conversation"
        greeting = _pattern("greeting").search(speech)
        called = "".join(filter(None, greeting.groups())).strip() if greeting else ""
        if called and not _keywords(called) & _keywords(self.skill.name):
            return f'it calls itself "{called}"'
        if any(map(self.is_shared, spoken)):
            return "the same words open listings with other names"
        return ""

    def _carries_on(self, speech: str) -> bool:
        """Whether it keeps to the subject that the last skill left open, and to none of its own."""
        heard = _keywords(speech)
        if heard & _keywords(self.skill.name) or not invites_reply(self.unanswered):
            return False
        shared = heard & _keywords(self.unanswered) - _words("small_talk")
        return any(len(word) >= _SHORTEST_TOPIC for word in shared)

    def _is_called(self, name: str) -> bool:
        """Alexa reads out a long name in part, and a name is cut at its first full stop."""
        heard = "".join(words(name))
        short = re.split(r"[.?!:(]| [-–|] ", self.skill.name)[0]
        own = (self.skill.name, short, self.skill.invocation_name)
        return heard in ("".join(words(known)) for known in own)

    def _is_named_in(self, speech: str) -> bool:
        """By most of its name's keywords, however they are spaced."""
        own, spoken = _keywords(self.skill.name), "".join(words(speech))
        return 2 * sum(word in spoken for word in own) > len(own)


def stated_turns(dialogue: Sequence[Exchange], locale: str) -> tuple[list[Turn], str]:
    """Of a log that says who spoke. Only Alexa's stock sentences are not the skill's."""
    turns = []
    for position, exchange in enumerate(dialogue):
        alexa, speech, _, _ = _split_speakers(exchange.bubbles, position > 0, locale)
        turn = _turn(exchange, alexa, speech)
        turns.append(replace(turn, speaker=Speaker.SKILL) if speech else turn)
    return turns, ""


def is_leaving(said: str) -> bool:
    return bool(_pattern("leaving").fullmatch(said))


def _turn(exchange: Exchange, alexa: str, speech: str) -> Turn:
    is_audio = any(AUDIO_MARKER.search(bubble) for bubble in exchange.bubbles)
    # After the skill's last words, sound alone is the noise that Alexa makes.
    has_sound = is_audio and not alexa and (bool(speech) or not _is_bare_sound(exchange))
    parts = [Part(Source.PLATFORM, alexa)] if alexa else []
    parts += [Part(Source.SPEECH, speech)] if speech else []
    parts += [Part(Source.AUDIO, unread="the log has no audio")] if has_sound else []
    speaker = Speaker.UNKNOWN if speech or has_sound else Speaker.PLATFORM
    return Turn(exchange.said, tuple(parts), speaker)


def _has_ended(spoken: Sequence[str]) -> bool:
    """Whether the skill has said goodbye, or gave its one answer with no welcome and no prompt."""
    last = spoken[-1]
    if invites_reply(last):
        return False
    return bool(_pattern("farewell").search(last)) or not (
        len(spoken) > 1 or _pattern("hello").search(last)
    )


def _split_speakers(
    bubbles: Sequence[str], is_open: bool, locale: str
) -> tuple[str, str, StockReply | None, str]:
    """Alexa's words, the skill's, her last kind of stock reply, and the skill that she named."""
    alexa: list[str] = []
    speech: list[str] = []
    stock, named = None, ""
    for bubble in map(tidy, bubbles):
        said = attribute_speech(bubble, locale)
        # Her question may have a bubble of its own.
        is_gate = stock is StockReply.MATURE_GATE and _ends_gate(alexa, bubble, locale)
        if not is_open and (handover := _pattern("handover").fullmatch(bubble)):
            stock, named = StockReply.LAUNCH_NOTICE, handover[1]
        elif is_gate or _pattern("alexa").match(bubble):
            alexa.append(bubble)
        # In a session, "Did you mean Paris?" is the skill's.
        elif not said.stock or (is_open and said.stock in _NAMING):
            speech.append(bubble)
        else:
            stock = said.stock
            named = said.skill_name if stock in _NAMING else named
            own = said.remainder if said.speaker is Speaker.SKILL and stock in _NAMING else ""
            alexa.append(bubble.removesuffix(own).strip())
            speech.append(own)
    return " ".join(alexa), " ".join(AUDIO_MARKER.sub(" ", " ".join(speech)).split()), stock, named


def _ends_gate(alexa: Sequence[str], bubble: str, locale: str) -> bool:
    whole = attribute_speech(" ".join([*alexa[-1:], bubble]), locale)
    return whole.stock is StockReply.MATURE_GATE and whole.speaker is Speaker.PLATFORM


def _echoes(speech: str, launch: str) -> bool:
    """As in "I found no recipe for open tide tables", but not in "Say: open tide tables"."""
    before, echo, _ = spoken_form(speech).partition(spoken_form(launch))
    return bool(echo) and not _pattern("teaching").search(before)


def _is_bare_sound(exchange: Exchange) -> bool:
    return not exchange.is_launch and all("only" in bubble.lower() for bubble in exchange.bubbles)


def _keywords(name: str) -> set[str]:
    """Its words without their plurals, and without those that any skill's name might have."""
    every = {word.removesuffix("'s").removesuffix("s") for word in words(name)} - {""}
    return every - _words("filler") or every
