"""Telling a skill's speech from Alexa's own, where a transport shows only the words."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from skillsleuth.corpora import load
from skillsleuth.language.identify import identify
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.text import sentences, tidy
from skillsleuth.model.turn import Speaker

_FILE = "questions/stock_replies"
# What the console prints in place of sound.
AUDIO_MARKER = re.compile(r"<(?:short audio|audio only response)>\.?", re.IGNORECASE)
# A refusal opens a response. Further in, the same words are usually part of a story.
REJECTION_SENTENCES = 3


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


@dataclass(frozen=True, slots=True)
class Attribution:
    """`remainder` is the skill's own words, and `stock` the last kind of Alexa's that was heard.

    `skill_name` is the skill that Alexa named, which is not always the one that was asked for.
    """

    speaker: Speaker
    stock: StockReply | None = None
    remainder: str = ""
    skill_name: str = ""


def attribute_speech(text: str) -> Attribution:
    """The speaker is the skill if any words are left once Alexa's are taken out.

    It is unknown for silence, and for "Did you mean ...?", which skills say too.
    """
    rest = tidy(text)
    stock, name = None, ""
    while found := _leading_notice(rest):
        stock, match = found
        name = match.groupdict().get("name") or name
        rest = rest[match.end() :].lstrip()
        if stock is StockReply.CHOOSING_SKILL and match.re.groupindex:
            return Attribution(Speaker.UNKNOWN, stock, match[0], name)
    if stock is None:
        return Attribution(Speaker.SKILL if _has_words(rest) else Speaker.UNKNOWN, remainder=rest)
    if _has_words(rest):
        return Attribution(Speaker.SKILL, stock, rest, name)
    return Attribution(Speaker.PLATFORM, stock, skill_name=name)


def is_rejection(text: str) -> bool:
    """Whether the text says that the last reply was not understood. A wrong answer is not that."""
    return any(map(rejection_in, sentences(text)[:REJECTION_SENTENCES]))


def rejection_in(sentence: str) -> re.Match[str] | None:
    match = load.pattern(_FILE, "rejections", "patterns").search(sentence)
    language = identify(sentence)
    return _if_meant(match, language) or _if_meant(cue_in("rejects", sentence), language)


def _if_meant(match: re.Match[str] | None, language: str) -> re.Match[str] | None:
    """Help may well say what happens if the skill does not understand."""
    return (
        None if not match or cue_in("condition", match.string[: match.start()], language) else match
    )


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in AUDIO_MARKER.sub("", text))


def _leading_notice(text: str) -> tuple[StockReply, re.Match[str]] | None:
    for kind, pattern in _notices():
        if match := pattern.match(text):
            return kind, match
    return None


@cache
def _notices() -> tuple[tuple[StockReply, re.Pattern[str]], ...]:
    endings = {"stock": r"(?:[.?!]+|(?<=\?)|$)", "whole": r"[.?!]*$"}
    return tuple(
        (StockReply(kind), re.compile(f"(?:{pattern}){ending}", re.IGNORECASE))
        for table, ending in endings.items()
        for kind, patterns in load.table(_FILE)[table].items()
        for pattern in patterns
    )
