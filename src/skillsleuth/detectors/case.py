"""A recording as the rules see it. Whatever a rule asks for and cannot have is noted as a gap."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar, cast

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.facts import LANGUAGE_FREE, Fact, FactKind, reads_as_english
from skillsleuth.detectors.reader import Reader
from skillsleuth.detectors.rule import Hit
from skillsleuth.language.english import is_plainly_english
from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform
from skillsleuth.model.transport import Capabilities
from skillsleuth.model.turn import FaultKind, Location, Source, Speaker, Turn

NO_CONVERSATION = "there was no conversation with the skill"
NO_LISTING = "the skill has no manifest or store listing"
UNHEARD = "the skill's main features were never heard"
NO_MODEL = "the interaction model is not known"
NOT_ENGLISH = "some text is not in English, the only language that this rule reads in full"
_FIELDS = {
    "description": "description",
    "example_phrases": "example phrases",
    "permissions": "permissions",
    "privacy_policy": "privacy policy",
    "terms_url": "terms of use",
}
# These make most of a listing's work for the heads, so it waits until a rule asks for them.
_SELDOM_ASKED = frozenset({FactKind.EXTERNAL_LINK, FactKind.HEALTH_INFORMATION})
_CONTRIVED_TURN = 5
_CONTEXT = 80  # characters

Result = TypeVar("Result")
_is_english = lru_cache(maxsize=4096)(reads_as_english)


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
    def evidence(self) -> Evidence:
        return self.origin.quote(self.fact.sentence, self.fact.span)

    def hit(self, subject: str, does: str, **overrides: Any) -> Hit:
        """`does` completes the message: "asks for a donation"."""
        fields = {"step": self.origin.step, "confidence": self.fact.confidence, **overrides}
        return Hit(subject, f"{self.origin.where} {does}.", self.evidence, **fields)


class Case:
    def __init__(self, recording: Recording, reader: Reader, transport: Capabilities) -> None:
        self.recording = recording
        self.transport = transport
        self.skill = recording.skill
        self.reader = reader
        self._gaps: list[str] = []
        self._shared: dict[Callable[[Case], Any], tuple[Any, list[str]]] = {}

    def not_checked(self, reason: str) -> None:
        """Say that the rule could not look at something, so that it does not read as passed."""
        if reason not in self._gaps:
            self._gaps.append(reason)

    def take_gaps(self) -> list[str]:
        gaps, self._gaps = self._gaps, []
        return gaps

    def shared(self, work: Callable[["Case"], Result]) -> Result:
        """Do work that several rules need once. Each of them inherits its gaps."""
        if work not in self._shared:
            earlier = self.take_gaps()
            try:
                self._shared[work] = work(self), self._gaps
            finally:
                self._gaps = earlier
        result, gaps = self._shared[work]
        for reason in gaps:
            self.not_checked(reason)
        return cast(Result, result)

    def has_listing(self) -> bool:
        if not self.skill.has_listing and self.skill.platform is not Platform.CHAT:
            lacks_locale = f"the manifest has no listing for {self.skill.locale}"
            self.not_checked(lacks_locale if self.skill.manifest_file else NO_LISTING)
        return self.skill.has_listing

    def states(self, field: str) -> bool:
        """Whether the listing gives this field of the skill. If not, it is unknown, not empty."""
        if field in self.skill.unstated and self.has_listing():
            self.not_checked(f"the listing does not give the skill's {_FIELDS[field]}")
        return field not in self.skill.unstated

    def invocation_name(self) -> str:
        """Empty if it is not known, or is only a guess."""
        name = "" if "invocation_name" in self.skill.unstated else self.skill.invocation_name
        if not name:
            self.not_checked("the invocation name is not known")
        return name

    @property
    def is_published(self) -> bool:
        """Whether the listing comes from the store, and not from the developer's manifest.

        Advice on what a reviewer might refuse is of no use then, and fields may be cut short.
        """
        return self.skill.has_listing and not self.skill.manifest_file

    @property
    def document(self) -> str:
        """What a message calls the place where the skill's permissions stand."""
        return "listing" if self.is_published else "manifest"

    def has_whole_description(self) -> bool:
        """Only then does it prove anything that the description leaves something out."""
        description = self.skill.description.strip()
        if self.is_published and (not description or is_cut_short(description)):
            self.not_checked("the description is missing from the listing, or cut short")
            return False
        return True

    def can_read(self, text: str) -> bool:
        readable = self.skill.language == "en" and _is_english(text)
        if not readable:
            self.not_checked(NOT_ENGLISH)
        return readable

    def steps(self, *purposes: Purpose) -> list[Step]:
        """The skill's own turns, the best witnesses first; all of them if no purpose is given."""
        if not self._own_steps:
            self.not_checked(NO_CONVERSATION)
        return [step for step in self._own_steps if not purposes or step.purpose in purposes]

    def parent(self, step: Step) -> Step | None:
        return None if step.parent is None else self.recording.steps[step.parent]

    def in_session(self, step: Step) -> bool:
        """Whether the skill was already listening when the step was said."""
        parent = self.parent(step)
        return parent is not None and not parent.turn.session_ended

    def preference(self, step: Step | None) -> tuple[int, ...]:
        """Lower is a better witness. The listing is the best: it needs no dialogue at all."""
        if step is None:
            return ()
        return (not step.replayed, self._lengths[step.id], step.scenario != Scenario(), step.id)

    def outputs(self) -> list[Text]:
        """Each distinct text that the skill spoke, played or showed."""
        if not self._own_steps:
            self.not_checked(NO_CONVERSATION)
        for reason in filter(None, (self._unread, self._cut)):
            self.not_checked(reason)
        if self.recording.unseen:
            self.not_checked(self.recording.unseen)
        if self.recording.unheard:
            self.not_checked(UNHEARD)
        return self._outputs

    def written(self) -> list[Text]:
        """The outputs that came as text, not through a transcript or OCR."""
        self.steps()
        if self._cut:
            self.not_checked(self._cut)
        return [text for text in self._outputs if text.source not in (Source.AUDIO, Source.IMAGE)]

    def listing(self) -> list[Text]:
        """The description, summary and name."""
        if not self.has_listing():
            return []
        self.states("description")
        return self._listing

    def said(self, *kinds: FactKind) -> list[Sighting]:
        """The facts of these kinds in what the skill put out."""
        return self._sightings(self.outputs(), Case._facts_said, kinds)

    def listed(self, *kinds: FactKind) -> list[Sighting]:
        """The facts of these kinds in the listing."""
        find = _facts_listed(_SELDOM_ASKED.difference(kinds))
        return self._sightings(self.listing(), find, kinds)

    def anywhere(self, *kinds: FactKind) -> list[Sighting]:
        return self.listed(*kinds) + self.said(*kinds)

    def in_manifest(self, text: str, source: Source = Source.MANIFEST) -> Evidence:
        return Evidence(source, text, location=_file(self.skill.manifest_file))

    def in_model(self, text: str) -> Evidence:
        return Evidence(Source.MODEL, text, location=_file(self.skill.model_file))

    def _sightings(
        self,
        texts: list[Text],
        find: Callable[["Case"], tuple[list[Sighting], bool]],
        kinds: Iterable[FactKind],
    ) -> list[Sighting]:
        if not texts:
            return []
        sightings, all_english = self.shared(find)
        for kind in kinds:
            if kind in self.reader.unavailable:
                self.not_checked(self.reader.unavailable[kind])
            elif not all_english and kind not in LANGUAGE_FREE:
                self.not_checked(NOT_ENGLISH)
        return [sighting for sighting in sightings if sighting.fact.kind in kinds]

    def _facts_said(self) -> tuple[list[Sighting], bool]:
        return self._find(self._outputs)

    def _find(
        self, texts: list[Text], unwanted: frozenset[FactKind] = frozenset()
    ) -> tuple[list[Sighting], bool]:
        # A name or summary is prose about the skill, so it is read as a description is.
        keys = [(text.source if text.step else Source.DESCRIPTION, text.text) for text in texts]
        known = self.reader.facts(dict.fromkeys(keys), unwanted)
        # In another locale a short sentence, which could be either, is taken to be foreign.
        is_english = _is_english if self.skill.language == "en" else is_plainly_english
        sightings = [
            Sighting(fact, text)
            for text, key in zip(texts, keys, strict=True)
            for fact in known[key]
            if fact.kind in LANGUAGE_FREE or fact.language != "en" or is_english(fact.sentence)
        ]
        english = self.skill.language == "en" and all(_is_english(text.text) for text in texts)
        return sightings, english

    @cached_property
    def _lengths(self) -> list[int]:
        """Of each step's dialogue. One that a real user might have is worth a few more turns."""
        lengths: list[int] = []
        for step in self.recording.steps:
            turns = _CONTRIVED_TURN if step.purpose in (Purpose.BAD_VALUE, Purpose.NONSENSE) else 1
            lengths.append(turns if step.parent is None else lengths[step.parent] + turns)
        return lengths

    @cached_property
    def _own_steps(self) -> list[Step]:
        own = (s for s in self.recording.steps if s.turn.speaker is not Speaker.PLATFORM)
        return sorted(own, key=self.preference)

    @cached_property
    def _outputs(self) -> list[Text]:
        texts: dict[tuple[Source, str], Text] = {}
        for step in self._own_steps:
            for part in step.turn.parts:
                key = (part.source, part.text)
                if part.text and part.source is not Source.PLATFORM and key not in texts:
                    texts[key] = Text(part.source, part.text, step, part.url)
        return list(texts.values())

    @cached_property
    def _cut(self) -> str:
        parts = (part for step in self._own_steps for part in step.turn.parts)
        return next((p.unread for p in parts if p.unread and p.source is Source.SCREEN), "")

    @cached_property
    def _unread(self) -> str:
        unread = {
            part.url: part.unread
            for step in self._own_steps
            for part in step.turn.parts
            if part.unread and part.source is not Source.SCREEN
        }
        if not unread:
            return ""
        files = "an audio or image file was"
        if len(unread) > 1:
            files = f"{len(unread)} audio or image files were"
        return f"{files} not read in full ({min(unread.values())})"

    @cached_property
    def _listing(self) -> list[Text]:
        skill = self.skill
        fields = (
            (Source.DESCRIPTION, skill.description),
            (Source.MANIFEST, skill.summary),
            (Source.MANIFEST, skill.name),
        )
        location = _file(skill.manifest_file)
        return [Text(source, text, location=location) for source, text in fields if text.strip()]


@cache
def _facts_listed(unwanted: frozenset[FactKind]) -> Callable[[Case], tuple[list[Sighting], bool]]:
    """The same function each time, since shared work is known by it."""
    return lambda case: case._find(case._listing, unwanted)


def is_cut_short(text: str) -> bool:
    """As a store or a scraper shortens a field: in the middle of a word, or with a link to more."""
    return bool(pattern("cut_short").search(text[-_CONTEXT:]))


def has_failed(turn: Turn) -> bool:
    """Whether the skill threw, or Alexa refused its answer."""
    return turn.threw or any(fault.kind is FaultKind.INVALID_RESPONSE for fault in turn.faults)


def _file(name: str) -> Location | None:
    return Location(name) if name else None
