"""Saying an audit finding's dialogues again, or auditing again where they prove nothing."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from rapidfuzz import fuzz

from skillsleuth.corpora.personas import recorded_persona
from skillsleuth.detectors import Hit, Judge
from skillsleuth.language.engines import Engines
from skillsleuth.listings.subject import Subject, read_subject
from skillsleuth.model.defect import DefectKind
from skillsleuth.model.events import Listener, Working
from skillsleuth.model.finding import Member, Verdict, with_status
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Recording, Status, Step, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.net.models import ModelCache
from skillsleuth.transports.registry import capabilities_of, connector_for
from skillsleuth.workflows.audit.resources import AuditResources
from skillsleuth.workflows.audit.run import Auditor, Talk
from skillsleuth.workflows.crawl.listed import is_listed, listed_subject
from skillsleuth.workflows.replay.outcomes import (
    could_not_run,
    new_gap,
    same_fault,
    still_there,
    worst,
)
from skillsleuth.workflows.replay.records import Replay, ReplayStatus, StoredFinding
from skillsleuth.workflows.results.origins import is_own
from skillsleuth.workflows.results.settings import new_judge

PLACES_TRIED = 5  # for each subject of a finding
PROGRAM_TRIES = 30  # its chance is its own, so one good answer proves little
SAME_ANSWER = 55  # out of 100: an answer may be reworded, but not be another one


def replay_dialogues(
    seen: StoredFinding, folder: Path | None, options: AuditOptions, listener: Listener
) -> Replay:
    finding, before = seen.finding, seen.report.recording
    connector_for(options).check()
    subject = _subject(seen, folder, options)
    settings = RuleSettings(detectors=options.detectors, toxicity=options.toxicity)
    judge = new_judge(Engines(ModelCache(options.offline, listener)), settings)
    group = judge.hits(before, finding)
    # A finding that an earlier release stored does not list its members.
    seen = replace(seen, finding=replace(finding, members=tuple(map(Member, group))))
    with closing(AuditResources(options, listener)) as resources:
        auditor = Auditor(resources, subject, options)
        dialogues = _dialogues(seen, group.values(), judge)
        if dialogues is None:
            now = with_status(auditor.report(subject.skills[0]).recording)
            return _audit_again(seen, now, judge)
        listener(Working("Replaying"))
        skill = auditor.with_policy(subject.skills[0])
        dialogues *= PROGRAM_TRIES if subject.command(options) else 1
        with auditor.talking(skill, recorded_persona(before.persona, skill.locale)) as talk:
            return worst(_say_again(seen, each, skill, talk, judge) for each in dialogues)


@dataclass(frozen=True, slots=True)
class _Dialogue:
    """A way to the fault, and the verdict on it alone. One that is not named may lead elsewhere."""

    path: Sequence[Step]
    control: Verdict
    is_named: bool


def _dialogues(
    seen: StoredFinding, subjects: Iterable[list[Hit]], judge: Judge
) -> list[_Dialogue] | None:
    """To each thing that the finding names, and a few other places where the fault showed.

    None if an old dialogue does not show the fault by itself: a new one then proves nothing.
    """
    before, dialogues = seen.report.recording, []
    for hits in subjects:
        places: dict[str, Hit] = {}
        for hit in hits:
            places.setdefault(hit.crash.place if hit.crash else hit.evidence.text, hit)
        for hit in islice(places.values(), PLACES_TRIED):
            path = before.path_to(hit.step) if hit.step else []
            control = _judged(seen, judge, before.skill, path, [step.turn for step in path])
            if same_fault(seen.finding, control, len(path) - 1):
                dialogues.append(_Dialogue(path, control, is_named=hit is hits[0]))
            elif hit is hits[0]:
                return None
    return dialogues or None


def _say_again(
    seen: StoredFinding, dialogue: _Dialogue, skill: Skill, talk: Talk, judge: Judge
) -> Replay:
    path = dialogue.path
    scenario = path[-1].scenario if path else Scenario()
    turns = talk(scenario, [step.turn.said for step in path])
    verdict = _judged(seen, judge, skill, path, turns)
    if again := same_fault(seen.finding, verdict, len(path) - 1):
        return still_there(again, turns)
    doubt = _departure(path, turns) or new_gap(seen.finding, dialogue.control, verdict)
    if doubt and dialogue.is_named:
        return Replay(ReplayStatus.COULD_NOT_RUN, doubt, turns, scenario=scenario)
    return Replay(ReplayStatus.FIXED, turns=turns, scenario=scenario)


def _judged(
    seen: StoredFinding, judge: Judge, skill: Skill, path: Sequence[Step], turns: Sequence[Turn]
) -> Verdict:
    before = seen.report.recording
    steps = tuple(
        replace(step, id=index, parent=index - 1 if index else None, turn=turn, replayed=True)
        for index, (step, turn) in enumerate(zip(path, turns, strict=True))
    )
    # What was seen as the code was installed is no part of a dialogue, and may be mended by now.
    recording = replace(before, skill=skill, steps=steps, defects=None)
    return judge.judge(_renamed(recording, before.skill.id), only={seen.finding.rule})


def _subject(seen: StoredFinding, given: Path | None, options: AuditOptions) -> Subject:
    """The skill as it is now: in its folder, or in the catalogue that listed it."""
    if is_listed(seen.origin):
        return listed_subject(seen.origin, seen.report.recording, seen.finding, given)
    transport = capabilities_of(options.via)
    subject = read_subject(given or Path(seen.origin.folder), options, transport)
    if given or is_own(seen.origin) or not transport.live:
        return subject
    # Scripted replies open what the guard holds back, so a stranger's database may not pick them.
    return replace(subject, config=subject.config.model_copy(update={"replies": ()}))


def _audit_again(seen: StoredFinding, now: Recording, judge: Judge) -> Replay:
    verdict = judge.judge(_renamed(now, seen.report.recording.skill.id), only={seen.finding.rule})
    if again := same_fault(seen.finding, verdict, None):
        path = [] if again.step is None else now.path_to(now.steps[again.step])
        return still_there(again, [step.turn for step in path])
    is_whole = (
        now.status is Status.COMPLETE and now.coverage.stop_reason is not StopReason.TIME_BUDGET
    )
    needs_only_to_run = seen.finding.rule in set(DefectKind) and now.status is not Status.FAILED
    if not (is_whole or needs_only_to_run):
        return could_not_run(now.problem or "the time budget ran out")
    if seen.finding.reproduce and now.coverage.stop_reason is StopReason.TURN_BUDGET:
        return could_not_run("the turn budget ran out before it was seen again")
    if gap := new_gap(seen.finding, seen.report.verdict, verdict):
        return could_not_run(gap)
    return Replay(ReplayStatus.FIXED, "a whole new audit does not find it")


def _renamed(recording: Recording, skill_id: str) -> Recording:
    """The id is part of the fingerprint, and may be the name of a folder that has moved."""
    return replace(recording, skill=replace(recording.skill, id=skill_id))


def _departure(path: Sequence[Step], turns: Sequence[Turn]) -> str:
    """Why these words no longer get to where the fault was; empty if they do."""
    for step, turn in zip(path, turns, strict=True):
        was = step.turn
        if turn.said != was.said:
            return f'"{was.said}" was held back, as it might now buy something or reach a person'
        if excused := next((f for f in turn.faults if f.is_failure and f.excuse), None):
            return f'"{turn.said}" failed through no fault of the skill\'s: {excused.excuse}'
        if turn.threw and (step is path[-1] or not was.threw):
            error = next(fault.message for fault in turn.faults if fault.is_failure)
            return f'the skill fails at "{turn.said}": {error}'
        unheard = turn.speaker is Speaker.PLATFORM and was.speaker is not Speaker.PLATFORM
        strays = (turn.intent, turn.session_ended) != (was.intent, was.session_ended) or (
            turn.heard != was.heard and fuzz.token_set_ratio(turn.heard, was.heard) < SAME_ANSWER
        )
        if unheard or (strays and step is not path[-1]):
            return f'"{turn.said}" now leads somewhere else; audit the skill again'
    return ""
