"""Trying a stored finding again on the skill as it is now."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from rapidfuzz import fuzz

from skillsleuth.detectors import Judge
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import Finding, SkillReport, Verdict
from skillsleuth.model.recording import Recording, Status, Step, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.workflows.audit import Auditor
from skillsleuth.workflows.audit_bench import Bench
from skillsleuth.workflows.audit_options import AuditOptions
from skillsleuth.workflows.connecting import check_route
from skillsleuth.workflows.crawl.listed import is_listed, listed_subject
from skillsleuth.workflows.provenance import options_of
from skillsleuth.workflows.subject import Subject, read_subject

SHORTEST_PREFIX = 4
SAME_ANSWER = 55  # out of 100: an answer may be reworded, but not be another one


class Outcome(StrEnum):
    FIXED = "fixed"
    STILL_THERE = "still there"
    COULD_NOT_RUN = "could not run"


@dataclass(frozen=True, slots=True)
class Sighting:
    """A finding, in the latest run that had it."""

    run: int
    report: SkillReport
    finding: Finding
    origin: Origin
    settings: RuleSettings


@dataclass(frozen=True, slots=True)
class Replay:
    """`turns` are the dialogue as it went this time, and `finding` the fault as it now is."""

    outcome: Outcome
    reason: str = ""
    turns: Sequence[Turn] = ()
    finding: Finding | None = None


@dataclass(frozen=True, slots=True)
class Overrides:
    """What is never stored, and what may have changed since the audit."""

    folder: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    url: str = ""
    offline: bool = False


def look_up(db: str | Path, fingerprint: str, run: int | None = None) -> Sighting:
    """The start of a fingerprint will do."""
    if len(fingerprint := fingerprint.strip("[] ").lower()) < SHORTEST_PREFIX:
        raise InputError(f"give at least {SHORTEST_PREFIX} characters of the fingerprint")
    with Store.open(db, create=False) as store:
        seen = store.sightings(fingerprint, run)
        if len(seen) > 1:
            raise InputError(
                f"{fingerprint} begins several fingerprints: {', '.join(sorted(seen))}"
            )
        for whole, (number, audit) in seen.items():
            for report in store.judged([audit]):
                skill = report.recording.skill
                finding = next(f for f in _every(report.verdict) if f.fingerprint == whole)
                origin, settings = store.origin(number, skill), store.settings(number, skill)
                return Sighting(number, report, finding, origin, settings)
        raise InputError(f"{store.database.name}: no finding has the fingerprint {fingerprint}")


def replay(seen: Sighting, overrides: Overrides, listener: Listener = ignore) -> Replay:
    """Nothing is stored. A fault that no single dialogue shows takes a whole audit."""
    finding, before = seen.finding, seen.report.recording
    if before.paraphrases:
        return _paraphrase_again(seen, overrides, listener)
    options = options_of(seen.origin)
    options = replace(
        options,
        locale=before.skill.locale,
        env=overrides.env,
        url=overrides.url or options.url,
        offline=overrides.offline or options.offline,
        detectors=seen.settings.detectors,
        toxicity=seen.settings.toxicity,
    )
    folder = overrides.folder or Path(seen.origin.folder)
    if missing := _missing(seen.origin, overrides, options):
        return Replay(Outcome.COULD_NOT_RUN, missing)
    if before.answers is not None and finding.rule != "skill-error":
        return _ask_again(seen, folder, options, listener)
    check_route(options)
    try:
        subject = _subject(seen, overrides.folder, options)
    except UnreachableError as error:
        return Replay(Outcome.COULD_NOT_RUN, str(error))
    settings = RuleSettings(detectors=options.detectors, toxicity=options.toxicity)
    judge = Judge(Engines(ModelCache(options.offline, listener)), settings)

    def judged(skill: Skill, turns: Sequence[Turn]) -> Verdict:
        steps = tuple(
            replace(step, id=index, parent=index - 1 if index else None, turn=turn, replayed=True)
            for index, (step, turn) in enumerate(zip(path, turns, strict=True))
        )
        recording = _renamed(replace(before, skill=skill, steps=steps), before.skill.id)
        return judge.judge(recording, only={finding.rule})

    path = [] if finding.step is None else before.path_to(before.steps[finding.step])
    # Unless the old dialogue shows the fault by itself, a new one that does not proves nothing.
    control = judged(before.skill, [step.turn for step in path])
    if not _same_fault(finding, control, len(path) - 1):
        return _audit_again(seen, subject, options, judge, listener)
    listener(Working("Replaying"))
    try:
        with _auditor(subject, options, listener) as auditor:
            skill, turns = auditor.talk(subject.skills[0], finding.scenario, finding.reproduce)
    except UnreachableError as error:
        return Replay(Outcome.COULD_NOT_RUN, str(error))
    verdict = judged(skill, turns)
    if again := _same_fault(finding, verdict, len(path) - 1):
        return Replay(Outcome.STILL_THERE, turns=turns, finding=again)
    doubt = _departure(path, turns) or _new_gap(finding, control, verdict)
    return Replay(Outcome.COULD_NOT_RUN if doubt else Outcome.FIXED, doubt, turns)


def _subject(seen: Sighting, given: Path | None, options: AuditOptions) -> Subject:
    """The skill as it is now: in its folder, or in the catalogue that listed it."""
    if is_listed(seen.origin):
        return listed_subject(seen.origin, seen.report.recording, seen.finding, given)
    return read_subject(given or Path(seen.origin.folder), options)


@contextmanager
def _auditor(subject: Subject, options: AuditOptions, listener: Listener) -> Iterator[Auditor]:
    client = HttpClient(allowed_hosts=options.allow_hosts, offline=options.offline)
    with client, closing(Bench(options, client, listener)) as bench:
        yield Auditor(bench, subject, options)


def _missing(origin: Origin, overrides: Overrides, options: AuditOptions) -> str:
    is_gone = Path(origin.folder).is_absolute() and not Path(origin.folder).exists()
    if not overrides.folder and (is_gone or not origin.folder):
        gone = f"{origin.folder} is gone" if origin.folder else "the skill's folder is not known"
        return f"{gone}; give the folder after the fingerprint"
    if unset := sorted({*origin.options.get("env", ())} - {*overrides.env}):
        flags = " ".join(f"--env {name}=..." for name in unset)
        return f"the audit's variables are never stored; give them again: {flags}"
    if origin.options and "url" not in origin.options and not options.url:
        return "the audit's address may have held a secret, so it was not stored; give --url"
    if options.driver == "selenium" and "grid_url" not in origin.options:
        return "the Grid's address may have held a secret, so it was not stored; audit again"
    return ""


def _audit_again(
    seen: Sighting, subject: Subject, options: AuditOptions, judge: Judge, listener: Listener
) -> Replay:
    with _auditor(subject, options, listener) as auditor:
        report = auditor.report(subject.skills[0])
    now, before = report.recording, seen.report.recording
    verdict = judge.judge(_renamed(now, before.skill.id), only={seen.finding.rule})
    if again := _same_fault(seen.finding, verdict, None):
        path = [] if again.step is None else now.path_to(now.steps[again.step])
        return Replay(Outcome.STILL_THERE, turns=[step.turn for step in path], finding=again)
    if now.status is not Status.COMPLETE or now.coverage.stop_reason is StopReason.TIME_BUDGET:
        return Replay(Outcome.COULD_NOT_RUN, now.problem or "the time budget ran out")
    if seen.finding.reproduce and now.coverage.stop_reason is StopReason.TURN_BUDGET:
        return Replay(Outcome.COULD_NOT_RUN, "the turn budget ran out before it was seen again")
    if gap := _new_gap(seen.finding, seen.report.verdict, verdict):
        return Replay(Outcome.COULD_NOT_RUN, gap)
    return Replay(Outcome.FIXED, "a whole new audit does not find it")


def _ask_again(seen: Sighting, folder: Path, options: AuditOptions, listener: Listener) -> Replay:
    """An answer is judged beside others, so the question is asked in all its stored wordings."""
    from skillsleuth.workflows.chat_route import Route
    from skillsleuth.workflows.paraphrase_chat import ask_again

    report = ask_again(Route(folder, options), seen.report.recording, seen.finding, listener)
    now, verdict = report.recording, report.verdict
    for again in _every(verdict):
        if again.step is not None and again.rule != "skill-error":
            turns = [step.turn for step in now.path_to(now.steps[again.step])]
            if again.rule == seen.finding.rule:
                return Replay(Outcome.STILL_THERE, turns=turns, finding=again)
            if again.rule == "question-not-understood":
                return Replay(Outcome.COULD_NOT_RUN, "the question now gets the fallback", turns)
    doubt = now.problem or _new_gap(seen.finding, Verdict(), verdict)
    return Replay(Outcome.COULD_NOT_RUN if doubt else Outcome.FIXED, doubt)


def _paraphrase_again(seen: Sighting, overrides: Overrides, listener: Listener) -> Replay:
    """Its wordings must all pass: one that now fails in another way is not fixed."""
    from skillsleuth.workflows.paraphrase_replay import say_again

    engines = Engines(ModelCache(overrides.offline, listener))
    try:
        now = say_again(seen, overrides, engines, listener)
    except UnreachableError as error:
        return Replay(Outcome.COULD_NOT_RUN, str(error))
    verdict = Judge(engines).judge(now)
    if again := _same_fault(seen.finding, verdict, None) or next(iter(verdict.findings), None):
        return Replay(Outcome.STILL_THERE, finding=again)
    return Replay(
        Outcome.FIXED, f"each wording is understood by the {now.method.resolver} resolver"
    )


def _renamed(recording: Recording, skill_id: str) -> Recording:
    """The id is part of the fingerprint, and may be the name of a folder that has moved."""
    return replace(recording, skill=replace(recording.skill, id=skill_id))


def _every(verdict: Verdict) -> list[Finding]:
    return [*verdict.findings, *(hidden.finding for hidden in verdict.suppressed)]


def _same_fault(old: Finding, verdict: Verdict, last_step: int | None) -> Finding | None:
    """The same rule broken in the same turn counts too: a crash may have moved a line down."""
    alike = (f for f in verdict.findings if f.step is not None and f.step == last_step)
    same = (f for f in verdict.findings if f.fingerprint == old.fingerprint)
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
    gaps = (g for g in now.not_checked if g.rule == finding.rule and g not in before.not_checked)
    return next((f"the rule was not checked: {gap.reason}" for gap in gaps), "")
