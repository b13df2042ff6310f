"""Analyses each text once, however many recordings hold it, in memory that does not grow."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from skillsleuth.detectors.facts import FactFinder
from skillsleuth.detectors.facts.policy.defects import Defect, policy_defect
from skillsleuth.detectors.facts.policy.reader import can_read, read_policy
from skillsleuth.detectors.facts.policy.sections import has_version_in
from skillsleuth.detectors.facts.policy.verdicts import PolicyReading
from skillsleuth.language.engines import Engines
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import PrivacyPolicy

# Up to four for each policy. They are kept under a digest, without the policy's text.
REMEMBERED_ANSWERS = 6_000

Answer = TypeVar("Answer")


class Analyzer:
    def __init__(self, engines: Engines, settings: RuleSettings) -> None:
        self.engines = engines
        self.is_baseline = settings.detectors == "paper"
        self.finder = FactFinder(engines, baseline=self.is_baseline, toxicity=settings.toxicity)
        self._answers: LRUCache[bytes, Any] = LRUCache(REMEMBERED_ANSWERS)

    def policy(self, text: str) -> PolicyReading:
        return self._once(
            f"reading {text}", lambda: read_policy(text, self.engines, baseline=self.is_baseline)
        )

    def policy_may_be_in(self, language: str, text: str) -> bool:
        return self._once(f"language {language} {text}", lambda: has_version_in(language, text))

    def can_read_policy(self, text: str) -> bool:
        return self._once(f"readable {text}", lambda: can_read(text, baseline=self.is_baseline))

    def policy_defect(self, policy: PrivacyPolicy) -> Defect | None:
        fetch = (policy.status, policy.url, policy.final_url, policy.http_status)
        return self._once(f"defect {fetch} {policy.text}", lambda: policy_defect(policy))

    def _once(self, question: str, work: Callable[[], Answer]) -> Answer:
        key = hashlib.sha256(question.encode(errors="surrogatepass")).digest()
        if key not in self._answers:
            self._answers[key] = work()
        return cast(Answer, self._answers[key])
