"""The failures of a paraphrase test, as one finding for each intent and way of failing."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from skillsleuth.corpora.paraphrase_test import threshold
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import series
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.paraphrase_test import Cause, Trial, TrialResult
from skillsleuth.model.recording import is_local_resolver

EXAMPLES = 3
UNRECOGNISED = "paraphrase-unrecognised"
MISROUTED = "paraphrase-misrouted"
WRONG_SLOT = "paraphrase-wrong-slot"


def fault_of(trial: Trial) -> tuple[str, str] | None:
    """The rule and the subject of the finding that a failure belongs to."""
    meant = trial.probe.intent
    if trial.result.is_misroute:
        return MISROUTED, f"{meant} > {trial.reached}"
    if trial.result is TrialResult.WRONG_SLOT:
        return WRONG_SLOT, meant
    return (UNRECOGNISED, meant) if trial.result.is_failure else None


@dataclass(frozen=True, slots=True)
class _Group:
    """Trials that fail alike, the best evidence first, and how many their intent had in all."""

    trials: Sequence[Trial]
    tested: int

    def describe(self, one: str, several: str) -> str:
        count, intent = len(self.trials), self.trials[0].probe.intent
        wordings = "wording" if self.tested == 1 else "wordings"
        return f"{count} of {self.tested} {wordings} of {intent} {one if count == 1 else several}"

    @property
    def examples(self) -> str:
        quoted = ", ".join(f'"{trial.probe.said}"' for trial in self.trials[:EXAMPLES])
        return quoted + (" and more" if len(self.trials) > EXAMPLES else "")


@built_in(UNRECOGNISED)
def unrecognised(case: Case) -> Iterator[Hit]:
    def message(group: _Group) -> str:
        if group.trials[0].result is TrialResult.FALLBACK:
            return f"{group.describe('falls', 'fall')} back: {group.examples}."
        return f"{group.describe('activates', 'activate')} no intent: {group.examples}."

    return _hits(case, UNRECOGNISED, message)


@built_in(MISROUTED)
def misrouted(case: Case) -> Iterator[Hit]:
    def message(group: _Group) -> str:
        first, kinds = group.trials[0], Counter(trial.result for trial in group.trials)
        counts = ", ".join(f"{n} {kind}" if len(kinds) > 1 else kind for kind, n in kinds.items())
        why = f" {_explanation(first.cause, len(group.trials))}" if first.cause else ""
        reach = group.describe("reaches", "reach")
        return f"{reach} {first.reached} ({counts}): {group.examples}.{why}"

    return _hits(case, MISROUTED, message)


@built_in(WRONG_SLOT)
def wrong_slot(case: Case) -> Iterator[Hit]:
    def message(group: _Group) -> str:
        first = group.trials[0]
        get = group.describe("gets", "get")
        return f'{get} a slot wrong. In "{first.probe.said}", {first.reason}.'

    return _hits(case, WRONG_SLOT, message)


def _hits(case: Case, rule: str, message: Callable[[_Group], str]) -> Iterator[Hit]:
    test, skill = case.recording.paraphrases, case.skill
    if test is None:
        raise NotApplicable
    if not test.trials or case.recording.coverage.unexplored:
        case.not_checked("the test was cut short" if test.trials else "no wording was tested")
    tested = Counter(trial.probe.intent for trial in test.counted)
    groups: dict[str, list[Trial]] = {}
    for trial in sorted(test.failures, key=_weakness):
        if (fault := fault_of(trial)) and fault[0] == rule:
            groups.setdefault(fault[1], []).append(trial)
    opening = (f"open {skill.invocation_name}",) if skill.invocation_name else ()
    for subject, trials in groups.items():
        group, first = _Group(trials, tested[trials[0].probe.intent]), trials[0]
        is_rare = len(trials) < threshold("warning_share") * group.tested
        yield Hit(
            subject,
            message(group),
            _quote(case, first),
            confidence=Confidence.MEDIUM if is_local_resolver(test.resolver) else Confidence.HIGH,
            severity=Severity.NOTE if is_rare else None,
            reproduce=(*opening, first.probe.said),
        )


def _weakness(trial: Trial) -> tuple[object, ...]:
    cause = trial.cause
    return cause is None, not (cause and cause.words), -round(trial.probe.score or 1.0, 1)


def _explanation(cause: Cause, failures: int) -> str:
    it = "It" if failures == 1 else "The first"
    samples = series([f'"{sample}"' for sample in cause.samples])
    if not cause.words:
        return f"{it} is drawn by that intent's sample{'s' * (len(cause.samples) > 1)} {samples}."
    words = series([f'"{word}"' for word in cause.words])
    return f"{it} is drawn by {words} in that intent's sample {samples}."


def _quote(case: Case, trial: Trial) -> Evidence:
    """The sample to look at: the one that misleads, or else the one that was paraphrased."""
    if trial.cause is None:
        return case.in_model(trial.probe.seed or trial.probe.intent)
    sample, word = trial.cause.samples[0], "".join(trial.cause.words[:1])
    found = re.search(rf"(?<!\S){re.escape(word)}(?!\S)", sample) if word else None
    return replace(case.in_model(sample), span=found.span() if found else None)
