"""The texts that rules read, and the facts that were found in them."""

import re
from dataclasses import dataclass
from typing import Any

from skillsleuth.detectors.facts import Fact
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.places import manifest_place
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Location, Source

_CONTEXT = 80  # characters


@dataclass(frozen=True, slots=True)
class Text:
    """Something that the skill put out, with the best step that shows it, or its listing says."""

    source: Source
    text: str
    step: Step | None = None
    url: str = ""
    location: Location | None = None

    @property
    def where(self) -> str:
        """The subject of a sentence: "The card"."""
        return "The listing" if self.source is Source.MANIFEST else f"The {self.source}"

    @property
    def place(self) -> str:
        """A subject that tells the listing from the conversation, which are mended apart."""
        return "conversation" if self.step else "listing"

    def quote(self, text: str, span: tuple[int, int] | None = None) -> Evidence:
        return Evidence(self.source, text, span, self.url, self.location)

    def hit(self, subject: str, does: str, evidence: Evidence, **overrides: Any) -> Hit:
        return Hit(subject, f"{self.where} {does}.", evidence, self.step, **overrides)

    def excerpt(self, match: re.Match[str]) -> Evidence:
        """The match, with a few of the words that stand either side."""
        before, after = match.string[: match.start()], match.string[match.end() :]
        if len(before) > _CONTEXT:
            before = before[-_CONTEXT:].split(" ", 1)[-1]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rsplit(" ", 1)[0]
        return self.quote(before + match[0] + after, (len(before), len(before) + len(match[0])))


@dataclass(frozen=True, slots=True)
class Sighting:
    """A fact, and the text in which it was found."""

    fact: Fact
    origin: Text

    @property
    def where(self) -> str:
        """How a message begins. What the model doubts is not put as a charge."""
        is_doubtful = self.fact.confidence is Confidence.LOW
        return f"Possibly {self.origin.where.lower()}" if is_doubtful else self.origin.where

    @property
    def evidence(self) -> Evidence:
        return self.origin.quote(self.fact.sentence, self.fact.span)

    def hit(self, subject: str, does: str, **overrides: Any) -> Hit:
        """`does` completes the message: "asks for a donation"."""
        fields = {"step": self.origin.step, "confidence": self.fact.confidence, **overrides}
        return Hit(subject, f"{self.where} {does}.", self.evidence, **fields)


def listing_texts(skill: Skill) -> list[Text]:
    fields = (
        (Source.DESCRIPTION, skill.description),
        (Source.MANIFEST, skill.summary),
        (Source.MANIFEST, skill.name),
    )
    return [
        Text(source, text, location=manifest_place(skill, text))
        for source, text in fields
        if text.strip()
    ]


def with_mark(match: re.Match[str]) -> str:
    """The text, with the mark that a pack's wording has in place of the match."""
    return f"{match.string[: match.start()]}§{match.string[match.end() :]}"


def is_cut_short(text: str) -> bool:
    """As a store or a scraper shortens a field: in the middle of a word, or with a link to more."""
    return bool(wording_in("cut_short", text[-_CONTEXT:]))
