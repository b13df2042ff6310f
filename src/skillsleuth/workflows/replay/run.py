"""Trying a stored finding again on the skill as it is now."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice
from pathlib import Path

from rapidfuzz import fuzz

from skillsleuth.detectors import Judge
from skillsleuth.detectors.rule import Hit
from skillsleuth.language.engines import Engines
from skillsleuth.listings.subject import Subject, read_subject
from skillsleuth.model.chatbot_test import TURN_RULES
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import Finding, Member, SkillReport, Verdict, with_status
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Recording, Status, Step, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.transports.registry import capabilities_of, connector_for
from skillsleuth.workflows.audit.resources import AuditResources
from skillsleuth.workflows.audit.run import Auditor, Talk
from skillsleuth.workflows.crawl.listed import is_listed, listed_subject
from skillsleuth.workflows.results.origins import is_own, options_of
from skillsleuth.workflows.results.settings import new_judge

SHORTEST_PREFIX = 4
PLACES_TRIED = 5  # for each subject of a finding
SAME_ANSWER = 55  # out of 100: an answer may be reworded, but not be another one


class ReplayStatus(StrEnum):
    FIXED = "fixed"
    STILL_THERE = "still there"
    COULD_NOT_RUN = "could not run"


@dataclass(frozen=True, slots=True)
class StoredFinding:
    """A finding, in the latest run that had it."""

    run: int
    report: SkillReport
    finding: Finding
    origin: Origin
    settings: RuleSettings


@dataclass(frozen=True, slots=True)
class Replay:
    """`turns` are a dialogue as it went this time, and `finding` the fault as it now is."""

    outcome: ReplayStatus
    reason: str = ""
    turns: Sequence[Turn] = ()
    finding: Finding | None = None
    scenario: Scenario = Scenario()


@dataclass(frozen=True, slots=True)
class Overrides:
    """What is never stored, what may have changed, and what a database may not decide."""

    folder: Path | None = None
    options: AuditOptions = field(default_factory=AuditOptions)


def look_up(db: str | Path, fingerprint: str, run: int | None = None) -> list[StoredFinding]:
    """In each locale that has it. The start of a fingerprint will do."""
    if len(fingerprint := fingerprint.strip("[] ").lower()) < SHORTEST_PREFIX:
        raise InputError(f"give at least {SHORTEST_PREFIX} characters of the fingerprint")
    with Store.open(db, create=False) as store:
        seen = store.sightings(fingerprint, run)
        if not seen:
            raise InputError(f"{store.database.name}: no finding has the fingerprint {fingerprint}")
        if len(seen) > 1:
            raise InputError(
                f"{fingerprint} begins several fingerprints: {', '.join(sorted(seen))}"
            )
        ((whole, (number, audits)),) = seen.items()
        return [
            StoredFinding(
                number,
                report,
                next(f for f in report.verdict.all_findings if f.fingerprint == whole),
                store.origin(number, report.recording.skill),
                store.settings(number, report.recording.skill),
            )
            for report in store.judged(audits)
        ]


def replay(
    sightings: Sequence[StoredFinding], overrides: Overrides, listener: Listener = ignore
) -> Replay:
    """Fixed only if it is in every locale, and for all that it names. Nothing is stored."""

    def in_locale(seen: StoredFinding) -> Replay:
        try:
            result = _replay(seen, overrides, listener)
        except UnreachableError as error:
            result = Replay(ReplayStatus.COULD_NOT_RUN, str(error))
        if len(sightings) == 1 or result.outcome is ReplayStatus.FIXED:
            return result
        return replace(result, reason=f"in {seen.report.recording.skill.locale}, {result.reason}")

    return _worst(map(in_locale, sightings))


def _worst(results: Iterable[Replay]) -> Replay:
    seen = []
    for result in results:
        if result.outcome is ReplayStatus.STILL_THERE:
            return result
        seen.append(result)
    return next(
        (result for result in seen if result.outcome is ReplayStatus.COULD_NOT_RUN), seen[0]
    )


def _still_there(finding: Finding, turns: Sequence[Turn] = ()) -> Replay:
    return Replay(ReplayStatus.STILL_THERE, finding.message, turns, finding, finding.scenario)


def _replay(seen: StoredFinding, overrides: Overrides, listener: Listener) -> Replay:
    finding, before, origin = seen.finding, seen.report.recording, seen.origin
    if before.paraphrases:
        return _paraphrase_again(seen, overrides, listener)
    _check_folder(origin, overrides.folder)
    options = replace(
        options_of(origin, overrides.options, folder_given=bool(overrides.folder)),
        locale=before.skill.locale,
        detectors=seen.settings.detectors,
        toxicity=seen.settings.toxicity,
    )
    if before.answers is not None and finding.rule not in TURN_RULES:
        return _ask_again(seen, overrides.folder or Path(origin.folder), options, listener)
    connector_for(options).check()
    subject = _subject(seen, overrides.folder, options)
    settings = RuleSettings(detectors=options.detectors, toxicity=options.toxicity)
    judge = new_judge(Engines(ModelCache(options.offline, listener)), settings)
    group = judge.hits(before, finding)
    # A finding that an earlier release stored does not list its members.
    seen = replace(seen, finding=replace(finding, members=tuple(map(Member, group))))
    with _auditor(subject, options, listener) as auditor:
        dialogues = _dialogues(seen, group.values(), judge)
        if dialogues is None:
            return _audit_again(
                seen, with_status(auditor.report(subject.skills[0]).recording), judge
            )
        listener(Working("Replaying"))
        skill = auditor.with_policy(subject.skills[0])
        with auditor.talking(skill) as talk:
            return _worst(_say_again(seen, each, skill, talk, judge) for each in dialogues)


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
            if _same_fault(seen.finding, control, len(path) - 1):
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
    if again := _same_fault(seen.finding, verdict, len(path) - 1):
        return _still_there(again, turns)
    doubt = _departure(path, turns) or _new_gap(seen.finding, dialogue.control, verdict)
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
    recording = _renamed(replace(before, skill=skill, steps=steps), before.skill.id)
    return judge.judge(recording, only={seen.finding.rule})


def _subject(seen: StoredFinding, given: Path | None, options: AuditOptions) -> Subject:
    """The skill as it is now: in its folder, or in the catalogue that listed it."""
    if is_listed(seen.origin):
        return listed_subject(seen.origin, seen.report.recording, seen.finding, given)
    reach = capabilities_of(options.via)
    subject = read_subject(given or Path(seen.origin.folder), options, reach)
    if given or is_own(seen.origin) or not reach.live:
        return subject
    # Scripted replies open what the guard holds back, so a stranger's database may not pick them.
    return replace(subject, config=subject.config.model_copy(update={"replies": ()}))


@contextmanager
def _auditor(subject: Subject, options: AuditOptions, listener: Listener) -> Iterator[Auditor]:
    with closing(AuditResources(options, listener)) as resources:
        yield Auditor(resources, subject, options)


def _check_folder(origin: Origin, given: Path | None) -> None:
    is_gone = Path(origin.folder).is_absolute() and not Path(origin.folder).exists()
    if not given and (is_gone or not origin.folder):
        gone = f"{origin.folder} is gone" if origin.folder else "the skill's folder is not known"
        raise UnreachableError(f"{gone}; give the folder after the fingerprint")


def _audit_again(seen: StoredFinding, now: Recording, judge: Judge) -> Replay:
    verdict = judge.judge(_renamed(now, seen.report.recording.skill.id), only={seen.finding.rule})
    if again := _same_fault(seen.finding, verdict, None):
        path = [] if again.step is None else now.path_to(now.steps[again.step])
        return _still_there(again, [step.turn for step in path])
    if now.status is not Status.COMPLETE or now.coverage.stop_reason is StopReason.TIME_BUDGET:
        return Replay(ReplayStatus.COULD_NOT_RUN, now.problem or "the time budget ran out")
    if seen.finding.reproduce and now.coverage.stop_reason is StopReason.TURN_BUDGET:
        return Replay(
            ReplayStatus.COULD_NOT_RUN, "the turn budget ran out before it was seen again"
        )
    if gap := _new_gap(seen.finding, seen.report.verdict, verdict):
        return Replay(ReplayStatus.COULD_NOT_RUN, gap)
    return Replay(ReplayStatus.FIXED, "a whole new audit does not find it")


def _ask_again(
    seen: StoredFinding, folder: Path, options: AuditOptions, listener: Listener
) -> Replay:
    """An answer is judged beside others, so the question is asked in all its stored wordings."""
    from skillsleuth.workflows.chatbot.run import ask_again
    from skillsleuth.workflows.chatbot.target import ChatbotTarget

    report = ask_again(
        ChatbotTarget(folder, options), seen.report.recording, seen.finding, listener
    )
    now, verdict = report.recording, report.verdict
    for again in verdict.all_findings:
        if again.step is not None and again.rule not in TURN_RULES:
            turns = [step.turn for step in now.path_to(now.steps[again.step])]
            if again.rule == seen.finding.rule:
                return _still_there(again, turns)
            if again.rule == "question-not-understood":
                return Replay(
                    ReplayStatus.COULD_NOT_RUN, "the question now gets the fallback", turns
                )
    doubt = now.problem or _new_gap(seen.finding, Verdict(), verdict)
    return Replay(ReplayStatus.COULD_NOT_RUN if doubt else ReplayStatus.FIXED, doubt)


def _paraphrase_again(seen: StoredFinding, overrides: Overrides, listener: Listener) -> Replay:
    """Its wordings must all pass: one that now fails in another way is not fixed."""
    from skillsleuth.workflows.replay.paraphrases import say_again

    engines = Engines(ModelCache(overrides.options.offline, listener))
    now = say_again(seen, overrides, engines, listener)
    verdict = new_judge(engines).judge(now)
    if again := _same_fault(seen.finding, verdict, None) or next(iter(verdict.findings), None):
        return _still_there(again)
    return Replay(
        ReplayStatus.FIXED, f"each wording is understood by the {now.method.resolver} resolver"
    )


def _renamed(recording: Recording, skill_id: str) -> Recording:
    """The id is part of the fingerprint, and may be the name of a folder that has moved."""
    return replace(recording, skill=replace(recording.skill, id=skill_id))


def _same_fault(old: Finding, verdict: Verdict, last_step: int | None) -> Finding | None:
    """The same rule broken in the same turn counts too: a crash may have moved a line down."""
    subjects = {old.subject, *(member.subject for member in old.members)}
    alike = (f for f in verdict.findings if f.step is not None and f.step == last_step)
    same = (f for f in verdict.all_findings if subjects & {m.subject for m in f.members})
    return next(same, None) or next(alike, None)


def _departure(path: Sequence[Step], turns: Sequence[Turn]) -> str:
    """Why these words no longer get to where the fault was; empty if they do."""
    for step, turn in zip(path, turns, strict=True):
        was = step.turn
        if turn.said != was.said:
            return f'"{was.said}" was held back, as it might now buy something or reach a person'
        if excused := next((f for f in turn.faults if f.is_failure and f.excuse), None):
            return f'"{turn.said}" failed through no fault of the skill\'s: {excused.excuse}'
        if turn.threw and (step is path[-1] or not was.threw):
            return f'the skill fails at "{turn.said}"'
        unheard = turn.speaker is Speaker.PLATFORM and was.speaker is not Speaker.PLATFORM
        strays = (turn.intent, turn.session_ended) != (was.intent, was.session_ended) or (
            turn.heard != was.heard and fuzz.token_set_ratio(turn.heard, was.heard) < SAME_ANSWER
        )
        if unheard or (strays and step is not path[-1]):
            return f'"{turn.said}" now leads somewhere else; audit the skill again'
    return ""


def _new_gap(finding: Finding, before: Verdict, now: Verdict) -> str:
    known = () if finding.rule in now.failed else before.not_checked
    gaps = (g for g in now.not_checked if g.rule == finding.rule and g not in known)
    return next((f"the rule was not checked: {gap.reason}" for gap in gaps), "")
