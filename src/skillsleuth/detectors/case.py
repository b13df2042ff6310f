"""A recording as the rules see it. Whatever a rule asks for and cannot have is noted as a gap."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.wording import has_wording
from skillsleuth.detectors.analyzer import Analyzer
from skillsleuth.detectors.echoes import is_echo
from skillsleuth.detectors.facts import FactKind, Found
from skillsleuth.detectors.facts.finder import NO_PACK
from skillsleuth.detectors.languages import ANY_LANGUAGE, not_in
from skillsleuth.detectors.places import manifest_place, model_place
from skillsleuth.detectors.texts import Sighting, Text, is_cut_short, listing_texts
from skillsleuth.detectors.transcript import Transcript
from skillsleuth.language.identify import other_language
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Purpose, Recording, Status, Step
from skillsleuth.model.skill import Platform
from skillsleuth.model.transport import Capabilities
from skillsleuth.model.turn import Source

NO_LISTING = "the skill has no manifest or store listing"
NO_MODEL = "the interaction model is not known"
_FIELDS = {
    "description": "description",
    "example_phrases": "example phrases",
    "permissions": "permissions",
    "privacy_policy": "privacy policy",
    "terms_url": "terms of use",
    "testing_instructions": "testing instructions",
    "child_directed": "audience",
    "uses_personal_info": "use of personal data",
}
# These make most of a listing's work for the model, so it waits until a rule asks for them.
_SELDOM_ASKED = frozenset(
    {
        FactKind.EXTERNAL_LINK,
        FactKind.HAS_FRESHNESS_DISCLAIMER,
        FactKind.HAS_MEDICAL_DISCLAIMER,
        FactKind.SELLS_GOODS,
        FactKind.STOCK_QUOTE,
    }
)

Result = TypeVar("Result")


class Case:
    def __init__(self, recording: Recording, analyzer: Analyzer, transport: Capabilities) -> None:
        self.recording = recording
        self.transport = transport
        self.skill = recording.skill
        self.analyzer = analyzer
        self.transcript = Transcript(recording)
        self.languages: tuple[str, ...] = (DEFAULT_LANGUAGE,)  # of the rule that is running
        self._gaps: list[str] = []
        self._shared: dict[object, tuple[Any, list[str]]] = {}
        self._found: dict[object, list[Found]] = {}
        self._unread: dict[FactKind, set[str]] = defaultdict(set)

    def not_checked(self, reason: str) -> None:
        """Say that the rule could not look at something, so that it does not read as passed."""
        if reason not in self._gaps:
            self._gaps.append(reason)

    def not_checked_at(self, step: Step, reason: str) -> None:
        """For a step that cannot be judged. One that we spoiled on purpose leaves no gap."""
        if step.id not in self.transcript.after_other_reply:
            self.not_checked(reason)

    def needs(self, condition: object, reason: str) -> bool:
        """Whether the condition holds. If not, the rule is not checked, for this reason."""
        if not condition:
            self.not_checked(reason)
        return bool(condition)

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
            if "locales" in self.skill.unstated:
                lacks_locale = "the listing could not be read from the manifest"
            self.not_checked(lacks_locale if self.skill.manifest_file else NO_LISTING)
        return self.skill.has_listing

    def states(self, field: str) -> bool:
        """Whether the listing gives this field of the skill. If not, it is unknown, not empty."""
        if field in self.skill.unstated and self.has_listing():
            what = f"the skill's {_FIELDS[field]}"
            unread = f"{what} could not be read from the manifest"
            self.not_checked(f"the listing does not give {what}" if self.is_published else unread)
        return field not in self.skill.unstated

    def has_whole_model(self) -> bool:
        """Only then does it prove anything that the model lacks something."""
        is_whole = "samples" not in self.skill.unstated
        return self.needs(is_whole, "the interaction model is only partly known")

    def invocation_name(self) -> str:
        """Empty if it is not known, or is only a guess."""
        name = "" if "invocation_name" in self.skill.unstated else self.skill.invocation_name
        self.needs(name, "the invocation name is not known")
        return name

    @property
    def is_published(self) -> bool:
        """Whether the listing comes from the store, and not from the developer's manifest.

        Advice on what a reviewer might refuse is of no use then, and fields may be cut short.
        """
        return self.skill.has_listing and not self.skill.manifest_file

    @property
    def about(self) -> str:
        """The name, summary and description, as one text."""
        return f"{self.skill.name} {self.skill.summary} {self.skill.description}"

    @property
    def document(self) -> str:
        """What a message calls the place where the skill's permissions stand."""
        return "listing" if self.is_published else "manifest"

    def has_whole_description(self) -> bool:
        """Only then does it prove anything that the description leaves something out."""
        description = self.skill.description.strip()
        is_whole = not self.is_published or (description and not is_cut_short(description))
        return self.needs(is_whole, "the description is missing from the listing, or cut short")

    def can_read(self, text: str) -> bool:
        """Whether the text is in a language that the rule reads."""
        if self.language_of(text) in self.languages or ANY_LANGUAGE in self.languages:
            return True
        self.not_checked(not_in(self.languages))
        return False

    def language_of(self, text: str) -> str:
        """That of the locale, unless the text is clearly in another."""
        return other_language(text, self.skill.language) or self.skill.language

    def says(self, wording: str, text: str) -> re.Match[str] | None:
        """Where the text has this entry of the packs' rules.toml."""
        match = wording_in(wording, text, self.skill.language)
        self.needs(match or has_wording(wording, self.skill.language), NO_PACK)
        return match

    def may_say(self, wording: str, text: str) -> bool:
        """For words that would excuse the skill: where they are not known, they may be there."""
        if wording_in(wording, text, self.skill.language):
            return True
        return not self.needs(has_wording(wording, self.language_of(text)), NO_PACK)

    def steps(self, *purposes: Purpose) -> list[Step]:
        """The skill's own turns, the best evidence first; all of them if no purpose is given.

        Those in which a back end was made to misbehave, and all that follow, are left out.
        """
        began = self.transcript.steps and self.recording.status is not Status.FAILED
        self.needs(began, "there was no conversation with the skill")
        return [step for step in self.transcript.steps if not purposes or step.purpose in purposes]

    def all_steps(self) -> list[Step]:
        """With those too: what the skill then logs or sends out is still its own doing."""
        self.steps()  # for its gap
        return self.transcript.all_steps

    def parent(self, step: Step) -> Step | None:
        return None if step.parent is None else self.recording.steps[step.parent]

    def in_session(self, step: Step) -> bool:
        """Whether the skill was already listening when the step was said."""
        parent = self.parent(step)
        return parent is not None and not parent.turn.session_ended

    def outputs(self) -> list[Text]:
        """Each distinct text that the skill spoke, played or showed."""
        transcript, recording = self.transcript, self.recording
        self.steps()  # for its gap
        for reason in filter(None, (transcript.media_gap, transcript.screen_gap, recording.unseen)):
            self.not_checked(reason)
        if recording.unheard:
            self.not_checked("the skill's main features were never heard")
        return transcript.outputs

    def written(self) -> list[Text]:
        """The outputs that came as text, not through a transcript or OCR."""
        self.steps()
        if self.transcript.screen_gap:
            self.not_checked(self.transcript.screen_gap)
        media = (Source.AUDIO, Source.IMAGE)
        return [text for text in self.transcript.outputs if text.source not in media]

    def listing(self) -> list[Text]:
        """The description, summary and name."""
        if not self.has_listing():
            return []
        self.states("description")
        return listing_texts(self.skill)

    def said(self, *kinds: FactKind) -> list[Sighting]:
        """The facts of these kinds in what the skill put out."""
        found = self._sightings(self.outputs(), Source.SPEECH, kinds)
        return [each for each in found if not is_echo(each, self.recording, self.analyzer)]

    def listed(self, *kinds: FactKind) -> list[Sighting]:
        """The facts of these kinds in the listing."""
        # A name or summary is prose about the skill, so it is read as a description is.
        unwanted = _SELDOM_ASKED.difference(kinds)
        return self._sightings(self.listing(), Source.DESCRIPTION, kinds, unwanted)

    def facts_in(self, speech: str) -> Found:
        return self.analyzer.finder.find([speech], Source.SPEECH, self.skill.language)[0]

    def anywhere(self, *kinds: FactKind) -> list[Sighting]:
        return self.listed(*kinds) + self.said(*kinds)

    def unread(self, kind: FactKind) -> set[str]:
        """The texts in which this kind was asked for, but could not be looked for in full."""
        return self._unread[kind]

    def in_manifest(self, text: str, source: Source = Source.MANIFEST) -> Evidence:
        """`text` is a value, a part of one, or begins with a member's name in quotes."""
        return Evidence(source, text, location=manifest_place(self.skill, text))

    def in_model(self, text: str) -> Evidence:
        return Evidence(Source.MODEL, text, location=model_place(self.skill, text))

    def _sightings(
        self,
        texts: list[Text],
        read_as: Source,
        kinds: Collection[FactKind],
        unwanted: frozenset[FactKind] = frozenset(),
    ) -> list[Sighting]:
        if not texts:
            return []
        key = read_as, unwanted
        if key not in self._found:
            said = [text.text for text in texts]
            self._found[key] = self.analyzer.finder.find(
                said, read_as, self.skill.language, unwanted
            )
        sightings = []
        for text, found in zip(texts, self._found[key], strict=True):
            for kind in filter(found.unavailable.__contains__, kinds):
                self.not_checked(found.unavailable[kind])
                self._unread[kind].add(text.text)
            sightings += [Sighting(fact, text) for fact in found.facts if fact.kind in kinds]
        return sightings
