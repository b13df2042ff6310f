"""Hiding who a report is about.

A pseudonym is a keyed hash, so it is the same in every export of one database, and cannot be
found by hashing the names in a store's catalogue. Fingerprints and policy hashes could be, so they
are hashed again.
"""

import hmac
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import fields, is_dataclass, replace
from datetime import date, timedelta
from enum import Enum
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_origin

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.defect import Defect, DefectKind
from skillsleuth.model.finding import DataUse, Evidence, Finding, SkillReport, Verdict
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.paraphrase_test import ParaphraseTest
from skillsleuth.model.recording import Method, Recording, Step
from skillsleuth.model.run import Run
from skillsleuth.model.skill import PrivacyPolicy, Skill
from skillsleuth.model.turn import Part, ServiceCall, Turn
from skillsleuth.reports.export import Citation
from skillsleuth.reports.masking.addresses import addresses
from skillsleuth.reports.masking.mentions import mentions
from skillsleuth.reports.masking.names import NameKind, Names

Record = TypeVar("Record")
Replacement = tuple[int, int, str]

_DIGITS = 12
# Our own terms, which are left as they are. Every other field is masked, whenever it was added.
_TERMS: Mapping[type, tuple[str, ...]] = {
    Citation: ("product_version", "versions", "rules", "filter"),
    DataUse: ("label",),
    Finding: ("clause",),
    InteractionModel: ("fallback_sensitivity",),
    Method: ("transport", "resolver", "strategy", "isolation"),
    ParaphraseTest: ("resolver",),
    Recording: ("runtime",),
    Run: ("product_version", "versions"),
    ServiceCall: ("method", "permission"),
    Skill: ("category", "subcategory", "content_rating", "permissions", "interfaces", "unstated"),
    Turn: ("directives",),
    Verdict: ("checked",),
}
_TERMS_ANYWHERE = ("rule", "locale")
# Our own sentences, which a skill that is called "Help" must not garble.
_MESSAGES = frozenset("message fix reason problem notices excuse unread code unfinished".split())
# These quote a raw line of a broken file, which may hold names that could not be read from it.
_OF_BROKEN_FILES = (DefectKind.MANIFEST, DefectKind.MODEL)
_NOT_QUOTED = "(not quoted)"


class Pseudonyms:
    """`skills` are all those of the run, since any of them may be mentioned by any other."""

    def __init__(self, key: bytes, skills: Iterable[Skill] = ()) -> None:
        self._key = key
        self.names = Names(skills)

    def digest(self, text: str, digits: int = _DIGITS) -> str:
        return hmac.digest(self._key, text.encode(errors="surrogatepass"), "sha256").hex()[:digits]

    def fingerprint(self, fingerprint: str) -> str:
        return self.digest(fingerprint, 16)

    def skill(self, skill_id: str) -> str:
        return f"skill-{self.digest(skill_id)}"

    def developer(self, name: str) -> str:
        return name and f"developer-{self.digest(name)}"

    def mask(self, skill: Skill | None = None) -> "Mask":
        """For the records of that skill, or for those of no skill."""
        return Mask(self, skill)


class Mask:
    """Replaces the run's names, and every address, wherever they stand."""

    def __init__(self, pseudonyms: Pseudonyms, skill: Skill | None) -> None:
        self._pseudonyms = pseudonyms
        self._own = Names([skill] if skill else [])
        self._language = skill.language if skill else DEFAULT_LANGUAGE
        self._found: dict[tuple[str, bool], list[Replacement]] = {}

    def report(self, report: SkillReport) -> SkillReport:
        """Without its clips and images, whose words cannot be replaced."""
        return self.masked(replace(report, exhibits=()))

    def text(self, text: str, is_ours: bool = False) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, alias in self._replacements(text, is_ours):
            pieces += text[position:start], alias
            position = end
        return "".join(pieces) + text[position:]

    def masked(self, value: Record, field: str = "") -> Record:
        """Every string in a value, so that a field added later is covered too."""
        result: Any
        if isinstance(value, Enum | int | float | date | timedelta | None):
            result = value
        elif isinstance(value, str) and "fingerprint" in field:
            result = value and self._pseudonyms.fingerprint(value)
        elif isinstance(value, str):
            result = value and self.text(value, field in _MESSAGES)
        elif isinstance(value, tuple | list | Set):
            make: Any = getattr(value, "_make", type(value))  # a named tuple's
            result = make(self.masked(item, field) for item in value)
        elif isinstance(value, Mapping):
            result = {self.masked(k, field): self.masked(v, field) for k, v in value.items()}
        elif is_dataclass(value):
            result = self._record(value)
        else:
            result = b"" if isinstance(value, bytes) else self.text(str(value))
        return cast(Record, result)

    def _replacements(self, text: str, is_ours: bool = False) -> list[Replacement]:
        if (text, is_ours) not in self._found:
            is_stock = is_ours and text in _stock_fixes()
            self._found[text, is_ours] = [] if is_stock else self._find(text, is_ours)
        return self._found[text, is_ours]

    def _find(self, text: str, is_ours: bool) -> list[Replacement]:
        """An address goes whole, and so does a name that holds one, such as "Tides.com Daily"."""
        pseudonyms = self._pseudonyms
        found = [
            (start, end, f"address-{pseudonyms.digest(text[start:end])}")
            for start, end in addresses(text, self._language)
        ]
        for mention in mentions(text, self._own, pseudonyms.names, self._language, is_ours):
            name = mention.name
            alias = pseudonyms.skill if name.kind is NameKind.SKILL else pseudonyms.developer
            found.append((mention.start, mention.end, alias(name.owner)))
        apart: list[Replacement] = []
        for start, end, pseudonym in sorted(found, key=lambda each: (each[0], -each[1])):
            taken = apart[-1][1] if apart else 0
            if end > taken:  # of two that overlap, the second takes the words that are left
                apart.append((max(start, taken + text[taken].isspace()), end, pseudonym))
        return apart

    def _record(self, record: Any) -> Any:
        kind: type = type(record)
        if kind is Turn:  # no export shows these, and they are most of a recording
            record = replace(record, payloads=(), attributes={}, log="", ran=frozenset())
        changes = {name: self.masked(getattr(record, name), name) for name in _masked_fields(kind)}
        masked = replace(record, **changes)
        return _SPECIAL[kind](self, record, masked) if kind in _SPECIAL else masked

    def _skill(self, skill: Skill, masked: Skill) -> Skill:
        alias = self._pseudonyms.skill(skill.id)
        return replace(
            masked,
            id=alias,
            name=alias,
            developer=self._pseudonyms.developer(skill.developer),
            invocation_name=skill.invocation_name and alias,
            model=masked.model and replace(masked.model, invocation_name=alias),
        )

    def _policy(self, policy: PrivacyPolicy, masked: PrivacyPolicy) -> PrivacyPolicy:
        return replace(masked, sha256=policy.sha256 and self._pseudonyms.digest(policy.sha256, 64))

    def _step(self, step: Step, masked: Step) -> Step:
        """A state's label has lost the capitals and punctuation by which names are known."""
        pieces = step.state.split(" ", 1) if step.state else ()
        return replace(masked, state=" ".join(map(self._pseudonyms.digest, pieces)))

    def _part(self, part: Part, masked: Part) -> Part:
        """Without its markup if that splits a name with tags, or says how to pronounce it."""
        hidden = [part.text[start:end] for start, end, _ in self._replacements(part.text)]
        again = {part.markup[start:end] for start, end, _ in self._replacements(part.markup)}
        is_respelt = "<phoneme" in part.markup or "<sub" in part.markup
        is_safe = not hidden or (again.issuperset(hidden) and not is_respelt)
        return masked if is_safe else replace(masked, markup="")

    def _defect(self, defect: Defect, masked: Defect) -> Defect:
        return replace(masked, quote=_NOT_QUOTED) if defect.kind in _OF_BROKEN_FILES else masked

    def _finding(self, finding: Finding, masked: Finding) -> Finding:
        if finding.rule not in _OF_BROKEN_FILES:
            return masked
        return replace(masked, evidence=replace(masked.evidence, text=_NOT_QUOTED, span=None))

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


_SPECIAL: Mapping[type, Callable[[Mask, Any, Any], Any]] = {
    Skill: Mask._skill,
    PrivacyPolicy: Mask._policy,
    Step: Mask._step,
    Part: Mask._part,
    Defect: Mask._defect,
    Finding: Mask._finding,
    Evidence: Mask._evidence,
}


@cache
def _masked_fields(kind: type) -> list[str]:
    ours = (*_TERMS.get(kind, ()), *_TERMS_ANYWHERE)
    return [
        field.name
        for field in fields(kind)
        if field.init and field.name not in ours and get_origin(field.type) is not Literal
    ]


@cache
def _stock_fixes() -> frozenset[str]:
    return frozenset(entry["fix"] for entry in catalogue().values())
