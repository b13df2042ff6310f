"""Showing how one text is understood: its question, its facts, or a policy's verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.paper import PaperReader
from skillsleuth.explorer.questions.understanding import QuestionReader, QuestionType, Understanding
from skillsleuth.language.engines import Engines
from skillsleuth.language.speakers import Attribution, attribute_speech, is_rejection
from skillsleuth.model.events import Listener
from skillsleuth.model.turn import Source
from skillsleuth.net.models import ModelCache

if TYPE_CHECKING:
    from skillsleuth.detectors.facts import Fact, FactFinder


@dataclass(frozen=True, slots=True)
class Explanation:
    """Only speech has a speaker and a question, and only a policy has verdicts."""

    source: Source
    understanding: Understanding = Understanding(QuestionType.STATEMENT)
    attribution: Attribution | None = None
    rejection: bool = False
    facts: tuple["Fact", ...] = ()
    policy: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {
            "question_type": self.understanding.question_type,
            "replies": [reply.text for reply in self.understanding.replies],
            "speaker": self.attribution.speaker if self.attribution else None,
            "facts": sorted({fact.kind for fact in self.facts}),
            "data_types": sorted({fact.data_type for fact in self.facts if fact.data_type}),
            "policy": dict(sorted(self.policy.items())),
        }


class Explainer:
    """`baseline` selects the paper's methods throughout. Each part loads when first needed."""

    def __init__(self, listener: Listener, *, baseline: bool, tagger: str, offline: bool) -> None:
        self._engines = Engines(ModelCache(offline=offline, listener=listener))
        self._baseline = baseline
        self._tagger = tagger

    def explain(self, text: str, source: Source) -> Explanation:
        if source is Source.POLICY:
            from skillsleuth.detectors.facts.policy import read_policy

            reading = read_policy(text, self._engines, baseline=self._baseline)
            return Explanation(source, policy=reading.verdicts)
        (facts,) = self._finder.find([text], source)
        if source is not Source.SPEECH:
            return Explanation(source, facts=facts)
        understanding = self._reader.understand(text)
        return Explanation(source, understanding, attribute_speech(text), is_rejection(text), facts)

    @cached_property
    def _reader(self) -> QuestionReader:
        if self._baseline:
            return PaperReader(self._engines, Persona(), self._tagger)
        return DefaultReader(self._engines, Persona())

    @cached_property
    def _finder(self) -> "FactFinder":
        from skillsleuth.detectors.facts import FactFinder

        return FactFinder(self._engines, baseline=self._baseline)
