"""Confirming each finding by a replay. The explorer and the rules meet only here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from skillsleuth.detectors import Judge
from skillsleuth.explorer.explorer import Explorer
from skillsleuth.model.finding import Finding
from skillsleuth.model.recording import Recording, Step


def confirm_findings(explorer: Explorer, judge: Judge, recording: Recording) -> None:
    """Leaves in the tree a short, replayed dialogue for each finding, which the judge prefers."""

    def shows(finding: Finding, steps: Sequence[Step]) -> bool:
        verdict = judge.judge(replace(recording, steps=tuple(steps)), only={finding.rule})
        return any(
            (other.fingerprint, other.severity, other.step)
            == (finding.fingerprint, finding.severity, steps[-1].id)
            for other in verdict.findings
        )

    def confirm_all() -> bool:
        findings = judge.judge(replace(recording, steps=explorer.steps())).findings
        return all(
            explorer.confirm(finding.step, partial(shows, finding))
            for finding in findings
            if finding.step is not None
        )

    # The first round fails if it exposes the snapshots. The second has none to expose.
    if not confirm_all():
        confirm_all()
