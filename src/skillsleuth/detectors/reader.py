"""Reads each text once, however many recordings hold it, in memory that does not grow."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, TypeVar, cast

from skillsleuth.detectors.facts import Fact, FactFinder, FactKind, reads_as_english
from skillsleuth.detectors.facts.policy import Defect, PolicyReading, policy_defect, read_policy
from skillsleuth.language.engines import Engines
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import PrivacyPolicy
from skillsleuth.model.turn import Source

# Up to three for each policy. They are kept under a digest, without the policy's text.
REMEMBERED_ANSWERS = 6_000

Answer = TypeVar("Answer")


class Reader:
    def __init__(self, engines: Engines, settings: RuleSettings) -> None:
        self._engines = engines
        self.is_baseline = settings.detectors == "paper"
        self._toxicity = settings.toxicity
        self._answers: OrderedDict[bytes, Any] = OrderedDict()

    @cached_property
    def _finder(self) -> FactFinder:
        return FactFinder(self._engines, baseline=self.is_baseline, toxicity=self._toxicity)

    @property
    def unavailable(self) -> Mapping[FactKind, str]:
        """Why a kind of fact cannot be found. Engines load on first need, so ask after `facts`."""
        return self._finder.unavailable

    def facts(
        self, texts: Collection[tuple[Source, str]], unwanted: frozenset[FactKind] = frozenset()
    ) -> Mapping[tuple[Source, str], tuple[Fact, ...]]:
        batches: dict[Source, list[str]] = {}
        for source, text in texts:
            batches.setdefault(source, []).append(text)
        return {
            (source, text): facts
            for source, batch in batches.items()
            for text, facts in zip(batch, self._finder.find(batch, source, unwanted), strict=True)
        }

    def is_common_word(self, word: str) -> bool:
        return self._engines.embedder.is_common_word(word)

    def policy(self, text: str) -> PolicyReading:
        return self._once(
            f"reading {text}", lambda: read_policy(text, self._engines, baseline=self.is_baseline)
        )

    def policy_is_english(self, text: str) -> bool:
        return self._once(f"language {text}", lambda: reads_as_english(text))

    def policy_defect(self, policy: PrivacyPolicy) -> Defect | None:
        fetch = (policy.status, policy.url, policy.final_url, policy.http_status)
        return self._once(f"defect {fetch} {policy.text}", lambda: policy_defect(policy))

    def _once(self, question: str, work: Callable[[], Answer]) -> Answer:
        """The answer that has gone unused for longest makes room, so a shared policy stays."""
        key = hashlib.sha256(question.encode(errors="surrogatepass")).digest()
        if key not in self._answers:
            self._answers[key] = work()
            if len(self._answers) > REMEMBERED_ANSWERS:
                self._answers.popitem(last=False)
        self._answers.move_to_end(key)
        return cast(Answer, self._answers[key])
