"""What a new verdict says about an old finding."""

from collections.abc import Iterable, Sequence

from skillsleuth.model.finding import Finding, Verdict
from skillsleuth.model.turn import Turn
from skillsleuth.workflows.replay.records import Replay, ReplayStatus


def still_there(finding: Finding, turns: Sequence[Turn] = ()) -> Replay:
    return Replay(ReplayStatus.STILL_THERE, finding.message, turns, finding, finding.scenario)


def could_not_run(reason: str, turns: Sequence[Turn] = ()) -> Replay:
    return Replay(ReplayStatus.COULD_NOT_RUN, reason, turns)


def worst(results: Iterable[Replay]) -> Replay:
    seen = []
    for result in results:
        if result.outcome is ReplayStatus.STILL_THERE:
            return result
        seen.append(result)
    return next((each for each in seen if each.outcome is ReplayStatus.COULD_NOT_RUN), seen[0])


def same_fault(old: Finding, verdict: Verdict, last_step: int | None) -> Finding | None:
    """The same rule broken in the same turn counts too: a crash may have moved a line down."""
    subjects = {old.subject, *(member.subject for member in old.members)}
    alike = (f for f in verdict.findings if f.step is not None and f.step == last_step)
    same = (f for f in verdict.all_findings if subjects & {m.subject for m in f.members})
    return next(same, None) or next(alike, None)


def new_gap(finding: Finding, before: Verdict, now: Verdict) -> str:
    known = () if finding.rule in now.failed else before.not_checked
    gaps = (g for g in now.not_checked if g.rule == finding.rule and g not in known)
    return next((f"the rule was not checked: {gap.reason}" for gap in gaps), "")
