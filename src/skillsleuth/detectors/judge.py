"""Runs the rules over a recording, and turns what they saw into one finding for each fault."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import replace

from skillsleuth.corpora.rules import chat_wording
from skillsleuth.detectors.case import IMPORTED, Case
from skillsleuth.detectors.data_uses import data_uses
from skillsleuth.detectors.reader import Reader
from skillsleuth.detectors.registry import load_registry
from skillsleuth.detectors.rule import Hit, NotApplicable, Rule
from skillsleuth.detectors.wording import about_a_bot, series, trigger
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.finding import (
    Confidence,
    DataUse,
    Finding,
    NotChecked,
    Severity,
    Suppressed,
    Verdict,
)
from skillsleuth.model.recording import Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Speaker

IN_BASELINE = "in the baseline"
_CEILING = {
    Confidence.HIGH: Severity.ERROR,
    Confidence.MEDIUM: Severity.WARNING,
    Confidence.LOW: Severity.NOTE,
}


def fingerprint(rule_id: str, skill_id: str, subject: str) -> str:
    key = "\0".join((rule_id, skill_id, subject))
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]


class Judge:
    """Keep one for many recordings: it remembers what it has read."""

    def __init__(self, engines: Engines, settings: RuleSettings = RuleSettings()) -> None:  # noqa: B008
        self._settings = settings
        self._reader = Reader(engines, settings)
        self._registry = load_registry()
        broken = {entry.rule for entry in self._registry.broken}
        for rule_id in sorted({*settings.disabled, *settings.severities} - broken):
            self._registry.find(rule_id)

    def judge(self, recording: Recording, *, only: Collection[str] | None = None) -> Verdict:
        def wanted(rule_id: str) -> bool:
            return rule_id not in self._settings.disabled and (only is None or rule_id in only)

        case = Case(recording, self._reader)
        findings: list[Finding] = []
        not_checked = [entry for entry in self._registry.broken if wanted(entry.rule)]
        checked = []
        for rule in self._registry.rules.values():
            if not wanted(rule.id) or recording.skill.platform not in rule.platforms:
                continue
            if rule.judges_paraphrases != (recording.paraphrases is not None):
                continue
            if recording.answers is not None and not rule.judges_answers:
                continue
            applies = _run(rule, case, findings)
            gaps = case.take_gaps()
            if applies and gaps:
                not_checked += [NotChecked(rule.id, reason) for reason in gaps]
            elif applies:
                checked.append(rule.id)
        shown, suppressed = self._filter(findings)
        is_audit = recording.paraphrases is None and recording.answers is None
        uses = _data_uses(case) if only is None and is_audit else ()
        return Verdict(shown, tuple(not_checked), suppressed, tuple(checked), uses)

    def _filter(self, found: list[Finding]) -> tuple[tuple[Finding, ...], tuple[Suppressed, ...]]:
        settings = self._settings
        graded = (replace(f, severity=settings.severities.get(f.rule, f.severity)) for f in found)
        shown, suppressed = [], []
        for finding in sorted(graded, key=lambda finding: -finding.severity.rank):
            if finding.fingerprint in settings.ignored:
                suppressed.append(Suppressed(finding, settings.ignored[finding.fingerprint]))
            elif finding.fingerprint in settings.baseline:
                suppressed.append(Suppressed(finding, IN_BASELINE))
            else:
                shown.append(finding)
        return tuple(shown), tuple(suppressed)


def _run(rule: Rule, case: Case, findings: list[Finding]) -> bool:
    """Add the rule's findings, those made before it threw included. False if it does not apply."""
    hits: list[Hit] = []
    try:
        try:
            hits.extend(rule.check(case))
        finally:
            if hits:
                findings += (_finding(rule, hit, case) for hit in _one_per_fault(rule, hits, case))
    except NotApplicable:
        return False
    except EngineMissingError as error:
        case.not_checked(str(error))
    except Exception as error:
        case.not_checked(f"the rule failed with {type(error).__name__}: {error}")
    return True


def _data_uses(case: Case) -> tuple[DataUse, ...]:
    try:
        return data_uses(case)
    except Exception:  # the privacy rules do the same work, and have reported the failure
        return ()


def _one_per_fault(rule: Rule, hits: Iterable[Hit], case: Case) -> list[Hit]:
    def weakness(hit: Hit) -> tuple[object, ...]:
        return (-_severity(rule, hit).rank, case.preference(hit.step))

    by_subject: dict[str, list[Hit]] = {}
    for hit in hits:
        by_subject.setdefault(hit.subject, []).append(hit)
    by_cause: dict[tuple[str, str], list[Hit]] = {}
    # In the order of subjects, not of dialogues, so that the fingerprint outlasts a new seed.
    for subject in sorted(by_subject):
        best = min(by_subject[subject], key=weakness)
        by_cause.setdefault((best.cause, "" if best.cause else subject), []).append(best)
    return [_fold(rule, alike) for alike in by_cause.values()]


def _fold(rule: Rule, alike: list[Hit]) -> Hit:
    first = max(alike, key=lambda hit: _severity(rule, hit).rank)
    others = {trigger(hit.step) for hit in alike if hit.step}
    if first.step is None or not (others := others - {trigger(first.step)}):
        return first
    return replace(first, message=f"{first.message} The same goes for {series(sorted(others))}.")


def _confidence(hit: Hit) -> Confidence:
    unsure_who = hit.step is not None and hit.step.turn.speaker is Speaker.UNKNOWN
    return Confidence.MEDIUM if unsure_who and hit.confidence is Confidence.HIGH else hit.confidence


def _doubt(hit: Hit, case: Case) -> str:
    """Other tools' logs often file one skill's words under another."""
    is_unsure = hit.step is not None and hit.step.turn.speaker is Speaker.UNKNOWN
    is_imported = case.recording.method.transport == IMPORTED
    return " The log does not prove that this skill spoke." if is_unsure and is_imported else ""


def _severity(rule: Rule, hit: Hit) -> Severity:
    ceiling = _CEILING[_confidence(hit)]
    return min(hit.severity or rule.severity, ceiling, key=lambda severity: severity.rank)


def _finding(rule: Rule, hit: Hit, case: Case) -> Finding:
    finding = Finding(
        rule=rule.id,
        severity=_severity(rule, hit),
        confidence=_confidence(hit),
        message=hit.message + _doubt(hit, case),
        fix=hit.fix or rule.fix,
        clause=hit.clause or rule.clause,
        subject=hit.subject,
        fingerprint=fingerprint(rule.id, case.skill.id, hit.subject),
        evidence=hit.evidence,
        reproduce=hit.reproduce,
    )
    if case.skill.platform is Platform.CHAT:
        fix = hit.fix or chat_wording("fixes").get(rule.id, rule.fix)
        finding = replace(finding, message=about_a_bot(finding.message), fix=about_a_bot(fix))
    if hit.step is None:
        return finding
    return replace(
        finding,
        reproduce=tuple(step.turn.said for step in case.recording.path_to(hit.step)),
        scenario=hit.step.scenario,
        step=hit.step.id,
        confirmed=hit.step.replayed,
    )
