"""Showing how one text is understood: its question, its facts, or a policy's verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from skillsleuth.corpora.packs import language_of
from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.paper import PaperReader
from skillsleuth.explorer.questions.understanding import QuestionReader, QuestionType, Understanding
from skillsleuth.language.engines import Engines
from skillsleuth.language.identify import identify
from skillsleuth.language.speakers import Attribution, attribute_speech, is_rejection
from skillsleuth.model.events import Listener
from skillsleuth.model.turn import Source
from skillsleuth.net.models import ModelCache

if TYPE_CHECKING:
    from skillsleuth.detectors.facts import Fact, FactFinder

_FOREIGN_POLICY = "the policy is in a language that cannot be read"


@dataclass(frozen=True, slots=True)
class Explanation:
    """Only speech has a speaker and a question, and only a policy has verdicts."""

    source: Source
    language: str
    understanding: Understanding = Understanding(QuestionType.STATEMENT)
    attribution: Attribution | None = None
    rejection: bool = False
    facts: tuple["Fact", ...] = ()
    not_checked: tuple[str, ...] = ()  # why some facts or verdicts may be lacking
    policy: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {
            "question_type": self.understanding.question_type,
            "replies": [reply.text for reply in self.understanding.replies],
            "speaker": self.attribution.speaker if self.attribution else None,
            "facts": sorted({fact.kind for fact in self.facts}),
            "data_types": sorted({fact.data_type for fact in self.facts if fact.data_type}),
            "policy": dict(sorted(self.policy.items())),
            "language": self.language,
            "not_checked": list(self.not_checked),
        }


class Explainer:
    """`baseline` selects the paper's methods throughout. Each part loads when first needed."""

    def __init__(
        self,
        listener: Listener,
        *,
        baseline: bool,
        tagger: str,
        offline: bool,
        toxicity: Literal["default", "detoxify"] = "default",
    ) -> None:
        self._engines = Engines(ModelCache(offline=offline, listener=listener))
        self._baseline = baseline
        self._tagger = tagger
        self._toxicity = toxicity

    def explain(self, text: str, source: Source, locale: str = "") -> Explanation:
        """Without a locale, the language is told from the text."""
        language = language_of(locale) or identify(text)
        if source is Source.POLICY:
            from skillsleuth.detectors.facts.policy.reader import can_read, read_policy

            reading = read_policy(text, self._engines, baseline=self._baseline)
            unread = () if can_read(text, baseline=self._baseline) else (_FOREIGN_POLICY,)
            return Explanation(source, language, policy=reading.verdicts, not_checked=unread)
        ((facts, unavailable),) = self._finder.find([text], source, language)
        gaps = tuple(dict.fromkeys(unavailable.values()))
        if source is not Source.SPEECH:
            return Explanation(source, language, facts=facts, not_checked=gaps)
        understanding = self._reader.understand(text, locale or language)
        heard = attribute_speech(text)
        return Explanation(source, language, understanding, heard, is_rejection(text), facts, gaps)

    def why(self, fact: "Fact") -> str:
        if fact.likelihood is None:
            return f'by the words "{fact.words}"'
        if not fact.label:  # which our own models always give
            return f"by Detoxify, at {min(fact.likelihood, 0.99):.0%}"
        words = ", ".join(f'"{word}"' for word in self._finder.telling_words(fact))
        odds = f"by the model, with {fact.confidence} confidence"
        return f"{odds}, mostly for {words}" if words else odds

    @cached_property
    def _reader(self) -> QuestionReader:
        if self._baseline:
            return PaperReader(self._engines, Persona(), self._tagger)
        return DefaultReader(self._engines, Persona())

    @cached_property
    def _finder(self) -> "FactFinder":
        from skillsleuth.detectors.facts import FactFinder

        return FactFinder(self._engines, baseline=self._baseline, toxicity=self._toxicity)
