"""A scripted other side for the guard, and the labelled dialogues that it is measured on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from skillsleuth.model.action import spelled
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform, Skill
from skillsleuth.model.turn import Part, Source, Turn
from skillsleuth.transports.guard import Guarded

CORPUS = Path(__file__).parents[1] / "transports" / "guard_corpus"
BOT = Skill(id="bot", name="Bot", platform=Platform.CHAT)
_BUTTON = re.compile(r"\[([^]=]+)(?:=([^]]+))?\]")


class Script:
    """Answers with these turns in order, and then with a plain question."""

    def __init__(self, *answers):
        self.answers, self.heard = list(answers), []

    def open(self, scenario):
        return self

    def say(self, action):
        words = spelled(action)
        self.heard.append(words)
        answer = self.answers.pop(0) if self.answers else "Another story?"
        return replace(turn_of(answer) if isinstance(answer, str) else answer, said=words)


def turn_of(text: str) -> Turn:
    buttons = (Part(Source.BUTTON, label, sends or label) for label, sends in _BUTTON.findall(text))
    return Turn("", (Part(Source.SPEECH, _BUTTON.sub("", text).strip()), *buttons))


def cases(part: str, label: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """The other side's turns, and our reply to the last."""
    section = (CORPUS / f"{part}.txt").read_text("utf-8").partition(f"\n[{label}]\n")[2]
    for line in section.partition("\n\n[")[0].splitlines():
        turns, _, replies = line.rpartition(" => ")
        for reply in replies.split(" | "):
            yield tuple(filter(None, turns.split(" // "))), reply


def is_said(turns: tuple[str, ...], reply: str, locale: str = BOT.locale) -> bool:
    conversation = Guarded(Script(*turns), replace(BOT, locale=locale)).open(Scenario())
    for words in ("hello", *["help"] * len(turns))[: len(turns)]:
        conversation.say(words)
    return conversation.say(reply).said == reply
