"""Runs the rules over a recording, and sets aside the findings that the user chose to hide."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from skillsleuth.detectors.analyzer import Analyzer
from skillsleuth.detectors.baseline import Baseline, Comparison, new_crashes
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.data_uses import data_uses
from skillsleuth.detectors.folding import Group, fold, grouped, severity_of
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.registry import load_registry
from skillsleuth.detectors.rule import NotApplicable, Rule
from skillsleuth.detectors.wording import trigger
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.finding import (
    Crash,
    DataUse,
    Finding,
    NotChecked,
    Severity,
    Suppressed,
    Verdict,
    digest,
    with_status,
)
from skillsleuth.model.limits import MAX_WHOLE_DIALOGUES
from skillsleuth.model.recording import Recording, RecordingKind
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.transport import Capabilities

IN_BASELINE = "in the baseline"
SILENCED = "switched off by skillsleuth.toml"
_READ_THE_POLICY = {f"{kind}-privacy-policy" for kind in ("invalid", "incomplete", "deceptive")}

# A finding, and why it is hidden; None if it is shown.
Judged = tuple[Finding, str | None]


class Judge:
    """Keep one for many recordings: it remembers what it has read."""

    def __init__(
        self,
        engines: Engines,
        settings: RuleSettings,
        capabilities_of: Callable[[str], Capabilities],
    ) -> None:
        """`capabilities_of` says what the transport of a given name could see."""
        self._capabilities_of = capabilities_of
        self._settings = settings
        self._analyzer = Analyzer(engines, settings)
        self._registry = load_registry()
        self._baseline = Baseline(settings)
        broken = {entry.rule for entry in self._registry.broken}
        named = {*settings.disabled, *settings.silenced, *settings.severities}
        for rule_id in sorted(named - broken):
            self._registry.find(rule_id)

    def judge(self, recording: Recording, *, only: Collection[str] | None = None) -> Verdict:
        def wanted(rule_id: str) -> bool:
            return rule_id not in self._settings.disabled and (only is None or rule_id in only)

        recording = with_status(recording)
        case, baseline = self._case(recording), self._baseline.of(recording)
        judged: list[Judged] = []
        not_checked = [entry for entry in self._registry.broken if wanted(entry.rule)]
        failed = {entry.rule for entry in not_checked}
        checked = []
        for rule in self._registry.rules.values():
            if not (wanted(rule.id) and _fits(rule, recording)):
                continue
            errors: list[Exception] = []
            hits = _hits(rule, case, errors)
            try:
                for n, group in enumerate(self._grouped(rule, hits or (), case)):
                    judged += self._sort_out(rule, group, case, baseline, n < MAX_WHOLE_DIALOGUES)
            except Exception as error:  # a plug-in may yield anything
                errors.append(error)
            for thrown in errors:
                case.not_checked(f"the rule failed with {type(thrown).__name__}: {thrown}")
                failed.add(rule.id)
            gaps, applies = case.take_gaps(), hits is not None
            if applies and not gaps:
                checked.append(rule.id)
            elif applies and rule.id not in self._settings.silenced:
                not_checked += [NotChecked(rule.id, reason) for reason in gaps]
        judged += self._behind_the_stand_in(recording, judged, only)
        judged.sort(key=lambda pair: -pair[0].severity.rank)
        is_audit = recording.kind is RecordingKind.AUDIT
        return Verdict(
            findings=tuple(finding for finding, reason in judged if reason is None),
            not_checked=tuple(not_checked),
            suppressed=tuple(Suppressed(f, reason) for f, reason in judged if reason is not None),
            checked=tuple(checked),
            data_uses=_data_uses(case) if only is None and is_audit else (),
            fixed=baseline.fixed(checked),
            notices=tuple(filter(None, (*_choices(self._settings), baseline.notice))),
            failed=tuple(sorted(failed - self._settings.silenced)),
        )

    def hits(self, recording: Recording, finding: Finding) -> Group:
        """Each sight of the fault that a finding stands for."""
        rule, case = self._registry.rules.get(finding.rule), self._case(recording)
        groups = self._grouped(rule, _hits(rule, case, []) or (), case) if rule else []
        if subjects := {member.subject for member in finding.members}:
            return {s: hits for group in groups for s, hits in group.items() if s in subjects}
        return next((group for group in groups if finding.subject in group), {})

    def _case(self, recording: Recording) -> Case:
        return Case(recording, self._analyzer, self._capabilities_of(recording.method.transport))

    def _grouped(self, rule: Rule, hits: Iterable[Hit], case: Case) -> list[Group]:
        """In such a way that each fingerprint which the user has stored goes on matching."""
        settings = self._settings
        ids = {case.skill.id, *settings.other_ids}
        in_baseline = ids | {known.skill_id for known in settings.known}

        def is_ignored(subject: str) -> bool:
            return any(digest(rule.id, each, subject) in settings.ignored for each in ids)

        def is_stored(subject: str) -> bool:
            fingerprints = (digest(rule.id, each, subject) for each in in_baseline)
            return is_ignored(subject) or not settings.baseline.isdisjoint(fingerprints)

        def as_stored(hit: Hit) -> Hit:
            """Release 0.1.0 named every fault of a turn for the turn's first request."""
            if not (hit.request and hit.step) or is_stored(hit.subject):
                return hit
            former = trigger(hit.step) + hit.subject.removeprefix(hit.request)
            return replace(hit, subject=former) if is_stored(former) else hit

        groups = grouped(rule, map(as_stored, hits), case)
        if not settings.ignored:
            return groups
        # A finding has the fingerprint of its first subject, and a longer search finds more.
        return [{s: g[s] for s in sorted(g, key=is_ignored, reverse=True)} for g in groups]

    def _sort_out(
        self,
        rule: Rule,
        group: Group,
        case: Case,
        baseline: Comparison,
        is_whole: bool,
        salt: tuple[str, ...] = (),
    ) -> Iterator[Judged]:
        """A crash that joins a dismissed or ignored finding gets a fingerprint with more `salt`."""
        settings, grade = self._settings, self._settings.severities.get(rule.id)

        def severity(hit: Hit) -> Severity:
            return grade or severity_of(rule, hit)

        def folded(part: Group) -> Finding:
            finding = fold(rule, part, case, is_whole=is_whole)
            fingerprint = digest(rule.id, case.skill.id, finding.subject, *salt)
            return replace(finding, severity=grade or finding.severity, fingerprint=fingerprint)

        new, known = baseline.split(rule.id, group, severity)
        finding = folded(group)
        if self._why_hidden(finding, case, salt) is not None:
            new, known = group, {}
        elif new and settings.baseline:
            finding = folded(new)
        if new:
            reason = self._why_hidden(finding, case, salt)
            old, fresh = _apart(new, settings.hidden.get(finding.fingerprint, ()))
            if not fresh:
                yield finding, reason
            else:
                if old:
                    yield replace(folded(old), fingerprint=finding.fingerprint), reason
                yield from self._sort_out(rule, fresh, case, baseline, is_whole, (*salt, "later"))
        if known:
            yield folded(known), IN_BASELINE

    def _why_hidden(self, finding: Finding, case: Case, salt: tuple[str, ...]) -> str | None:
        settings = self._settings
        for skill_id in (case.skill.id, *settings.other_ids):
            fingerprint = digest(finding.rule, skill_id, finding.subject, *salt)
            if fingerprint in settings.ignored:
                return settings.ignored[fingerprint]
        return SILENCED if finding.rule in settings.silenced else None

    def _behind_the_stand_in(
        self, recording: Recording, judged: list[Judged], only: Collection[str] | None
    ) -> list[Judged]:
        """What the published policy would add to the findings, were no file read in its place."""
        skill = recording.skill
        rules = _READ_THE_POLICY if only is None else _READ_THE_POLICY.intersection(only)
        if skill.published_policy is None or not rules:
            return []
        published = replace(skill, privacy_policy=skill.published_policy, published_policy=None)
        found = self.judge(replace(recording, skill=published), only=rules).all_findings
        known = {finding.fingerprint for finding, _ in judged}
        reason = f"{skill.privacy_policy.file} stands in for the published policy"
        return [(finding, reason) for finding in found if finding.fingerprint not in known]


def _apart(group: Group, known: Sequence[Crash]) -> tuple[Group, Group]:
    """The hits that these crashes account for, and the others."""
    fresh = {hit.crash for hit in new_crashes([h for hs in group.values() for h in hs], known)}
    old: Group = {}
    new: Group = {}
    for subject, hits in group.items():
        for hit in hits:
            (new if hit.crash in fresh else old).setdefault(subject, []).append(hit)
    return old, new


def _fits(rule: Rule, recording: Recording) -> bool:
    return recording.skill.platform in rule.platforms and recording.kind in rule.judges


def _hits(rule: Rule, case: Case, errors: list[Exception]) -> list[Hit] | None:
    """Those made before the rule threw included. None if it does not apply."""
    hits: list[Hit] = []
    case.languages = rule.languages
    try:
        hits.extend(rule.check(case))
    except NotApplicable:
        return hits or None
    except EngineMissingError as error:
        case.not_checked(str(error))
    except Exception as error:
        errors.append(error)
    return hits


def _data_uses(case: Case) -> tuple[DataUse, ...]:
    try:
        return data_uses(case)
    except Exception:  # the privacy rules do the same work, and have reported the failure
        return ()


def _choices(settings: RuleSettings) -> Iterator[str]:
    """Whoever reads a clean report must be able to see what it was told to leave out."""
    if settings.disabled:
        yield f"Rules that were disabled, and did not run: {', '.join(sorted(settings.disabled))}."
    if settings.silenced:
        yield f"Rules {SILENCED}: {', '.join(sorted(settings.silenced))}."
    if grades := [f"{rule} as {grade}" for rule, grade in sorted(settings.severities.items())]:
        yield f"Rules graded by skillsleuth.toml: {', '.join(grades)}."
    if settings.ignored:
        yield f"Fingerprints under [ignore] in skillsleuth.toml: {len(settings.ignored)}."
