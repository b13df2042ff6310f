"""Hiding who a report is about.

A pseudonym is a keyed hash, so it is the same in every export of one database, and cannot be
found by hashing the names in a store's catalogue. Fingerprints and policy hashes could be, so they
are hashed again.
"""

import hmac
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from typing import Any, TypeVar, cast

from skillsleuth.model.finding import Evidence, Finding, NotChecked, SkillReport, Verdict
from skillsleuth.model.recording import Method
from skillsleuth.model.skill import PrivacyPolicy, Skill
from skillsleuth.model.trials import ParaphraseTest
from skillsleuth.model.turn import Turn

Record = TypeVar("Record")

_DIGITS = 12
_MAX_NAME_WORDS, _MAX_WORD = 12, 100
_SHORT_NAME = 6  # a shorter one is replaced only as a whole word
_LEGAL_FORMS = frozenset("inc llc ltd limited gmbh corp corporation co company plc llp".split())
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_WORDS = r"(?:%[0-9a-f]{2}|&amp;|\band\b|[\W_]){0,4}"
_DOMAINS = "com|org|net|edu|gov|info|biz|io|co|app|dev|ai|me|tv|fm|uk|us|ca|de|fr|es|it|in|jp|au"
_ADDRESS = (
    r"\b(?:https?|ftp|s3)://[^\s\"<>]*[^\s\"<>.,;:!?)'”’]"
    r"|\b(?:amzn1\.|arn:aws:)[\w.:/-]*\w"
    r"|(?<![\w.@+-])(?:[\w.+-]{1,64}@)?(?:[\w-]{1,63}\.){1,6}"
    rf"(?:{_DOMAINS})\b(?:/[^\s\"<>]*[^\s\"<>.,;:!?)'”’])?"
    rf"|\b[\w-]{{1,63}} dot (?:{_DOMAINS})\b"
)
# Our own words, which a skill that is called "Help" must not garble.
_OURS: Mapping[type, tuple[str, ...]] = {
    Skill: ("locale", "category", "permissions", "interfaces"),
    Method: tuple(field.name for field in fields(Method)),
    Finding: ("rule", "clause"),
    NotChecked: ("rule",),
    ParaphraseTest: ("resolver",),
    Verdict: ("checked",),
}


class Pseudonyms:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def digest(self, text: str, digits: int = _DIGITS) -> str:
        return hmac.digest(self._key, text.encode(errors="surrogatepass"), "sha256").hex()[:digits]

    def fingerprint(self, fingerprint: str) -> str:
        return self.digest(fingerprint, 16)

    def skill(self, skill_id: str) -> str:
        return f"skill-{self.digest(skill_id)}"

    def developer(self, name: str) -> str:
        return name and f"developer-{self.digest(name)}"

    def mask(self, skill: Skill) -> "Mask":
        return Mask(self, skill)


class Mask:
    """Replaces one skill's names, and every address, wherever they stand."""

    def __init__(self, pseudonyms: Pseudonyms, skill: Skill) -> None:
        self._pseudonyms = pseudonyms
        self._skill = pseudonyms.skill(skill.id)
        self._developer = pseudonyms.developer(skill.developer)
        spoken = skill.model.invocation_name if skill.model else ""
        titles = [skill.id, skill.name, skill.invocation_name, spoken, _before_tagline(skill.name)]
        developers = [skill.developer, _without_legal_form(skill.developer)]
        self._names = re.compile(
            f"(?P<skill>{_any_of(titles)})|(?P<developer>{_any_of(developers)})", re.IGNORECASE
        )
        self._special: Mapping[type, Callable[[Any, Any], Any]] = {
            Skill: self._skill_record,
            PrivacyPolicy: self._policy,
            Finding: self._finding,
            Evidence: self._evidence,
        }

    def report(self, report: SkillReport) -> SkillReport:
        """Without its clips and images, whose words cannot be replaced."""
        return self._walk(replace(report, exhibits=()))

    def text(self, text: str) -> str:
        return self._splice(text, self._replacements(text))

    def _replacements(self, text: str) -> list[tuple[int, int, str]]:
        """Addresses go whole, so names are looked for only between them."""
        found, position = [], 0
        for address in [*_address_pattern().finditer(text), None]:
            end = address.start() if address else len(text)
            for name in self._names.finditer(text, position, end):
                found.append((*name.span(), self._skill if name["skill"] else self._developer))
            if address:
                found.append((*address.span(), f"address-{self._pseudonyms.digest(address[0])}"))
                position = address.end()
        return found

    @staticmethod
    def _splice(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, alias in replacements:
            pieces += text[position:start], alias
            position = end
        return "".join(pieces) + text[position:]

    def _walk(self, value: Record) -> Record:
        """Every string in a record, so that a field added later is covered too."""
        result: Any = value
        if isinstance(value, str) and not isinstance(value, Enum):
            result = value and self.text(value)
        elif isinstance(value, tuple | list):
            result = type(value)(map(self._walk, value))
        elif isinstance(value, Mapping):
            result = {self._walk(key): self._walk(item) for key, item in value.items()}
        elif is_dataclass(value):
            result = self._record(value)
        return cast(Record, result)

    def _record(self, record: Any) -> Any:
        kind: type = type(record)
        if kind is Turn:  # no export shows these, and they are most of a recording
            record = replace(record, payloads=(), attributes={}, log="")
        masked = replace(
            record, **{name: self._walk(getattr(record, name)) for name in _theirs(kind)}
        )
        return self._special[kind](record, masked) if kind in self._special else masked

    def _skill_record(self, _: Skill, masked: Skill) -> Skill:
        return replace(masked, id=self._skill, name=self._skill, developer=self._developer)

    def _policy(self, policy: PrivacyPolicy, masked: PrivacyPolicy) -> PrivacyPolicy:
        return replace(masked, sha256=policy.sha256 and self._pseudonyms.digest(policy.sha256, 64))

    def _finding(self, finding: Finding, masked: Finding) -> Finding:
        return replace(masked, fingerprint=self._pseudonyms.fingerprint(finding.fingerprint))

    def _evidence(self, evidence: Evidence, masked: Evidence) -> Evidence:
        """The mark moves with the words, and grows to cover a name that it cut through."""
        if evidence.span is None:
            return masked
        first, last = evidence.span
        before = within = 0
        for start, end, alias in self._replacements(evidence.text):
            growth = len(alias) - (end - start)
            if end <= first:
                before += growth
            elif start < last:
                first, last, within = min(first, start), max(last, end), within + growth
        return replace(masked, span=(first + before, last + before + within))


@cache
def _address_pattern() -> re.Pattern[str]:
    return re.compile(_ADDRESS, re.IGNORECASE)


@cache
def _theirs(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.name not in _OURS.get(kind, ())]


def _any_of(names: Iterable[str]) -> str:
    """Each name however it is joined up: Story Time, story-time, StoryTime, story%20time."""
    patterns = {pattern for name in names if (pattern := _spellings(name))}
    return "|".join(sorted(patterns, key=lambda pattern: (-len(pattern), pattern))) or "(?!)"


def _spellings(name: str) -> str:
    words = [word[:_MAX_WORD] for word in _WORD.findall(name)[:_MAX_NAME_WORDS]]
    pattern = _BETWEEN_WORDS.join(words)
    # Chinese and Japanese put no space around a word.
    if words and len("".join(words)) < _SHORT_NAME and name.isascii():
        return rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
    return pattern or re.escape(name.strip()[:_MAX_WORD])


def _before_tagline(name: str) -> str:
    return re.split(r": | [-–—|(]", name, maxsplit=1)[0]


def _without_legal_form(name: str) -> str:
    words = _WORD.findall(name)
    while words and words[-1].lower() in _LEGAL_FORMS:
        words.pop()
    return " ".join(words)
