"""Telling a skill's speech from Alexa's own, where a transport shows only the words."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from skillsleuth.corpora import packs
from skillsleuth.corpora.alexa import TOPIC
from skillsleuth.language.identify import identify
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.scripts import OPTIONAL_MARKS
from skillsleuth.language.text import sentences, tidy
from skillsleuth.model.turn import Speaker

# What the console prints in place of sound.
AUDIO_MARKER = re.compile(r"<(?:short audio|audio only response)>\.?", re.IGNORECASE)
# A refusal opens a response. Further in, the same words are usually part of a story.
REJECTION_SENTENCES = 3
_STOP = "[.?!。।؟]"
_ENDINGS = {"stock": rf"(?: ?{_STOP}+|(?<=[?؟])|$)", "whole": rf" ?{_STOP}*$"}
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")


class StockReply(StrEnum):
    SKILL_FAILED = "skill_failed"  # the skill was found, but did not answer properly
    NOT_UNDERSTOOD = "not_understood"  # the skill was not reached, or has exited
    LAUNCH_NOTICE = "launch_notice"
    CHOOSING_SKILL = "choosing_skill"
    MATURE_GATE = "mature_gate"  # evidence of the listing's rating
    ACCOUNT_LINKING = "account_linking"
    FLASH_BRIEFING = "flash_briefing"
    WEB_ANSWER = "web_answer"  # the skill is gone, and Alexa is answering
    PAID_OFFER = "paid_offer"  # "yes" would start a subscription
    PURCHASE = "purchase"  # she names the price of the skill's product
    PERMISSION = "permission"


@dataclass(frozen=True, slots=True)
class Attribution:
    """`remainder` is the skill's own words, and `stock` the last kind of Alexa's that was heard.

    `skill_name` is the skill that Alexa named, which is not always the one that was asked for.
    """

    speaker: Speaker
    stock: StockReply | None = None
    remainder: str = ""
    skill_name: str = ""


def attribute_speech(text: str, locale: str = "") -> Attribution:
    """The speaker is the skill if any words are left once Alexa's are taken out.

    It is unknown for silence, and for "Did you mean ...?", which skills say too.
    Her sentences are sought in English, in the locale's language and in the one that the text has.
    """
    rest = tidy(text)
    languages = _languages(rest, locale)
    stock, name = None, ""
    while found := _leading_notice(rest, languages):
        stock, match = found
        name = match.groupdict().get("name") or name
        rest = _without(match[0], rest).lstrip()
        if stock is StockReply.CHOOSING_SKILL and match.re.groupindex:
            return Attribution(Speaker.UNKNOWN, stock, match[0], name)
    if stock is None:
        return Attribution(Speaker.SKILL if _has_words(rest) else Speaker.UNKNOWN, remainder=rest)
    if _has_words(rest):
        return Attribution(Speaker.SKILL, stock, rest, name)
    return Attribution(Speaker.PLATFORM, stock, skill_name=name)


def blames_response(alexa: str, locale: str) -> bool:
    """Whether her word of a failed skill is about its response, and not about reaching it."""
    signs = (packs.table(each, TOPIC)["signs"]["response"] for each in _languages(alexa, locale))
    return bool(re.search("|".join(signs), alexa, re.IGNORECASE))


def is_rejection(text: str) -> bool:
    """Whether the text says that the last reply was not understood. A wrong answer is not that."""
    return any(map(rejection_in, sentences(text)[:REJECTION_SENTENCES]))


def rejection_in(sentence: str) -> re.Match[str] | None:
    """Not so in help, which may well say what happens if the skill does not understand."""
    match = cue_in("may_reject", sentence) or cue_in("rejects", sentence)
    is_supposed = match and cue_in("condition", match.string[: match.start()], identify(sentence))
    return None if is_supposed else match


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in AUDIO_MARKER.sub("", text))


def _languages(text: str, locale: str) -> list[str]:
    """Her notice may be in one language, and the skill's words that follow in another."""
    start = text[:250]
    told = map(identify, [*sentences(start)[:1], start])
    likely = dict.fromkeys([packs.DEFAULT_LANGUAGE, packs.language_of(locale), *told])
    return [language for language in likely if language in packs.languages(TOPIC)]


def _leading_notice(text: str, languages: list[str]) -> tuple[StockReply, re.Match[str]] | None:
    bare = _OPTIONAL.sub("", text)
    for language in languages:
        for kind, pattern in _notices(language):
            if match := pattern.match(bare):
                return kind, match
    return None


def _without(notice: str, text: str) -> str:
    """The text may have vowel marks that the notice lacks."""
    kept = [place for place, character in enumerate(text) if not _OPTIONAL.match(character)]
    return text[kept[len(notice)] :] if len(notice) < len(kept) else ""


@cache
def _notices(language: str) -> tuple[tuple[StockReply, re.Pattern[str]], ...]:
    return tuple(
        (StockReply(kind), re.compile(f"(?:{pattern}){ending}", re.IGNORECASE))
        for table, ending in _ENDINGS.items()
        for kind, patterns in packs.table(language, TOPIC)[table].items()
        for pattern in patterns
    )
