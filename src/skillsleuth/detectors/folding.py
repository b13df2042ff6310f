"""From all that a rule saw to one finding for each fault."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillsleuth.corpora.rules import chat_wording
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import Rule
from skillsleuth.detectors.wording import about_a_bot, series, trigger
from skillsleuth.model.dialogue import earlier_turns
from skillsleuth.model.finding import Confidence, Finding, Member, Severity, digest
from skillsleuth.model.limits import MAX_QUOTED_TURNS
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Speaker

SAME_GOES_FOR = " The same goes for "
_CEILING = {
    Confidence.HIGH: Severity.ERROR,
    Confidence.MEDIUM: Severity.WARNING,
    Confidence.LOW: Severity.NOTE,
}

# The subjects that share a cause, each with its hits, the best evidence first.
Group = dict[str, list[Hit]]


def grouped(rule: Rule, hits: Iterable[Hit], case: Case) -> list[Group]:
    by_subject: Group = {}
    for hit in sorted(
        hits, key=lambda h: (-severity_of(rule, h).rank, case.transcript.preference(h.step))
    ):
        by_subject.setdefault(hit.subject, []).append(hit)
    by_cause: dict[tuple[str, str], Group] = {}
    # In the order of subjects, not of dialogues, so that the fingerprint outlasts a new seed.
    for subject in sorted(by_subject):
        cause = by_subject[subject][0].cause
        by_cause.setdefault((cause, "" if cause else subject), {})[subject] = by_subject[subject]
    return list(by_cause.values())


def fold(rule: Rule, group: Group, case: Case, *, is_whole: bool) -> Finding:
    """Unless it `is_whole`, its dialogue may be shortened."""
    alike = [hits[0] for hits in group.values()]
    first = max(alike, key=lambda hit: severity_of(rule, hit).rank)
    message, fix, step = first.message, first.fix or rule.fix, first.step
    is_every_request = step is not None and any(fault.at_load for fault in step.turn.faults)
    others = set(map(_request, alike)) - {_request(first), ""} if step else set()
    if others and not is_every_request:
        message += f"{SAME_GOES_FOR}{series(sorted(others))}."
    if _is_of_unknown_speaker(first) and case.transport.is_log:
        # Other tools' logs often file one skill's words under another.
        message += " The log does not prove that this skill spoke."
    if case.skill.platform is Platform.CHAT:
        message = about_a_bot(message)
        fix = about_a_bot(first.fix or chat_wording("fixes").get(rule.id, rule.fix))
    finding = Finding(
        rule=rule.id,
        severity=severity_of(rule, first),
        confidence=_confidence(first),
        message=message,
        fix=fix,
        clause=first.clause or rule.clause,
        subject=first.subject,
        fingerprint=digest(rule.id, case.skill.id, first.subject),
        evidence=first.evidence,
        reproduce=_dialogue(step, case, is_whole) if step else first.reproduce,
        members=tuple(map(_member, group.values())),
    )
    if step is None:
        return finding
    return replace(finding, scenario=step.scenario, step=step.id, confirmed=step.replayed)


def _request(hit: Hit) -> str:
    return hit.request or (trigger(hit.step) if hit.step else "")


def _member(hits: Sequence[Hit]) -> Member:
    by_place = {hit.crash.place: hit.crash for hit in reversed(hits) if hit.crash}
    return Member(hits[0].subject, tuple(by_place[place] for place in sorted(by_place)))


def _is_of_unknown_speaker(hit: Hit) -> bool:
    return hit.step is not None and hit.step.turn.speaker is Speaker.UNKNOWN


def _confidence(hit: Hit) -> Confidence:
    is_overstated = hit.confidence is Confidence.HIGH and _is_of_unknown_speaker(hit)
    return Confidence.MEDIUM if is_overstated else hit.confidence


def severity_of(rule: Rule, hit: Hit) -> Severity:
    ceiling = _CEILING[_confidence(hit)]
    return min(hit.severity or rule.severity, ceiling, key=lambda severity: severity.rank)


def _dialogue(step: Step, case: Case, is_whole: bool) -> tuple[str, ...]:
    """Only an imported one is ever shortened: it cannot be replayed, and may be of any length."""
    may_shorten = case.transport.is_log and not is_whole
    path = case.recording.path_to(step, MAX_QUOTED_TURNS if may_shorten else None)
    words = tuple(each.turn.said for each in path)
    before = path[0].parent
    return words if before is None else (earlier_turns(case.shared(_depths)[before]), *words)


def _depths(case: Case) -> list[int]:
    depths: list[int] = []
    for step in case.recording.steps:
        depths.append(1 if step.parent is None else depths[step.parent] + 1)
    return depths
