"""Auditing a skill: read it, talk to it, judge the recording, store the result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from skillsleuth.explorer.explorer import Explorer, Plan, Strategy
from skillsleuth.explorer.questions import DefaultReader, PaperReader, Reader
from skillsleuth.listings.config import CONFIG_NAME
from skillsleuth.listings.policy import fetch_policy, read_policy_file
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import Coverage, Method, Recording, StopReason
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import Turn
from skillsleuth.net.client import HttpClient
from skillsleuth.transports.redaction import Secrets
from skillsleuth.workflows.audit_bench import Bench
from skillsleuth.workflows.audit_confirm import confirm_findings
from skillsleuth.workflows.audit_line import Line
from skillsleuth.workflows.audit_options import AuditOptions
from skillsleuth.workflows.audit_outcome import concluded, cut_short
from skillsleuth.workflows.connecting import check_route
from skillsleuth.workflows.judging import with_configured
from skillsleuth.workflows.provenance import audit_versions, origin_of
from skillsleuth.workflows.subject import Subject, read_subject

Fetch = Callable[[str, HttpClient], PrivacyPolicy]

STATIC = "static"
_NO_TALK = "Only the listing was checked: nothing was said to the skill."


def run_audit(
    path: Path, options: AuditOptions, db: str | Path | None, listener: Listener = ignore
) -> Iterator[SkillReport]:
    """A report for each locale, given before it is stored. Ctrl-C ends with a partial one."""
    check_route(options)
    subject = read_subject(path, options)
    with ExitStack() as stack:
        client = HttpClient(allowed_hosts=options.allow_hosts, offline=options.offline)
        bench = stack.enter_context(closing(Bench(options, stack.enter_context(client), listener)))
        audit = Auditor(bench, subject, options)
        store = run = None
        if db is not None:
            from skillsleuth.storage import Store

            store = stack.enter_context(Store.open(db))
        for skill in subject.skills:
            report = audit.report(skill)
            yield report
            if store:
                if run is None:
                    run = store.start_run("audit", audit_versions(options))
                    stack.callback(store.finish_run, run)
                store.save(run, report, audit.settings, origin_of(path, options))
            if report.recording.coverage.stop_reason is StopReason.INTERRUPTED:
                return


class Auditor:
    """Audits one subject, with what a Bench keeps from one to the next."""

    def __init__(self, bench: Bench, subject: Subject, options: AuditOptions) -> None:
        self._bench = bench
        self._subject = subject
        self._options = options
        self._listener = bench.listener
        self._engines = bench.engines
        self._persona = bench.persona
        self.settings = with_configured(bench.settings, subject.config)
        try:
            self._judge = bench.judge(self.settings)
        except InputError as error:
            raise InputError(f"{subject.path / CONFIG_NAME}: {error}") from error

    def report(self, skill: Skill) -> SkillReport:
        return self.attempt(self.with_policy(skill))[0]

    def attempt(self, skill: Skill) -> tuple[SkillReport, BaseException | None]:
        """The report on a skill that has its policy, and what cut the audit short, if anything."""
        if self._options.static:
            return self.judged(self.unexplored(skill)), None
        line = self.line_to(skill)
        recording, cause = self._record(skill, line)
        report = self.judged(recording)
        verdict = report.verdict
        findings = (*verdict.findings, *(hidden.finding for hidden in verdict.suppressed))
        return replace(report, exhibits=line.media.exhibits(f.evidence for f in findings)), cause

    def judged(self, recording: Recording) -> SkillReport:
        self._listener(Working("Judging"))
        return SkillReport(recording, self._judge.judge(recording))

    def unexplored(self, skill: Skill) -> Recording:
        coverage, method = Coverage(stop_reason=StopReason.STATIC), Method(STATIC)
        return Recording(skill, coverage=coverage, method=method, notices=(_NO_TALK,))

    def talk(
        self, skill: Skill, scenario: Scenario, words: Sequence[str]
    ) -> tuple[Skill, list[Turn]]:
        """The skill with its policy, and its answers to one new user."""
        skill = self.with_policy(skill)
        if not words:
            return skill, []
        with self.line_to(skill).open() as transport:
            conversation = transport.open(scenario)
            return skill, [conversation.say(said) for said in words]

    def _record(self, skill: Skill, line: Line) -> tuple[Recording, BaseException | None]:
        recording = Recording(skill, persona=self._persona.traceable())
        explorer = cause = None
        try:
            with line.open() as transport:
                reader, plan = self._reader(), self._plan()
                explorer = Explorer(skill, transport, reader, plan, self._persona, self._listener)
                self._listener(Working("Exploring"))
                explorer.explore()
                confirm_findings(explorer, self._judge, recording)
        except (UnreachableError, KeyboardInterrupt) as error:
            cause = error
        recording = line.noted_on(recording)
        if explorer:
            recording = concluded(recording, explorer)
        return self.without_secrets(cut_short(recording, cause) if cause else recording), cause

    def without_secrets(self, recording: Recording) -> Recording:
        """A browser's errors, and our advice on them, quote the address that it was given."""
        secrets = Secrets()
        for url in (self._options.url, self._options.grid_url):
            secrets.add_from_url(url)
        notices = tuple(map(secrets.scrub, recording.notices))
        return replace(recording, problem=secrets.scrub(recording.problem), notices=notices)

    def line_to(self, skill: Skill) -> Line:
        return Line(self._bench, self._subject, self._options, skill)

    def with_policy(self, skill: Skill, fetch: Fetch = fetch_policy) -> Skill:
        """A file stands in for the declared URL, but cannot make up for one that is missing."""
        declared = skill.privacy_policy
        file = self._options.policy or self._subject.configured(self._subject.config.policy)
        from_file = read_policy_file(file, declared.url) if file else None
        if declared.status is PolicyStatus.NOT_DECLARED and skill.has_listing:
            return skill
        if from_file:
            policy = from_file
        elif not declared.url or declared.status is PolicyStatus.TEXT:
            policy = declared
        elif self._bench.fetcher:
            self._listener(Working("Fetching the privacy policy"))
            policy = fetch(declared.url, self._bench.fetcher)
        else:
            flag = "--offline" if self._options.offline else "--no-fetch"
            policy = replace(declared, reason=f"not fetched, because of {flag}")
        return replace(skill, privacy_policy=policy)

    def _reader(self) -> Reader:
        if self._options.strategy == "paper":
            return PaperReader(self._engines, self._persona, tagger=self._options.tagger)
        return DefaultReader(self._engines, self._persona)

    def _plan(self) -> Plan:
        options = self._options
        return Plan(
            strategy=Strategy(options.strategy),
            black_box=options.black_box,
            thorough=options.thorough,
            seed=options.seed,
            depth=options.depth,
            turns=options.max_turns,
            seconds=options.max_seconds,
            scripted=[
                ScriptedReply(reply.when, reply.say) for reply in self._subject.config.replies
            ],
        )
